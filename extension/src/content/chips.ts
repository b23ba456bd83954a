import { same } from "../tags";
import type { Widget } from "./adapter";
import { isShown } from "./gestures";

const REMOVE = "button, [role=button], [class*=remove i], [class*=close i], [class*=delete i]";
const NO_CHIP = "[role=listbox], [role=status], [role=alert], [role=log], [aria-live]";

/** Reads a widget's chips. */
export class Chips {
  private shape: Pick<Widget, "chip" | "label" | "remove">;

  constructor(
    widget: Widget,
    readonly root: Element,
    private readonly input: Element,
  ) {
    this.shape = widget;
  }

  all(): Element[] {
    const found = [...this.root.querySelectorAll(this.shape.chip)].filter(
      (chip) =>
        !chip.contains(this.input) &&
        !chip.parentElement?.closest("[role=option]") &&
        this.text(chip),
    );
    return found.filter((chip) => !found.some((outer) => outer !== chip && outer.contains(chip)));
  }

  remover(chip: Element): Element | null {
    return chip.querySelector(this.shape.remove ?? REMOVE);
  }

  /** Without the remove control's ×, and without the quotes that Wagtail puts around a phrase. */
  text(chip: Element): string {
    const label = this.shape.label ? chip.querySelector(this.shape.label) : chip;
    const text = label?.textContent ?? "";
    const remover = this.remover(chip);
    const mark = (label?.contains(remover) && remover?.textContent) || "";
    const bare = text.startsWith(mark)
      ? text.slice(mark.length)
      : text.slice(0, text.lastIndexOf(mark));
    return bare
      .replace(/\s+/g, " ")
      .trim()
      .replace(/^"(.+)"$/, "$1");
  }

  /**
   * Where no chip is known, as on a site whose markup has changed, the element that appears with
   * a tag's text shows what chips look like. Call before entering the tag, and the result after.
   */
  learner(tag: string): () => void {
    if (this.all().length) return () => {};
    const old = new Set(this.root.querySelectorAll("*"));
    return () => {
      if (this.all().length) return;
      const fresh = [...this.root.querySelectorAll(":not(ul, ol)")].filter(
        (part) =>
          !old.has(part) &&
          same(part.textContent.replace(/[×✕✖]/g, ""), tag) &&
          !part.closest(NO_CHIP) &&
          isShown(part),
      );
      const chip = fresh.findLast((part) => part.querySelector(REMOVE)) ?? fresh[0];
      if (!chip?.parentElement) return;
      const kind = (part: Element) =>
        [part.localName, ...[...part.classList].map(CSS.escape)].join(".");
      this.shape = { chip: `${kind(chip.parentElement)} > ${kind(chip)}` };
    };
  }
}
