import { button, fill, h, icon } from "../../src/dom";
import type { App, View } from "../app";
import { Actions, attempt, exportMenu } from "./actions";
import { Filters } from "./filters";
import { Grid } from "./grid";
import { GroupPane } from "./group";
import { Listing } from "./listing";
import { type Outing, type Page, PHOTOS_AN_ACTION } from "./messages";
import { PhotoPane } from "./photo";
import { queueProgress, watchQueue } from "./queue";
import { Sidebar } from "./sidebar";
import { counted } from "./wording";

export const libraryView: View = {
  path: "library",
  title: "Library",
  mount: (element, app, signal) => new Browser(app, signal).mount(element),
};

/** Joins the filters, the grid, the group's pane and the single photo. */
class Browser {
  private readonly filters: Filters;
  private readonly grid: Grid;
  private readonly group: GroupPane;
  private readonly photo: PhotoPane;
  private readonly sidebar: Sidebar;
  private readonly actions: Actions;
  private readonly summary = h("div", { class: "summary", role: "status" });
  private readonly queue = h("span");
  private readonly empty = h("div", { class: "empty", hidden: true });
  private readonly layout = h("div", { class: "library" });
  private readonly chooser = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    accept: "image/*,.heic,.heif",
    onchange: () => void this.upload([...(this.chooser.files ?? [])]),
  });
  private listing?: Listing;
  private newest?: Listing;
  private afterPhoto?: () => void;

  constructor(
    private readonly app: App,
    private readonly signal: AbortSignal,
  ) {
    this.filters = new Filters(app.rest, () => this.startOver(), signal);
    this.actions = new Actions(app, () => this.refresh());
    const selected = () => this.group.update(this.listing?.loaded() ?? []);
    this.grid = new Grid(app, { open: (place) => this.open(place), selected }, signal);
    this.group = new GroupPane(
      app,
      this.actions,
      this.grid.selection,
      () => this.grid.clear(),
      signal,
    );
    const like = (id: string) => {
      this.afterPhoto = () => this.filters.only({ like: id });
      history.back();
    };
    this.photo = new PhotoPane(app, { close: () => history.back(), like }, signal);
    const tag = (tag: string) => {
      this.filters.set({ tag: tag === this.filters.query.get("tag") ? "" : tag, untagged: "" });
    };
    this.sidebar = new Sidebar(app, { outing: (outing) => this.chooseOuting(outing), tag }, signal);
  }

  async mount(element: HTMLElement): Promise<void> {
    const { app, filters, grid, signal } = this;
    const add = button("Add photos", () => this.chooser.click());
    const exports = exportMenu(app, () => [...grid.selection]);
    const tools = h(
      "div",
      { class: "tools" },
      filters.search,
      this.actions.undoButton,
      add,
      exports,
    );
    filters.row.append(this.queue);
    const middle = h("section", { class: "browse" }, tools, filters.row, this.summary);
    middle.append(this.empty, grid.element);
    fill(this.layout, this.sidebar.element, middle, this.group.element);
    element.classList.add("library-view");
    element.append(this.layout, this.photo.element, this.chooser);

    const prepare = () => void attempt(app, () => app.api.json("/library/prepare", { body: {} }));
    filters.text.addEventListener("focus", prepare, { once: true });
    window.addEventListener("popstate", () => this.closePhoto(), { signal });
    grid.element.addEventListener("keydown", (event) => this.onGridKey(event));
    await this.load(true);
    void this.sidebar.refresh();
    let known: number | undefined;
    watchQueue(app, signal, (state) => {
      fill(this.queue, state.waiting > 0 && queueProgress(state));
      // Results must not move while the person is looking through them or choosing.
      const isAtRest = !filters.isRanked && !grid.selection.size && this.photo.element.hidden;
      const total = state.analysed + state.waiting + state.failed + state.without_pixels;
      if (known !== undefined && isAtRest) void this.load(false);
      if (known !== undefined && (total !== known || !state.waiting)) void this.sidebar.refresh();
      known = total;
    });
  }

  private startOver(): void {
    this.grid.clear();
    this.sidebar.mark(this.filters.query);
    void this.load(true);
  }

  private refresh(): void {
    void this.load(false);
    void this.sidebar.refresh();
  }

  /** The photos on show stay until the new ones are here. */
  private load(fromTop: boolean): Promise<boolean> {
    const query = new URLSearchParams(this.filters.query);
    const listing = new Listing(this.app.api, query, this.signal);
    this.newest = listing;
    this.layout.setAttribute("aria-busy", String(fromTop));
    return attempt(this.app, async () => {
      const page = await listing.load(fromTop ? 0 : this.grid.top).finally(() => {
        if (listing === this.newest) this.layout.removeAttribute("aria-busy");
      });
      if (listing !== this.newest) return;
      this.listing = listing;
      this.describe(page);
      this.grid.show(listing, fromTop);
      this.group.update(listing.loaded());
      this.sidebar.mark(query);
    });
  }

  private describe({ total, note, trust }: Page): void {
    const { isRanked, query } = this.filters;
    const count = isRanked ? `${counted(total, "photo")}, best first` : counted(total, "photo");
    const most =
      total > PHOTOS_AN_ACTION ? `the first ${PHOTOS_AN_ACTION.toLocaleString()}` : "all";
    const meter =
      trust !== null && h("progress", { value: trust, "aria-label": "Trust in this search" });
    fill(
      this.summary,
      h("strong", {}, count),
      note && h("span", { class: "trust muted" }, meter, note),
      total > 0 && !isRanked && button(`Select ${most}`, () => void this.selectAll(), "quiet"),
    );
    this.empty.hidden = total > 0;
    this.layout.toggleAttribute("data-empty", !total && !query.size);
    if (query.size) {
      const clear = button("Show all photos", () => this.filters.only({}));
      fill(this.empty, icon("search"), h("h2", {}, "No photo matches"), clear);
    } else {
      fill(this.empty, ...invitation(() => this.chooser.click()));
    }
  }

  private selectAll(): Promise<boolean> {
    return attempt(this.app, async () => {
      const { newest } = this;
      const ids = await newest?.ids();
      if (ids && newest === this.newest) this.grid.select(ids);
    });
  }

  private chooseOuting({ since, until }: Outing): void {
    this.filters.only({ since, until });
    void this.selectAll();
  }

  private onGridKey(event: KeyboardEvent): void {
    if (event.key === "a" && (event.ctrlKey || event.metaKey)) void this.selectAll();
    else if (event.key === "Escape") this.grid.clear();
    else return;
    event.preventDefault();
  }

  /** The photo gets an entry in the browser's history, so that Back returns to the grid. */
  private open(place: number): void {
    if (!this.listing) return;
    history.pushState(null, "");
    this.layout.inert = true;
    void this.photo.show(this.listing, place);
  }

  private async closePhoto(): Promise<void> {
    if (!this.layout.inert) return;
    this.photo.hide();
    this.layout.inert = false;
    const { afterPhoto } = this;
    this.afterPhoto = undefined;
    if (afterPhoto) return afterPhoto();
    await attempt(this.app, () => this.grid.focus(this.photo.place));
    this.refresh();
  }

  private async upload(files: File[]): Promise<void> {
    this.chooser.value = "";
    const faults: string[] = [];
    for (const [at, file] of files.entries()) {
      this.app.toast(`Adding photo ${at + 1} of ${files.length}…`);
      const path = `/photos?library=true&name=${encodeURIComponent(file.name)}`;
      await this.app.api.json(path, { body: file }).catch((error) => {
        faults.push(`${file.name}: ${error.message}`);
      });
    }
    const added = `Added ${counted(files.length - faults.length, "photo")}.`;
    this.app.toast([added, ...faults.slice(0, 3)].join(" "));
    this.refresh();
  }
}

function invitation(choose: () => void): Element[] {
  const sources =
    "Folders, Flickr and Google Takeout exports, and CSV files all work. Their tags make your " +
    "suggestions personal within seconds, and your files are never changed.";
  return [
    icon("photo"),
    h("h2", {}, "Bring your photos and their tags"),
    h("code", {}, "tagahead import ~/Pictures"),
    h("p", { class: "muted" }, sources),
    button("Or choose a few photos", choose),
  ];
}
