import sheet from "text:./content.css";
import { h } from "../dom";

const DIALOG = "dialog, [role=dialog], [aria-modal=true]";
/** Events in the panel are no business of the site's shortcuts and its click-outside handlers. */
const PRIVATE = [
  "keydown",
  "keyup",
  "keypress",
  "click",
  "mousedown",
  "mouseup",
  "pointerdown",
  "pointerup",
  "focusin",
  "focusout",
];

/** A surface above the page that the page can neither style nor read. */
export class Layer {
  readonly surface = h("div", { popover: "manual" });
  readonly host: HTMLElement;

  constructor(name: "tagahead-panel" | "tagahead-pointer") {
    this.host = document.createElement(name);
    this.host.attachShadow({ mode: "closed" }).append(h("style", {}, sheet), this.surface);
    for (const type of PRIVATE)
      this.surface.addEventListener(type, (event) => event.stopPropagation());
  }

  get isShown(): boolean {
    return this.surface.matches(":popover-open");
  }

  /** Inside the field's dialog, if any: all that is outside a modal one is inert, and closes it. */
  show(near?: Element): void {
    const parent = near?.closest(DIALOG) ?? document.body;
    if (this.host.parentElement !== parent) parent.append(this.host);
    if (!this.isShown) this.surface.showPopover();
  }

  hide(): void {
    this.host.remove();
  }
}
