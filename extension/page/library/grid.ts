import { h, icon } from "../../src/dom";
import type { App } from "../app";
import { attempt } from "./actions";
import type { Listing } from "./listing";
import { PHOTOS_AN_ACTION, type Tile } from "./messages";
import { picture } from "./picture";
import { day, nameOf } from "./wording";

const NARROWEST = 156;
const GAP = 12;
const CAPTION = 44;
const ROWS_AHEAD = 1;

interface Handlers {
  open(place: number): void;
  selected(): void;
}

interface Drawn {
  element: HTMLElement;
  photo: Tile;
  gone: AbortController;
}

/** Draws only the rows in view, so that a library of any size scrolls alike. */
export class Grid {
  readonly selection = new Set<string>();
  private readonly canvas = h("div", { class: "grid-canvas", role: "list" });
  readonly element = h("div", { class: "grid", onscroll: () => this.draw() }, this.canvas);
  private readonly drawn = new Map<number, Drawn>();
  private listing?: Listing;
  private anchor = 0;
  private columns = 1;
  private rowHeight = 1;

  constructor(
    private readonly app: App,
    private readonly handlers: Handlers,
    signal: AbortSignal,
  ) {
    const observer = new ResizeObserver(() => this.draw());
    observer.observe(this.element);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      for (const place of this.drawn.keys()) this.erase(place);
    });
  }

  /** The place of the first photo in view. */
  get top(): number {
    return Math.floor(this.element.scrollTop / this.rowHeight) * this.columns;
  }

  show(listing: Listing, fromTop: boolean): void {
    this.listing = listing;
    if (fromTop) this.element.scrollTop = this.anchor = 0;
    this.draw();
  }

  select(ids: string[], isOn = true): void {
    for (const id of ids) {
      if (!isOn) this.selection.delete(id);
      else if (this.selection.size < PHOTOS_AN_ACTION) this.selection.add(id);
    }
    this.handlers.selected();
    this.draw();
  }

  clear(): void {
    this.select([...this.selection], false);
  }

  async focus(place: number): Promise<void> {
    if (!this.listing || place < 0 || place >= this.listing.total) return;
    await this.listing.load(place);
    this.draw();
    const { element, rowHeight } = this;
    const top = Math.floor(place / this.columns) * rowHeight;
    const least = top + rowHeight - element.clientHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, least));
    this.draw();
    this.drawn.get(place)?.element.querySelector("button")?.focus({ preventScroll: true });
  }

  private draw(): void {
    const { listing, canvas, element } = this;
    const width = canvas.clientWidth;
    if (!listing || !width) return;
    const first = this.top;
    const columns = Math.max(2, Math.floor((width + GAP) / (NARROWEST + GAP)));
    const side = (width - GAP * (columns - 1)) / columns;
    const hasReflowed = columns !== this.columns;
    this.columns = columns;
    this.rowHeight = Math.round(side * 0.75) + CAPTION + GAP;
    canvas.style.height = `${Math.ceil(listing.total / columns) * this.rowHeight}px`;
    if (hasReflowed) element.scrollTop = Math.floor(first / columns) * this.rowHeight;

    const start = Math.max(0, this.top - ROWS_AHEAD * columns);
    const rows = Math.ceil((element.scrollTop + element.clientHeight) / this.rowHeight);
    const end = Math.min(listing.total, (rows + ROWS_AHEAD) * columns);
    for (const place of this.drawn.keys()) if (place < start || place >= end) this.erase(place);
    let lacking: number | undefined;
    for (let place = start; place < end; place++) {
      const photo = listing.at(place);
      if (photo) this.place(place, photo, side);
      else lacking ??= place;
    }
    if (lacking !== undefined) void attempt(this.app, () => this.fetch(listing, lacking));
    element.toggleAttribute("data-selecting", this.selection.size > 0);
  }

  private async fetch(listing: Listing, place: number): Promise<void> {
    await listing.load(place);
    if (listing.at(place) || place >= listing.total) this.draw();
  }

  private place(place: number, photo: Tile, side: number): void {
    let drawn = this.drawn.get(place);
    if (drawn?.photo.id !== photo.id || drawn.photo.image !== photo.image) {
      this.erase(place);
      drawn = this.tile(place, photo);
      const next = [...this.drawn.keys()].filter((other) => other > place);
      this.canvas.insertBefore(drawn.element, this.drawn.get(Math.min(...next))?.element ?? null);
      this.drawn.set(place, drawn);
    }
    const { element } = drawn;
    const left = (place % this.columns) * (side + GAP);
    element.style.translate = `${left}px ${Math.floor(place / this.columns) * this.rowHeight}px`;
    element.style.width = `${side}px`;
    const tags = element.querySelector(".tile-tags") as HTMLElement;
    tags.textContent = tags.title = photo.tags.join(", ");
    (element.querySelector("input") as HTMLInputElement).checked = this.selection.has(photo.id);
  }

  private tile(place: number, photo: Tile): Drawn {
    const gone = new AbortController();
    const name = nameOf(photo);
    const choose = (event: MouseEvent) => void this.choose(place, photo, event.shiftKey);
    const onclick = (event: MouseEvent) => {
      const isKey = event.detail === 0;
      const selects = event.shiftKey || event.ctrlKey || event.metaKey || this.selection.size > 0;
      if (selects && !isKey) choose(event);
      else this.handlers.open(place);
    };
    const onkeydown = (event: KeyboardEvent) => {
      const { columns } = this;
      const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
      const step = steps[event.key as keyof typeof steps];
      if (step) void attempt(this.app, () => this.focus(place + step));
      else if (event.key === " ") void this.choose(place, photo, event.shiftKey);
      else return;
      event.preventDefault();
    };
    const box = h("input", { type: "checkbox", "aria-label": `Select ${name}`, onclick: choose });
    box.tabIndex = -1;
    const element = h(
      "div",
      { class: "tile", role: "listitem" },
      h(
        "button",
        { type: "button", "aria-label": name, onclick, onkeydown },
        picture(this.app.api, photo, "thumbnail", gone.signal),
      ),
      h("label", { class: "tile-check" }, box, icon("check")),
      h(
        "div",
        { class: "tile-name" },
        h("bdi", { title: name }, name),
        photo.taken && h("span", { class: "muted" }, day(photo.taken)),
      ),
      h("div", { class: "tile-tags muted", dir: "auto" }),
    );
    return { element, photo, gone };
  }

  private async choose(place: number, photo: Tile, asRange: boolean): Promise<void> {
    const { listing, anchor } = this;
    this.anchor = place;
    if (!asRange || !listing) return this.select([photo.id], !this.selection.has(photo.id));
    const [first, count] = [Math.min(anchor, place), Math.abs(anchor - place) + 1];
    await attempt(this.app, async () => this.select(await listing.ids(first, count)));
  }

  private erase(place: number): void {
    this.drawn.get(place)?.gone.abort();
    this.drawn.get(place)?.element.remove();
    this.drawn.delete(place);
  }
}
