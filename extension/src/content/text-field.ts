import { has, same } from "../tags";
import type { Syntax } from "./adapter";
import { caretOf, textOf } from "./editable";
import { pause, until } from "./gestures";
import { SiteField } from "./site-field";
import { SYNTAXES, spell, type Token, tokens } from "./spelling";

const READ_BACK_MS = 500;

/** A field whose tags are parts of one text: a list with commas, or hashtags in a caption. */
export class TextField extends SiteField {
  /** Until the person types, the tag at the caret is a finished one and not a prefix. */
  private isTyping = false;
  /** Where they last typed. The caret may have wandered into another tag since. */
  private typedAt = 0;

  private get syntax(): Syntax {
    return this.site.syntax ?? "commas";
  }

  tags(): string[] {
    const open = this.open()?.start;
    return this.tokens().flatMap(({ tag, start }) => (tag && start !== open ? tag : []));
  }

  typed(): string {
    return this.open()?.tag ?? "";
  }

  override ownsArrows(): boolean {
    const hasLinesBelow = textOf(this.input).slice(caretOf(this.input)).trim();
    return super.ownsArrows() || (!this.input.matches("input") && Boolean(hasLinesBelow));
  }

  async add(tag: string, completes: boolean): Promise<string> {
    const { separator, read } = SYNTAXES[this.syntax];
    const written = spell(tag, { ...this.site, syntax: this.syntax }, tag === this.typed());
    const text = textOf(this.input);
    const open = this.open();
    const replaced = completes || open?.tag === "" ? open : undefined;
    const mark = separator.trim();
    const start = replaced?.start ?? text.replace(/ +$/, "").length;
    const end = replaced?.end ?? text.length;
    const before = text.slice(0, start);
    let lead = "";
    if (!replaced && before && !before.endsWith("\n"))
      lead = before.endsWith(mark) ? " " : separator;
    const entered = lead + written + (text.slice(end) ? "" : separator);

    const most = this.site.limits?.text ?? Infinity;
    const length = text.length - (end - start) + entered.trimEnd().length;
    if (text.length <= most && length > most) {
      throw new Error(`The text would pass this site's ${most} characters.`);
    }
    this.write(start, end, entered);
    this.isTyping = false;
    // An editor that keeps its own copy of the text may put that back.
    await pause();
    const shown = read(written);
    if (await until(() => has(this.tags(), shown), READ_BACK_MS)) return shown;
    throw new Error("The field did not keep it.");
  }

  async remove(tag: string): Promise<void> {
    const token = this.tokens().findLast((token) => same(token.tag, tag));
    if (!token) return;
    const [after = ""] = /^[,;]? */.exec(textOf(this.input).slice(token.end)) ?? [];
    this.write(token.start, token.end + after.length, "");
    this.isTyping = false;
    await pause();
  }

  watch(onChange: (byHand: boolean) => void, signal: AbortSignal): void {
    const on = (type: string, listener: (event: Event) => void) =>
      this.input.addEventListener(type, listener, { signal });
    let isByHand = false;
    let typedText = "";
    on("beforeinput", (event) => {
      isByHand = this.isTypedByHand(event);
      if (!this.isTyping) onChange(false);
    });
    on("input", () => {
      this.isTyping = isByHand;
      this.typedAt = caretOf(this.input);
      typedText = textOf(this.input);
      onChange(isByHand);
      isByHand = false;
    });
    const finish = (event: Event) => {
      const isFinished = this.isTyping && event.isTrusted && textOf(this.input) === typedText;
      this.isTyping = false;
      onChange(isFinished);
    };
    on("click", finish);
    on("focus", () => this.isTyping || onChange(false));
    on("blur", (event) => {
      const next = (event as FocusEvent).relatedTarget as Element | null;
      if (document.hasFocus() && next?.localName !== "tagahead-panel") finish(event);
    });
    on("keydown", (event) => {
      const { key, isComposing } = event as KeyboardEvent;
      if (key === "Enter" && !isComposing) finish(event);
    });
  }

  private tokens(): Token[] {
    return tokens(textOf(this.input), this.syntax);
  }

  /** The tag that is being typed. */
  private open(): Token | undefined {
    if (!this.isTyping) return;
    return this.tokens().find(({ start, end }) => start < this.typedAt && this.typedAt <= end);
  }
}
