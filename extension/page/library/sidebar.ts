import { button, fill, h } from "../../src/dom";
import { GROUPS } from "../../src/protocol";
import type { App } from "../app";
import { attempt } from "./actions";
import type { Outing, OwnTag } from "./messages";
import { picture } from "./picture";
import { counted, day } from "./wording";

const OUTINGS_AT_ONCE = 5;
const TAGS_A_FACET = 5;

interface Handlers {
  outing(outing: Outing): void;
  tag(tag: string): void;
}

/** The ways into the library beside the grid: outings, and the commonest tags by facet. */
export class Sidebar {
  private readonly outings = h("section", { "aria-label": "Outings" });
  private readonly facets = h("section", { "aria-label": "Tags by facet" });
  readonly element = h("aside", { class: "sidebar" }, this.outings, this.facets);
  private outingsShown = OUTINGS_AT_ONCE;
  private query = new URLSearchParams();

  constructor(
    private readonly app: App,
    private readonly handlers: Handlers,
    private readonly signal: AbortSignal,
  ) {}

  refresh(): Promise<boolean> {
    return attempt(this.app, () => Promise.all([this.listOutings(), this.listTags()]));
  }

  mark(query = this.query): void {
    this.query = query;
    for (const entry of this.element.querySelectorAll<HTMLElement>("[data-filter]")) {
      const { filter = "", value } = entry.dataset;
      entry.setAttribute("aria-pressed", String(query.get(filter) === value));
    }
  }

  private async listOutings(): Promise<void> {
    const { app, signal } = this;
    const found: Outing[] = [];
    for (let more = true; more && found.length <= this.outingsShown; ) {
      const before = found.length ? `&before=${found.at(-1)?.since}` : "";
      const limit = Math.min(200, this.outingsShown + 1 - found.length);
      const some = await app.api.json<Outing[]>(`/library/outings?limit=${limit}${before}`, {
        signal,
      });
      found.push(...some);
      more = some.length === limit;
    }
    const entries = found.slice(0, this.outingsShown).map((outing) => {
      const { since, place, photos, untagged, cover } = outing;
      const state = untagged ? `${untagged} of ${photos} untagged` : counted(photos, "photo");
      return h(
        "button",
        {
          ...filterOn("since", since),
          class: "outing",
          onclick: () => this.handlers.outing(outing),
        },
        picture(app.api, { id: cover, image: "" }, "thumbnail", signal),
        h("span", {}, [day(since), place].filter(Boolean).join(" · ")),
        h("small", { class: "muted" }, state),
      );
    });
    const earlier = () => {
      this.outingsShown *= 3;
      void attempt(app, () => this.listOutings());
    };
    const more = found.length > entries.length && button("Earlier outings", earlier, "quiet");
    fill(this.outings, entries.length > 0 && h("h3", {}, "Outings"), ...entries, more);
    this.mark();
  }

  private async listTags(): Promise<void> {
    const tags = await this.app.api.json<OwnTag[]>("/library/tags", { signal: this.signal });
    const used = tags.filter((own) => own.in_library).sort((a, b) => b.in_library - a.in_library);
    const parts = GROUPS.flatMap((facet) => {
      const some = used.filter((own) => own.facet === facet).slice(0, TAGS_A_FACET);
      const entries = some.map(({ tag, in_library }) =>
        h(
          "button",
          { ...filterOn("tag", tag), class: "entry", onclick: () => this.handlers.tag(tag) },
          h("bdi", {}, tag),
          h("small", { class: "muted" }, in_library.toLocaleString()),
        ),
      );
      return some.length ? [h("h3", { "data-facet": facet }, facet), ...entries] : [];
    });
    fill(this.facets, ...parts);
    this.mark();
  }
}

function filterOn(filter: string, value: string): Record<string, string> {
  return { type: "button", "data-filter": filter, "data-value": value };
}
