import { button, h } from "../src/dom";
import { copy } from "../src/panel/ledger";
import type { App, View } from "./app";

type Content = (Node | string)[];

export const installView: View = {
  path: "extension",
  title: "Extension",
  mount(element, app) {
    const step = (title: string, ...content: Content) =>
      h("li", { class: "card" }, h("h2", {}, title), ...content);
    const isFirefox = navigator.userAgent.includes("Firefox/");
    const { server, token } = app.api.pairing;
    element.classList.add("install");
    element.append(
      h("h1", {}, "Suggestions on any site"),
      h(
        "ol",
        {},
        step("Load the extension", ...(isFirefox ? inFirefox(app) : inChromium(app))),
        step(
          "Pair it with this server",
          h(
            "p",
            {},
            "On this page, click tagahead in the toolbar's extensions menu, then ",
            bold("Pair"),
            ".",
          ),
          h(
            "details",
            {},
            h("summary", { class: "muted" }, "Or enter these in the extension's settings"),
            copyable(app, server, "the address"),
            copyable(app, token, "the token", "•".repeat(24)),
          ),
        ),
        step(
          "Turn it on where you tag",
          h(
            "p",
            {},
            "On a photo site, click tagahead again, then ",
            bold("Turn on for this site"),
            ". The panel appears whenever a tag field there has focus.",
          ),
        ),
      ),
    );
  },
};

function bold(text: string): HTMLElement {
  return h("strong", {}, text);
}

function copyable(app: App, text: string, name: string, shown = text): HTMLElement {
  const take = button("Copy", () => {
    copy(text);
    app.toast(`Copied ${name}.`);
  });
  take.ariaLabel = `Copy ${name}`;
  return h("div", { class: "copyable" }, h("code", {}, shown), take);
}

function download(browser: string): HTMLElement {
  const href = `/page/tagahead-${browser}.zip`;
  return h("a", { class: "button", href, download: true }, "Download the extension");
}

function inChromium(app: App): Content {
  const folder = app.extensionFolder;
  return [
    h(
      "p",
      {},
      "Open ",
      h("code", {}, "chrome://extensions"),
      ", turn on ",
      bold("Developer mode"),
      ", click ",
      bold("Load unpacked"),
      folder ? " and choose this folder:" : " and choose the folder that this unzips to:",
    ),
    folder ? copyable(app, folder, "the folder") : download("chromium"),
  ];
}

function inFirefox(app: App): Content {
  const file = app.extensionFolder?.replace(/chromium$/, "firefox/manifest.json");
  return [
    h(
      "p",
      {},
      "Open ",
      h("code", {}, "about:debugging#/runtime/this-firefox"),
      ", click ",
      bold("Load Temporary Add-on"),
      " and choose this file:",
    ),
    file ? copyable(app, file, "the path") : download("firefox"),
    h("p", { class: "muted" }, "It lasts until Firefox closes. The manual shows how to keep it."),
  ];
}
