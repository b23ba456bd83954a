import { Conversation } from "../../src/client/conversation";
import { button, fill, h, iconButton, isComposing } from "../../src/dom";
import type { App } from "../app";
import { mountEditor } from "../editor";
import { attempt } from "./actions";
import type { Listing } from "./listing";
import type { Detail } from "./messages";
import { picture } from "./picture";
import { moment, nameOf } from "./wording";

interface Handlers {
  close(): void;
  like(id: string): void;
}

/** One photo of a listing with its tags and the panel. Each tag is stored as it is picked. */
export class PhotoPane {
  readonly element = h("div", { class: "photo-pane", hidden: true });
  place = 0;
  private listing?: Listing;
  private shown = new AbortController();

  constructor(
    private readonly app: App,
    private readonly handlers: Handlers,
    private readonly signal: AbortSignal,
  ) {
    window.addEventListener("keydown", (event) => this.onKey(event), { signal });
  }

  async show(listing: Listing, place: number): Promise<void> {
    if (place < 0 || place >= listing.total) return;
    this.listing = listing;
    this.place = place;
    this.shown.abort();
    this.shown = new AbortController();
    const signal = AbortSignal.any([this.signal, this.shown.signal]);
    await attempt(this.app, async () => {
      await listing.load(place);
      const path = `/library/photos/${listing.at(place)?.id}`;
      this.draw(await this.app.api.json<Detail>(path, { signal }), listing, signal);
    });
  }

  hide(): void {
    this.shown.abort();
    this.listing = undefined;
    this.element.hidden = true;
  }

  private draw({ photo, path, error }: Detail, listing: Listing, signal: AbortSignal): void {
    const { app, handlers, place } = this;
    const previous = iconButton("back", "Previous photo (←)", () => this.step(-1));
    const next = iconButton("next", "Next photo (→)", () => this.step(1));
    previous.disabled = place === 0;
    next.disabled = place === listing.total - 1;
    const like = button("More like this", () => handlers.like(photo.id));
    like.disabled = photo.state !== "done";
    const size = photo.width && `${photo.width} × ${photo.height}`;
    const facts = [photo.title, photo.taken && moment(photo.taken), size, path].filter(Boolean);
    const side = h("div");
    const title = h(
      "div",
      { class: "bench-title" },
      iconButton("close", "Back to the library (Esc)", handlers.close),
      h("h1", { dir: "auto" }, nameOf(photo)),
      previous,
      h(
        "span",
        { class: "muted" },
        `${(place + 1).toLocaleString()} of ${listing.total.toLocaleString()}`,
      ),
      next,
      like,
    );
    const figure = h(
      "figure",
      {},
      picture(app.api, photo, "large", signal),
      h("figcaption", { class: "muted" }, facts.join(" · ")),
    );
    fill(this.element, h("div", { class: "bench" }, title, figure, side));
    this.element.hidden = false;
    const suggester = new Conversation(app.link, { photo: photo.id, tags: photo.tags });
    const editor = mountEditor(side, { suggester, tags: photo.tags, signal });
    if (error) editor.explainPhoto(error);
    editor.focus();
    // Asking for the next photo now leaves it in the browser's cache.
    const following = listing.at(place + 1);
    if (following) picture(app.api, following, "large", this.signal);
  }

  private step(by: number): void {
    if (this.listing) void this.show(this.listing, this.place + by);
  }

  /** The panel has the first say on each key. Letters in the field keep the arrows for the caret. */
  private onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    const isTyping = target instanceof HTMLInputElement && target.value !== "";
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!this.listing || isTyping || hasModifier || isComposing(event)) return;
    if (key === "Escape") this.handlers.close();
    else if (key === "ArrowRight" || key === "PageDown") this.step(1);
    else if (key === "ArrowLeft" || key === "PageUp") this.step(-1);
    else return;
    event.preventDefault();
  }
}
