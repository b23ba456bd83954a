import type { Field } from "../panel/field";
import type { Adapter } from "./adapter";
import { replace } from "./editable";
import { isShown } from "./gestures";

/** A tag field on someone else's page. */
export abstract class SiteField implements Field {
  readonly most?: number;
  readonly least?: number;
  private isWriting = false;

  constructor(
    readonly input: HTMLElement,
    readonly site: Partial<Adapter>,
  ) {
    this.most = site.limits?.most;
    this.least = site.limits?.least;
  }

  /** All of the field, as the person sees it. */
  get box(): Element {
    return this.input;
  }

  /** The site's own lists of completions that are open. */
  lists(): Element[] {
    const named = `${this.input.getAttribute("aria-controls")} ${this.input.getAttribute("aria-owns")}`;
    const selector = this.site.widget?.list ?? "[role=listbox], [class*=suggestions]";
    const lists = [...document.querySelectorAll(selector)];
    for (const id of named.split(" ")) lists.push(document.getElementById(id) ?? this.input);
    return lists.filter((list) => !list.contains(this.input) && isShown(list));
  }

  ownsArrows(): boolean {
    return this.input.matches("[list], [aria-expanded]") || this.lists().length > 0;
  }

  protected write(start: number, end: number, text: string): void {
    this.isWriting = true;
    try {
      replace(this.input, start, end, text);
    } finally {
      this.isWriting = false;
    }
  }

  /** A page's script can't cause a trusted `beforeinput`, but in Firefox our own writing does. */
  protected isTypedByHand(beforeInput: Event): boolean {
    return beforeInput.isTrusted && !this.isWriting;
  }

  abstract tags(): string[];
  abstract typed(): string;
  abstract add(tag: string, completes: boolean): Promise<string>;
  abstract remove(tag: string): Promise<void>;
  abstract watch(onChange: (byHand: boolean) => void, signal: AbortSignal): void;
}
