// Builds the web page and both extensions into the Python package; `--zips DIR` also writes the
// store zips there.
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { zipSync } from "fflate";

const { values: asked } = parseArgs({ options: { zips: { type: "string" } } });
process.chdir(import.meta.dirname);
const target = "../server/tagahead_server/built";
// A build that fails leaves the last good one in place.
const built = await mkdtemp(join(tmpdir(), "tagahead-"));
const [, version] = /^version = "(.+)"/m.exec(await readFile("../pyproject.toml", "utf8"));

const browsers = {
  chromium: { minimum_chrome_version: "123", background: { service_worker: "background.js" } },
  firefox: {
    background: { scripts: ["background.js"] },
    browser_specific_settings: {
      gecko: {
        id: "tagahead@tagahead",
        strict_min_version: "140.0",
        data_collection_permissions: { required: ["websiteContent"] },
      },
      gecko_android: { strict_min_version: "142.0" },
    },
  },
};
const common = { bundle: true, minify: true, metafile: true, target: ["chrome123", "firefox140"] };

/** `all:sites` is every adapter in src/sites; `text:FILE` is that style sheet as a string. */
const virtual = {
  name: "virtual",
  setup(bundler) {
    bundler.onResolve({ filter: /^(all|text):/ }, ({ path, resolveDir }) => {
      const [namespace, name] = path.split(":");
      return { namespace, path: relative(".", join(resolveDir, name)) };
    });
    bundler.onLoad({ filter: /./, namespace: "all" }, async () => {
      const files = (await readdir("src/sites")).sort();
      const imports = files.map((file, i) => `import s${i} from "./${file}";`).join("");
      const contents = `${imports}export default [${files.map((_, i) => `s${i}`)}];`;
      return { contents, resolveDir: "src/sites" };
    });
    bundler.onLoad({ filter: /./, namespace: "text" }, async ({ path }) => {
      const { outputFiles } = await build({ ...common, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

/** Bundles into `outdir`, beside `files` and the licence of every package that went in. */
async function bundle(entryPoints, files, outdir) {
  const { metafile } = await build({ ...common, entryPoints, outdir, plugins: [virtual] });
  const folders = Object.keys(metafile.inputs).flatMap(
    (input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  let licences = `tagahead\n\n${await readFile("../LICENSE", "utf8")}`;
  for (const folder of new Set(folders)) {
    const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    const name = folder.split("node_modules/").at(-1);
    licences += `\n\n${"=".repeat(80)}\n${name}\n\n${await readFile(join(folder, file), "utf8")}`;
  }
  await writeFile(join(outdir, "LICENSES.txt"), licences);
  for (const file of files) await cp(file, join(outdir, file.split("/").at(-1)));
}

async function zip(folder) {
  const files = {};
  for (const name of await readdir(folder)) files[name] = await readFile(join(folder, name));
  return zipSync(files, { mtime: "2000-01-01" });
}

await bundle({ page: "page/main.ts" }, ["page/index.html", "icons/icon.svg"], join(built, "page"));
await bundle(
  {
    background: "src/background/main.ts",
    content: "src/content/main.ts",
    popup: "src/pages/popup.ts",
    options: "src/pages/options.ts",
  },
  [
    "src/pages/popup.html",
    "src/pages/options.html",
    ...[16, 32, 48, 128].map((side) => `icons/icon-${side}.png`),
  ],
  join(built, "chromium"),
);
await cp(join(built, "chromium"), join(built, "firefox"), { recursive: true });

const manifest = JSON.parse(await readFile("manifest.json", "utf8"));
for (const [browser, own] of Object.entries(browsers)) {
  const folder = join(built, browser);
  const whole = { ...manifest, version, ...own };
  await writeFile(join(folder, "manifest.json"), JSON.stringify(whole, null, 2));
  const packed = await zip(folder);
  await writeFile(join(built, "page", `tagahead-${browser}.zip`), packed);
  if (asked.zips) {
    await mkdir(asked.zips, { recursive: true });
    await writeFile(join(asked.zips, `tagahead-${browser}-${version}.zip`), packed);
  }
}
await rm(target, { recursive: true, force: true });
await mkdir(target);
await cp(built, target, { recursive: true });
await rm(built, { recursive: true });
