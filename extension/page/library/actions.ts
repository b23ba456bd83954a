import { button, h, icon, messageOf } from "../../src/dom";
import type { App } from "../app";
import type { Done } from "./messages";

/** Runs work whose failure is shown as a toast, unless it was called off. */
export async function attempt(app: App, work: () => Promise<unknown>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError"))
      app.toast(messageOf(error));
    return false;
  }
}

/** Sends changes, and keeps them so that each can be undone, from its toast or by a button. */
export class Actions {
  readonly undoButton = button("Undo", () => void this.undo(this.done.at(-1)));
  private readonly done: string[] = [];

  constructor(
    private readonly app: App,
    private readonly onChange: () => void,
  ) {
    this.undoButton.prepend(icon("undo"));
    this.undoButton.hidden = true;
  }

  run(path: string, body: object, describe: (photos: number) => string): Promise<boolean> {
    return attempt(this.app, async () => {
      const { action, photos } = await this.app.api.json<Done>(path, { body });
      this.done.push(action);
      this.app.toast(describe(photos), { label: "Undo", run: () => void this.undo(action) });
      this.changed();
    });
  }

  private async undo(action?: string): Promise<void> {
    if (!action || !this.done.includes(action)) return;
    await attempt(this.app, async () => {
      await this.app.api.json("/library/undo", { body: { action } });
      this.done.splice(this.done.indexOf(action), 1);
      this.app.toast("Undone.");
      this.changed();
    });
  }

  private changed(): void {
    this.undoButton.hidden = !this.done.length;
    this.onChange();
  }
}

const EXPORTS = [
  ["xmp", "XMP sidecars", "A zip, for Lightroom, digiKam, darktable or Immich", "sidecars.zip"],
  ["adobe", "Adobe Stock", "CSV with the first 49 tags of each photo", "adobe.csv"],
  ["shutterstock", "Shutterstock", "CSV with the first 50 tags of each photo", "shutterstock.csv"],
  ["jsonl", "JSON Lines", "Everything, to import again", "library.jsonl"],
] as const;

/** Downloads the selected photos' tags, or with nothing selected the whole library's. */
export function exportMenu(app: App, selected: () => string[]): HTMLElement {
  const scope = h("p", { class: "muted" });
  const items = EXPORTS.map(([format, label, note, name]) => {
    const download = async () => {
      menu.hidePopover();
      const photos = selected().length ? selected() : null;
      const file = await app.api.blob("/library/export", { body: { format, photos } });
      const href = URL.createObjectURL(file);
      h("a", { href, download: `tagahead-${name}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    const onclick = () => void attempt(app, download);
    return h("button", { type: "button", onclick }, label, h("small", { class: "muted" }, note));
  });
  const menu = h("div", { class: "export-menu", popover: true }, scope, ...items);
  const opener = button("Export", () => {
    const { bottom, right } = opener.getBoundingClientRect();
    menu.style.top = `${bottom + 6}px`;
    menu.style.left = `${Math.max(8, right - 330)}px`;
    const count = selected().length;
    scope.textContent = count ? `The ${count.toLocaleString()} selected` : "The whole library";
  });
  opener.append(icon("down"));
  opener.popoverTargetElement = menu;
  return h("div", {}, opener, menu);
}
