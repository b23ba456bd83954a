import { h, type IconName, icon } from "../dom";
import type { Suggestion } from "../protocol";
import { veiled } from "./veil";

export interface Row extends Pick<Suggestion, "tag" | "facet" | "reasons"> {
  /** The letters as they were typed, rather than a suggestion. */
  asTyped?: boolean;
}

export interface RowActions {
  pick(row: Row): void;
  relate(row: Row): void;
  dismiss(row: Row): void;
  block(row: Row): void;
  announce(text: string): void;
}

const TOOLS: ["relate" | "dismiss" | "block", IconName, string][] = [
  ["relate", "branch", "Broader and narrower tags (→)"],
  ["dismiss", "close", "Not for this photo (Delete)"],
  ["block", "block", "Never suggest (Shift+Delete)"],
];

/** About how many characters a row has room for. */
const ROOM = 44;

/** As many whole reasons as fit beside the tag; the rest are in the tooltip. */
function shortReasons({ tag, reasons }: Row): string {
  const texts = reasons.map((_, at) => reasons.slice(0, at + 1).join(" · "));
  return texts.findLast((text) => tag.length + text.length <= ROOM) ?? texts[0] ?? "";
}

/** The listbox. New rows wait while the pointer or the highlight is on the ones shown. */
export class List {
  readonly element = h("ul", {
    class: "ta-list",
    role: "listbox",
    tabindex: 0,
    "aria-label": "Suggested tags",
    onpointermove: () => {
      this.isHovered = true;
    },
    onscroll: () => {
      this.isScrolled = this.element.scrollTop > 0;
    },
    onpointerleave: () => {
      this.isHovered = false;
      this.release();
    },
  });
  isHovered = false;
  private isScrolled = false;
  private rows: Row[] = [];
  private waiting?: Row[];
  private at = -1;
  private picked = new Set<Row>();

  constructor(
    private readonly actions: RowActions,
    private readonly onRelease: () => void,
  ) {}

  get highlighted(): Row | undefined {
    return this.rows[this.at];
  }

  /** The suggestions on show that have not been picked. */
  get offered(): Row[] {
    return this.rows.filter((row) => !row.asTyped && !this.picked.has(row));
  }

  /** `asked`: the person's own key or click called for these rows, so they expect a change. */
  show(rows: Row[], asked: boolean): void {
    if (this.highlighted || (this.isHovered && !asked && this.offered.length)) {
      this.waiting = rows;
      return;
    }
    // A row that was just clicked stays under the pointer; only those below it are new.
    const last = this.isHovered ? this.rows.findLastIndex((row) => this.picked.has(row)) : -1;
    const kept = this.rows.slice(0, last + 1);
    this.waiting = kept.length ? rows : undefined;
    if (!kept.length && this.isScrolled) this.element.scrollTop = 0;
    this.draw([...kept, ...rows.filter((row) => !kept.some(({ tag }) => tag === row.tag))]);
  }

  /** The question has changed: nothing on show has a claim to stay. */
  reset(): void {
    this.waiting = undefined;
    this.picked.clear();
    this.highlight(-1);
  }

  move(step: 1 | -1): void {
    const count = this.rows.length;
    if (count) this.highlight(this.at < 0 ? 0 : (this.at + step + count) % count);
  }

  leave(): void {
    this.highlight(-1);
    this.release();
  }

  pick(row: Row): void {
    if (this.picked.has(row)) return;
    this.picked.add(row);
    this.highlight(-1);
    this.element.children[this.rows.indexOf(row)]?.classList.add("ta-picked");
    this.actions.pick(row);
  }

  drop(row: Row): void {
    const { at } = this;
    this.waiting = this.waiting?.filter(({ tag }) => tag !== row.tag);
    this.draw(this.rows.filter((other) => other !== row));
    this.highlight(Math.min(at, this.rows.length - 1));
  }

  private release(): void {
    if (this.isHovered || this.highlighted) return;
    if (this.waiting) this.show(this.waiting, false);
    this.onRelease();
  }

  private highlight(at: number): void {
    this.element.children[this.at]?.setAttribute("aria-selected", "false");
    this.at = at;
    const option = this.element.children[at] as HTMLElement | undefined;
    this.element.toggleAttribute("data-highlight", Boolean(option));
    this.element.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
    this.actions.announce(`${option.ariaLabel}, ${at + 1} of ${this.rows.length}`);
  }

  /** Rewrites the options in place, which keeps a keystroke's style and paint work small. */
  private draw(rows: Row[]): void {
    this.rows = rows;
    this.picked = new Set(rows.filter((row) => this.picked.has(row)));
    const options = this.element.children;
    while (options.length > rows.length) this.element.lastChild?.remove();
    while (options.length < rows.length) this.element.append(this.option(options.length));
    for (const [at, row] of rows.entries()) {
      const option = options[at] as HTMLElement;
      const [, tag, reasons] = option.children as unknown as [Element, HTMLElement, HTMLElement];
      tag.dataset.text = row.tag;
      reasons.dataset.text = shortReasons(row);
      option.dataset.facet = row.facet;
      option.title = [row.facet, ...row.reasons].filter(Boolean).join(" · ");
      option.ariaLabel = [row.tag, row.facet, ...row.reasons].filter(Boolean).join(", ");
      option.classList.toggle("ta-typed", Boolean(row.asTyped));
      option.classList.toggle("ta-picked", this.picked.has(row));
    }
    this.element.hidden = !rows.length;
  }

  private option(at: number): HTMLElement {
    const tools = TOOLS.map(([action, name, title]) => {
      const onclick = (event: Event) => {
        event.stopPropagation();
        this.actions[action](this.rows[at] as Row);
      };
      return h("span", { title, onclick }, icon(name));
    });
    return h(
      "li",
      {
        id: `ta-option-${at}`,
        role: "option",
        "aria-selected": "false",
        // The second half of a double click would land on whatever has taken this row's place.
        onclick: (event) => event.detail < 2 && this.pick(this.rows[at] as Row),
      },
      h("span", { class: "ta-mark" }, icon("plus"), icon("check")),
      veiled("", "ta-tag"),
      veiled("", "ta-reasons"),
      h("span", { class: "ta-tools", "aria-hidden": "true" }, ...tools),
    );
  }
}
