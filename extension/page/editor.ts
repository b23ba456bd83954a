import { h, iconButton, isComposing } from "../src/dom";
import type { Field } from "../src/panel/field";
import type { Suggester } from "../src/panel/suggester";
import { Tagger } from "../src/panel/tagger";
import { has, same } from "../src/tags";

/** Our own tag field: chips and an input. */
class Chips implements Field {
  readonly input = h("input", {
    "aria-label": "Tags",
    placeholder: "Add a tag",
    autocomplete: "off",
    autocapitalize: "off",
    dir: "auto",
    maxlength: 10_000,
    oninput: (event) => {
      if (!(event as InputEvent).isComposing && /[,;]/.test(this.input.value)) this.commit();
      else this.notify(true);
    },
    onkeydown: (event) => {
      if (isComposing(event)) return;
      const last = this.list.at(-1);
      if (event.key === "Enter" && this.typed()) this.commit();
      else if (event.key === "Backspace" && !event.repeat && !this.input.value && last)
        this.drop(last);
      else return;
      event.preventDefault();
      event.stopPropagation();
    },
  });
  readonly element = h(
    "div",
    { class: "editor-field", onclick: () => this.input.focus() },
    this.input,
  );
  private notify: (byHand: boolean) => void = () => {};
  private list: string[] = [];

  constructor(
    tags: string[],
    private readonly onChange?: (tags: string[]) => void,
  ) {
    this.draw(tags);
  }

  tags(): string[] {
    return this.list;
  }

  typed(): string {
    return this.input.value.trim();
  }

  ownsArrows(): boolean {
    return false;
  }

  async add(tag: string, completes: boolean): Promise<string> {
    if (completes) this.input.value = "";
    this.put(tag);
    this.input.focus();
    return tag;
  }

  async remove(tag: string): Promise<void> {
    this.set(this.list.filter((other) => !same(other, tag)));
  }

  watch(onChange: (byHand: boolean) => void): void {
    this.notify = onChange;
  }

  private commit(): void {
    for (const tag of this.input.value.split(/[,;]/)) if (tag.trim()) this.put(tag.trim());
    this.input.value = "";
    this.notify(true);
  }

  private put(tag: string): void {
    if (!has(this.list, tag)) this.set([...this.list, tag]);
  }

  private drop(tag: string): void {
    void this.remove(tag);
    this.notify(true);
  }

  private set(tags: string[]): void {
    this.draw(tags);
    this.onChange?.(tags);
  }

  private draw(tags: string[]): void {
    this.list = tags;
    for (const chip of this.element.querySelectorAll(".chip")) chip.remove();
    const chip = (tag: string) => {
      const remove = iconButton("close", `Remove ${tag}`, () => this.drop(tag));
      return h("span", { class: "chip" }, h("bdi", {}, tag), remove);
    };
    this.input.before(...tags.map(chip));
  }
}

interface Options {
  suggester: Suggester;
  tags?: string[];
  signal: AbortSignal;
  onChange?(tags: string[]): void;
}

export interface Editor {
  focus(): void;
  tags(): string[];
  /** Says why the photo's pixels are not in use. */
  explainPhoto(problem: string): void;
}

/** Appends a tag field with the panel below it; both go when the signal aborts. */
export function mountEditor(element: HTMLElement, options: Options): Editor {
  const { suggester, tags = [], signal, onChange } = options;
  const chips = new Chips(tags, onChange);
  const tagger = new Tagger(chips, suggester, { signal });
  const editor = h("div", { class: "editor" }, chips.element, tagger.panel.element);
  element.append(editor);
  signal.addEventListener("abort", () => editor.remove());
  return {
    focus: () => chips.input.focus({ preventScroll: true }),
    tags: () => chips.tags(),
    explainPhoto: (text) => tagger.explainPhoto({ text, isProblem: true }),
  };
}
