import { has, same, without } from "../tags";
import type { Adapter, Widget } from "./adapter";
import { Chips } from "./chips";
import { textOf } from "./editable";
import { ALL_CHANGES, click, isShown, leave, pause, press, until } from "./gestures";
import { SiteField } from "./site-field";
import { spell } from "./spelling";

/** Upper bounds: each wait ends as soon as the page responds. */
const SEARCH_MS = 1500;
const CHIP_MS = 2500;
/** How long after a key or a click a change of the chips is still the person's doing. */
const GESTURE_MS = 3000;
const HIGHLIGHTED = ".active, [class*=highlighted], [class*=focus], [aria-selected=true]";

/** A field that turns tags into chips. Whatever it is told, it trusts only the chips. */
export class ChipField extends SiteField {
  readonly chips: Chips;
  /** Milliseconds to wait for a chip, if not the usual. */
  patience?: number;
  /** Whether Enter and a comma have left a tag standing in the input, as a plain text would. */
  ignoresKeys = false;
  private readonly widget: Widget;
  /** Letters that the person types while a tag is going in; they follow it. */
  private held?: string;

  constructor(input: HTMLElement, site: Partial<Adapter> & { widget: Widget }, root: Element) {
    super(input, site);
    this.widget = site.widget;
    this.chips = new Chips(site.widget, root, input);
  }

  override get box(): Element {
    const { root } = this.chips;
    const isCompact = root.getBoundingClientRect().height < innerHeight / 2;
    return isCompact && root !== document.body ? root : this.input;
  }

  tags(): string[] {
    return this.chips.all().map((chip) => this.leaf(this.chips.text(chip)));
  }

  typed(): string {
    const text = textOf(this.input).trim();
    // Some widgets leave the last tag standing in the input.
    const isLeftOver = () => this.chips.all().some((chip) => this.chips.text(chip) === text);
    if (this.site.spelling === "paths" && isLeftOver()) return "";
    return this.site.syntax === "quotes" ? text.replaceAll('"', "") : text;
  }

  async add(tag: string, completes: boolean): Promise<string> {
    const typed = this.typed();
    const written = spell(tag, this.site, tag === typed);
    let restore = typed;
    this.held = "";
    try {
      const shown = await this.enter(written);
      if (completes) restore = "";
      return shown;
    } finally {
      await pause();
      const text = restore + this.held;
      this.held = undefined;
      if (this.input.isConnected) this.type(text);
    }
  }

  async remove(tag: string): Promise<void> {
    const chips = this.chips.all();
    const chip = chips[this.tags().findIndex((shown) => same(shown, tag))];
    if (!chip) return;
    const control = this.chips.remover(chip);
    if (control) {
      click(control);
    } else if (chip === chips.at(-1)) {
      this.type("");
      press(this.input, "Backspace");
    } else {
      return;
    }
    await until(() => !has(this.tags(), tag), CHIP_MS);
    this.input.focus();
  }

  watch(onChange: (byHand: boolean) => void, signal: AbortSignal): void {
    let touched = -Infinity;
    let hasTyped = false;
    let learn = () => {};
    const on = (type: string, listener: (event: Event) => void) =>
      window.addEventListener(type, listener, { signal, capture: true });
    const isInInput = (event: Event) => event.composedPath().includes(this.input);
    const touch = (isByHand: boolean) => {
      touched = isByHand ? performance.now() : -Infinity;
    };
    const report = () => {
      if (!this.typed()) learn();
      onChange(performance.now() - touched < GESTURE_MS);
    };

    // Chips also change when a form is sent or cleared, and those changes must teach nothing.
    on("keydown", (event) => {
      if (!event.isTrusted) return;
      const { key, ctrlKey, metaKey } = event as KeyboardEvent;
      const edits = /^(Enter|Tab|Backspace|Delete|.)$/.test(key) && !ctrlKey && !metaKey;
      touch(edits && event.composedPath().includes(this.box));
      if (/^(Enter|,)$/.test(key) && this.typed()) learn = this.chips.learner(this.typed());
    });
    on("pointerdown", (event) => {
      const path = event.composedPath();
      const confirm = this.widget.confirm && document.querySelector(this.widget.confirm);
      const parts = [...this.chips.all(), ...this.lists(), confirm];
      if (event.isTrusted) touch(parts.some((part) => part && path.includes(part)));
    });
    on("beforeinput", (event) => {
      if (!this.isTypedByHand(event) || !isInInput(event)) return;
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
    observer.observe(this.chips.root, ALL_CHANGES);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** Tries each way to commit until the chips show this tag and no other new one. */
  private async enter(written: string): Promise<string> {
    const wanted = this.leaf(written);
    let problem = "The site did not take it.";
    const commits = [() => this.choose(written), () => this.separate(written)];
    if (this.widget.prefersComma) commits.reverse();
    // A comma would split a tag that has one of its own.
    for (const commit of written.includes(",") ? [() => this.choose(written)] : commits) {
      const before = this.tags();
      const learn = this.chips.learner(written);
      this.type("");
      this.type(written);
      await pause();
      await commit();
      const added = await until(() => {
        if (!this.typed()) learn();
        const fresh = without(this.tags(), before);
        return fresh.length ? fresh : undefined;
      }, this.patience ?? CHIP_MS);
      const strays = without(added ?? [], [wanted]);
      for (const stray of strays) await this.remove(stray);
      if (strays.length) problem = `The site made it “${strays.join("”, “")}”.`;
      if (strays.some((stray) => has(this.tags(), stray))) {
        throw new Error(`${problem} Remove that by hand.`);
      }
      const shown = this.tags().find((chip) => same(chip, wanted));
      if (shown) return shown;
      // The site may have taken it out of sight, and must not get it twice.
      if (!added && !this.typed()) throw new Error("It did not show up in the field.");
    }
    this.ignoresKeys = this.typed().startsWith(written);
    throw new Error(problem);
  }

  private type(text: string): void {
    // Some widgets change their text when they gain focus.
    this.input.focus();
    if (textOf(this.input).trim() === text) return;
    // Widgets search only after a key; this one means nothing else to any of them.
    press(this.input, "Unidentified", ["keydown"]);
    this.write(0, textOf(this.input).length, text);
    press(this.input, "Unidentified", ["keyup"]);
  }

  /** Commits by the exact entry of the widget's list where Enter would take the first. */
  private async choose(written: string): Promise<void> {
    const option = this.widget.option && (await until(() => this.option(written), SEARCH_MS));
    if (option) return click(option);
    // A list drops its highlight when the pointer leaves it. If one stays, Enter would add that
    // entry, which some sites save at once.
    for (const list of this.lists()) leave(list);
    if (this.options().some((entry) => entry.matches(HIGHLIGHTED))) return this.separate(written);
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
    const count = this.tags().length;
    press(this.input, ",");
    await pause();
    if (this.tags().length === count && this.typed()) this.type(`${written},`);
  }

  private options(selector = this.widget.option): Element[] {
    return selector ? this.lists().flatMap((list) => [...list.querySelectorAll(selector)]) : [];
  }

  private option(written: string): Element | undefined {
    const text = (entry: Element | null) => entry?.textContent.trim() ?? "";
    const uncounted = (entry: Element) => text(entry).replace(/\s*\(\d+\)$/, "");
    const quoted = (entry: Element) => /["“«](.*)["”»]$/.exec(text(entry))?.[1];
    const options = this.options();
    const creators = this.options(this.widget.create ?? "");
    return (
      options.find((entry) => text(entry) === written || uncounted(entry) === written) ??
      options.find((entry) => quoted(entry) === written) ??
      creators.find((entry) => text(entry.querySelector("strong")) === written) ??
      options.find((entry) => text(entry).toLowerCase() === written.toLowerCase())
    );
  }

  private leaf(tag: string): string {
    return this.site.spelling === "paths" ? tag.slice(tag.lastIndexOf("/") + 1) : tag;
  }
}
