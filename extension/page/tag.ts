import { Conversation } from "../src/client/conversation";
import { button, fill, h, icon, messageOf } from "../src/dom";
import { copy } from "../src/panel/ledger";
import type { App, View } from "./app";
import { mountEditor } from "./editor";

interface Subject {
  photo: Blob;
  name: string;
  credit?: string;
}

const SAMPLE_CREDITS: Record<string, string> = {
  "china.jpg": "Photo by danielbuechele on Flickr, CC BY 2.0",
  "flower.jpg": "Photo by vultilion on Flickr, CC BY 2.0",
};

/** The first screen: drop a photo, or try a sample, and tag it. */
export const tagView: View = {
  path: "",
  title: "Tag a photo",
  async mount(element, app, signal) {
    let current = new AbortController();
    const open = (photo: Blob | undefined, name: string, credit?: string) => {
      if (!photo) return;
      current.abort();
      current = new AbortController();
      const another = button("Another photo", () => chooser.click());
      const shown = AbortSignal.any([signal, current.signal]);
      void workOn(stage, app, { photo, name, credit }, another, shown);
    };
    const openFile = (files?: FileList | null) => open(files?.[0], files?.[0]?.name ?? "");
    const chooser = h("input", {
      type: "file",
      accept: "image/*,.heic,.heif",
      hidden: true,
      onchange: () => {
        openFile(chooser.files);
        chooser.value = "";
      },
    });
    const samples = h("div", { class: "samples" });
    const stage = h(
      "div",
      {},
      welcome(() => chooser.click(), samples),
    );
    element.append(chooser, stage);

    const drag = (event: DragEvent) => {
      event.preventDefault();
      element.toggleAttribute("data-dragging", event.type === "dragover");
      if (event.type === "drop") openFile(event.dataTransfer?.files);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, drag, { signal });
    }
    window.addEventListener("paste", (event) => openFile(event.clipboardData?.files), { signal });

    for (const name of await app.api.json<string[]>("/samples", { signal })) {
      const photo = await app.api.blob(`/samples/${encodeURIComponent(name)}`, { signal });
      const onclick = () => open(photo, name, SAMPLE_CREDITS[name]);
      samples.append(
        h("button", { type: "button", onclick }, preview(photo, `Try ${name}`, signal)),
      );
    }
  },
};

function welcome(choose: () => void, samples: HTMLElement): HTMLElement {
  return h(
    "div",
    { class: "welcome" },
    h("h1", {}, "The right tags, before you type them"),
    h(
      "p",
      { class: "muted" },
      "From the picture, its time and place, and the way you tag. Nothing is added until you pick it.",
    ),
    h(
      "div",
      { class: "drop" },
      icon("photo"),
      h("strong", {}, "Drop a photo here"),
      button("Choose a photo", choose, "primary"),
      h("span", { class: "muted" }, "or try a sample"),
      samples,
    ),
    h(
      "p",
      { class: "muted" },
      "For the same on Flickr or any other site, ",
      h("a", { href: "#/extension" }, "load and pair the extension"),
      ".",
    ),
  );
}

function preview(photo: Blob, alt: string, signal: AbortSignal): HTMLImageElement {
  const src = URL.createObjectURL(photo);
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  return h("img", { src, alt });
}

async function workOn(
  stage: HTMLElement,
  app: App,
  { photo, name, credit }: Subject,
  another: HTMLElement,
  signal: AbortSignal,
): Promise<void> {
  const image = preview(photo, name, signal);
  image.addEventListener("error", () => {
    image.replaceWith(
      h("p", { class: "muted" }, "This browser can't show a preview of this file."),
    );
  });
  const copyTags = button("Copy tags", () => {
    copy(editor.tags().join(", "));
    app.toast("Copied the tags.");
  });
  copyTags.disabled = true;
  const side = h("div");
  fill(
    stage,
    h(
      "div",
      { class: "bench" },
      h("div", { class: "bench-title" }, h("h1", {}, name), copyTags, another),
      h("figure", {}, h("div", {}, image), credit && h("figcaption", { class: "muted" }, credit)),
      side,
    ),
  );
  const suggester = new Conversation(app.link);
  const onChange = (tags: string[]) => copyTags.toggleAttribute("disabled", !tags.length);
  const editor = mountEditor(side, { suggester, signal, onChange });
  editor.focus();
  try {
    suggester.update({ photo: await app.api.upload(photo, signal) });
  } catch (error) {
    if (!signal.aborted) editor.explainPhoto(messageOf(error));
  }
}
