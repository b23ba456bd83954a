import { has, same, without } from "../tags";
import type { Adapter, Widget } from "./adapter";
import { replace, textOf } from "./editable";
import { ALL_CHANGES, click, isShown, pause, press, until } from "./gestures";
import { SiteField } from "./site-field";
import { spell } from "./spelling";

/** Upper bounds: each wait ends as soon as the page responds. */
const SEARCH_MS = 1500;
const CHIP_MS = 2500;
/** How long after a key or a click a change of the chips is still the person's doing. */
const GESTURE_MS = 3000;
const REMOVE = "button, [role=button], [class*=remove i], [class*=close i], [class*=delete i]";

/** A field that turns tags into chips. Whatever it is told, it trusts only the chips. */
export class ChipField extends SiteField {
  private readonly widget: Widget;
  /** Letters that the person types while a tag is going in; they follow it. */
  private held?: string;

  constructor(
    input: HTMLElement,
    site: Partial<Adapter> & { widget: Widget },
    private readonly root: Element,
  ) {
    super(input, site);
    this.widget = site.widget;
  }

  override get box(): Element {
    return this.root.getBoundingClientRect().height < innerHeight / 2 ? this.root : this.input;
  }

  tags(): string[] {
    return this.chips().map((chip) => this.label(chip));
  }

  typed(): string {
    const text = textOf(this.input).trim();
    if (this.site.syntax === "quotes") return text.replaceAll('"', "");
    // Some widgets leave the last tag standing in the input.
    return this.site.spelling === "paths" && this.chips().some((chip) => this.text(chip) === text)
      ? ""
      : text;
  }

  async add(tag: string, completes: boolean): Promise<string> {
    const written = spell(tag, this.site, tag === this.typed());
    const wanted = this.leaf(written);
    const typed = this.typed();
    let restore = typed;
    this.held = "";
    try {
      let problem = "The site did not take it.";
      for (const commit of [() => this.choose(written), () => this.separate(written)]) {
        const before = this.tags();
        const added = () => without(this.tags(), before);
        await commit();
        await until(() => added().length, CHIP_MS);
        const strays = without(added(), [wanted]);
        for (const stray of strays) await this.remove(stray);
        const shown = this.tags().find((chip) => same(chip, wanted));
        if (strays.length) problem = `The site made it “${strays.join("”, “")}”.`;
        if (strays.some((stray) => has(this.tags(), stray))) {
          throw new Error(`${problem} Remove that by hand.`);
        }
        if (shown === undefined) continue;
        if (completes) restore = "";
        return shown;
      }
      throw new Error(problem);
    } finally {
      await pause();
      const text = restore + this.held;
      this.held = undefined;
      if (this.input.isConnected) this.type(text);
    }
  }

  async remove(tag: string): Promise<void> {
    const chip = this.chips().find((chip) => same(this.label(chip), tag));
    if (!chip) return;
    const control = this.remover(chip);
    const isGone = () => !has(this.tags(), tag);
    if (control) {
      click(control);
    } else if (chip === this.chips().at(-1)) {
      this.type("");
      press(this.input, "Backspace");
    } else {
      return;
    }
    await until(isGone, CHIP_MS);
    this.input.focus();
  }

  watch(onChange: (byHand: boolean) => void, signal: AbortSignal): void {
    let touched = -Infinity;
    let hasTyped = false;
    const on = (type: string, listener: (event: Event) => void) =>
      window.addEventListener(type, listener, { signal, capture: true });
    const isInInput = (event: Event) => event.composedPath().includes(this.input);
    const touch = (isByHand: boolean) => {
      touched = isByHand ? performance.now() : -Infinity;
    };
    const report = () => onChange(performance.now() - touched < GESTURE_MS);

    // Chips also change when a form is sent or cleared, and those changes must teach nothing.
    on("keydown", (event) => {
      const { key, ctrlKey, metaKey } = event as KeyboardEvent;
      const edits = /^(Enter|Tab|Backspace|Delete|.)$/.test(key) && !ctrlKey && !metaKey;
      if (event.isTrusted) touch(edits && event.composedPath().includes(this.box));
    });
    on("pointerdown", (event) => {
      const path = event.composedPath();
      const confirm = this.widget.confirm && document.querySelector(this.widget.confirm);
      const parts = [...this.chips(), ...this.lists(), confirm];
      if (event.isTrusted) touch(parts.some((part) => part && path.includes(part)));
    });
    on("beforeinput", (event) => {
      if (!event.isTrusted || !isInInput(event)) return;
      touch(true);
      hasTyped = true;
      if (this.held === undefined || !event.cancelable) return;
      const { data, inputType } = event as InputEvent;
      this.held = inputType.startsWith("delete")
        ? this.held.slice(0, -1)
        : this.held + (data ?? "");
      event.preventDefault();
    });
    // Some widgets turn what is typed into a chip when they lose focus.
    on("blur", (event) => isInInput(event) && hasTyped && this.typed() && touch(true));
    on("input", (event) => isInInput(event) && report());
    on("keyup", (event) => isInInput(event) && report());
    const observer = new MutationObserver(report);
    observer.observe(this.root, ALL_CHANGES);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  private type(text: string): void {
    if (textOf(this.input).trim() === text) return this.input.focus();
    // Some widgets change their text when they gain focus.
    this.input.focus();
    replace(this.input, 0, textOf(this.input).length, text);
    press(this.input, "End", ["keyup"]);
  }

  /** Commits by the exact entry of the widget's list where Enter would take the first, else by Enter. */
  private async choose(written: string): Promise<void> {
    this.type("");
    this.type(written);
    await pause();
    const option = this.widget.option && (await until(() => this.option(written), SEARCH_MS));
    if (option) return click(option);
    // Enter would add a completion, which some sites save at once.
    if (this.widget.option && this.options().some((entry) => entry.matches(HIGHLIGHTED))) {
      return this.separate(written);
    }
    press(this.input, "Enter");
    const { confirm } = this.widget;
    if (!confirm) return;
    const control = await until(
      () => [...document.querySelectorAll(confirm)].find(isShown),
      SEARCH_MS,
    );
    if (control) click(control);
  }

  /** Commits by a comma, which no widget takes as a choice from its list. */
  private async separate(written: string): Promise<void> {
    const count = this.chips().length;
    this.type("");
    this.type(written);
    await pause();
    press(this.input, ",");
    await pause();
    if (this.chips().length === count && this.typed()) this.type(`${written},`);
  }

  private options(selector = this.widget.option): Element[] {
    return selector ? this.lists().flatMap((list) => [...list.querySelectorAll(selector)]) : [];
  }

  private option(written: string): Element | undefined {
    const text = (entry: Element) => entry.textContent?.trim() ?? "";
    const bare = (entry: Element) => text(entry).replace(/\s*\(\d+\)$/, "");
    const offersNew = (entry: Element) => /["“«](.*)["”»]$/.exec(text(entry))?.[1] === written;
    const options = this.options();
    return (
      options.find((entry) => text(entry) === written || bare(entry) === written) ??
      options.find(offersNew) ??
      this.options(this.widget.create ?? "").find((entry) =>
        [...entry.querySelectorAll("strong")].some((part) => text(part) === written),
      ) ??
      options.find((entry) => text(entry).toLowerCase() === written.toLowerCase())
    );
  }

  private chips(): Element[] {
    const found = [...this.root.querySelectorAll(this.widget.chip)].filter(
      (chip) => !chip.contains(this.input) && !chip.closest("[role=option]") && this.text(chip),
    );
    return found.filter((chip) => !found.some((outer) => outer !== chip && outer.contains(chip)));
  }

  private remover(chip: Element): Element | null {
    return chip.querySelector(this.widget.remove ?? REMOVE);
  }

  private text(chip: Element): string {
    const label = this.widget.label ? chip.querySelector(this.widget.label) : chip;
    const text = label?.textContent ?? "";
    const remover = this.remover(chip);
    const mark = (label?.contains(remover) && remover?.textContent) || "";
    const bare = text.startsWith(mark)
      ? text.slice(mark.length)
      : text.slice(0, text.lastIndexOf(mark));
    return bare.replace(/\s+/g, " ").trim();
  }

  private label(chip: Element): string {
    return this.leaf(this.text(chip));
  }

  private leaf(tag: string): string {
    return this.site.spelling === "paths" ? tag.slice(tag.lastIndexOf("/") + 1) : tag;
  }
}

const HIGHLIGHTED = ".active, [class*=highlighted], [class*=focus], [aria-selected=true]";
