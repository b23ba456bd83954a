import { fill, h, icon, iconButton } from "../../src/dom";
import { GROUPS } from "../../src/protocol";

const TYPING_PAUSE_MS = 350;
const NAMES = ["text", "like", "facet", "tag", "since", "until", "untagged"] as const;
export type Changes = Partial<Record<(typeof NAMES)[number], string>>;

/** The search field and the filters. Their state is the query, which the address holds too. */
export class Filters {
  readonly query = new URLSearchParams();
  readonly text = h("input", {
    type: "search",
    placeholder: "Search by what is in the picture, or by tag",
    "aria-label": "Search the library",
    maxlength: 500,
    dir: "auto",
    oninput: () => this.searchAfter(TYPING_PAUSE_MS),
    onkeydown: (event) => event.key === "Enter" && this.searchAfter(0),
  });
  private readonly facet = h(
    "select",
    {
      class: "input",
      "aria-label": "Facet",
      onchange: () => this.set({ facet: this.facet.value }),
    },
    h("option", { value: "" }, "Any facet"),
    ...GROUPS.map((group) => h("option", { value: group }, `Facet: ${group}`)),
  );
  private readonly since = this.dayInput("since", "Taken from", "T00:00:00");
  private readonly until = this.dayInput("until", "Taken until", "T23:59:59.999");
  private readonly untagged = h("input", {
    type: "checkbox",
    onchange: () => this.set({ untagged: this.untagged.checked ? "true" : "" }),
  });
  private readonly chips = h("span", { class: "filter-chips" });
  readonly search = h("label", { class: "search input" }, icon("search"), this.text);
  readonly row = h(
    "div",
    { class: "filters" },
    h("label", { class: "toggle input" }, this.untagged, "Untagged"),
    this.since,
    h("span", { class: "muted" }, "to"),
    this.until,
    this.facet,
    this.chips,
  );
  private timer?: number;

  constructor(
    address: string,
    private readonly onChange: () => void,
    signal: AbortSignal,
  ) {
    const given = new URLSearchParams(address);
    this.take(Object.fromEntries(NAMES.map((name) => [name, given.get(name) ?? ""])));
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  get isRanked(): boolean {
    return this.query.has("text") || this.query.has("like");
  }

  set(changes: Changes): void {
    this.take(changes);
    history.replaceState(null, "", `#/library${this.query.size ? "?" : ""}${this.query}`);
    this.onChange();
  }

  /** Drops all other filters. */
  only(changes: Changes): void {
    this.set({ ...Object.fromEntries(NAMES.map((name) => [name, ""])), ...changes });
  }

  private take(changes: Changes): void {
    const { query } = this;
    for (const [name, value] of Object.entries(changes)) {
      if (value) query.set(name, value);
      else query.delete(name);
    }
    if (changes.text !== undefined && changes.text !== this.text.value.trim()) {
      this.text.value = changes.text;
    }
    this.facet.value = query.get("facet") ?? "";
    this.facet.hidden = !this.isRanked;
    for (const name of ["since", "until"] as const) {
      const day = query.get(name)?.slice(0, 10) ?? "";
      if (this[name].value !== day) this[name].value = day;
    }
    this.untagged.checked = query.has("untagged");
    const chip = (label: string, changes: Changes) => {
      const drop = iconButton("close", `Drop the filter ${label}`, () => this.set(changes));
      return h("span", { class: "chip" }, h("bdi", {}, label), drop);
    };
    const isOuting = !(query.get("until") ?? "T23:59:59.999").endsWith("T23:59:59.999");
    fill(
      this.chips,
      query.has("tag") && chip(query.get("tag") ?? "", { tag: "" }),
      query.has("like") && chip("Like one photo", { like: "" }),
      isOuting && chip("One outing", { since: "", until: "" }),
    );
  }

  private searchAfter(pause: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      const text = this.text.value.trim();
      if (text !== (this.query.get("text") ?? "")) this.set({ text, like: "" });
    }, pause);
  }

  private dayInput(name: "since" | "until", label: string, time: string): HTMLInputElement {
    const onchange = () => this.set({ [name]: input.value && input.value + time });
    const attributes = { type: "date", class: "input", max: "9999-12-31", onchange };
    const input = h("input", { ...attributes, "aria-label": label });
    return input;
  }
}
