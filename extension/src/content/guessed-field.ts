import { same } from "../tags";
import type { Adapter, Syntax } from "./adapter";
import { ChipField } from "./chip-field";
import { textOf } from "./editable";
import { ancestors } from "./gestures";
import { SiteField } from "./site-field";
import { TextField } from "./text-field";

const CHIP = ["chip", "token", "pill", "badge", "tag-item", "tagitem", "_tag"]
  .map((word) => `[class*=${word} i]`)
  .concat(".tag", "[class$=-tag]", "[data-tag]")
  .join(", ");
const ASKS_FOR_ONE = /\benter to\b|\b(press|hit) enter|\badd (a |new )*(tag|keyword)\b/i;
/** How long an input that has never shown a chip gets to show its first. */
const TRIAL_MS = 700;

/** An input of no known widget. It may be a plain text or make chips; what it does will tell. */
export class GuessedField extends SiteField {
  private readonly asText: TextField;
  private readonly asChips: ChipField;
  private seemsWidget: boolean;
  private hasShownChips = false;

  /** `says` is the input's label and hints. */
  constructor(input: HTMLElement, site: Partial<Adapter>, syntax: Syntax, says: string) {
    super(input, site);
    const around = ancestors(input)
      .slice(0, 3)
      .filter((part) => part.querySelectorAll("input:not([type=hidden]), textarea").length === 1);
    // An input that a form sends holds the tags itself, whatever badges stand beside it.
    const isSent = input.hasAttribute("name");
    const isCombobox = input.matches("[role=combobox]");
    this.seemsWidget =
      !/comma|separat/i.test(says) &&
      (ASKS_FOR_ONE.test(says) ||
        isCombobox ||
        (!isSent && around.some((part) => /tag|chip|token/i.test(part.className))));
    const chip = isSent && !this.seemsWidget ? ":not(*)" : `:is(${CHIP}):not(input, label)`;
    const widget = { root: "", chip, option: isCombobox ? "[role=option]" : undefined };
    const inner = around.filter((part) => part !== document.body);
    const hasChips = (part: Element) =>
      [...part.querySelectorAll(chip)].some((found) => !found.contains(input));
    const root = inner.find(hasChips) ?? inner.at(-1) ?? input;
    this.asText = new TextField(input, { ...site, syntax });
    this.asChips = new ChipField(input, { ...site, widget }, root);
  }

  private get field(): SiteField {
    this.hasShownChips ||= this.asChips.tags().length > 0;
    const isList = /[,;]./.test(textOf(this.input));
    return this.hasShownChips || (this.seemsWidget && !isList) ? this.asChips : this.asText;
  }

  override get box(): Element {
    return this.hasShownChips ? this.asChips.box : this.input;
  }

  tags(): string[] {
    return this.field.tags();
  }

  typed(): string {
    return this.field.typed();
  }

  async add(tag: string, completes: boolean): Promise<string> {
    const { field, asChips, asText } = this;
    asChips.patience = this.hasShownChips ? undefined : TRIAL_MS;
    const learn = asChips.chips.learner(tag);
    const text = textOf(this.input);
    try {
      return await field.add(tag, completes);
    } catch (error) {
      learn();
      const shown = asChips.tags().find((chip) => same(chip, tag));
      if (shown) return shown;
      if (field === asText || !asChips.ignoresKeys || this.hasShownChips) throw error;
      this.seemsWidget = false;
      if (completes) this.write(0, text.length, "");
      return asText.add(tag, false);
    }
  }

  remove(tag: string): Promise<void> {
    return this.field.remove(tag);
  }

  watch(onChange: (byHand: boolean) => void, signal: AbortSignal): void {
    for (const field of [this.asText, this.asChips]) {
      field.watch((byHand) => field === this.field && onChange(byHand), signal);
    }
  }
}
