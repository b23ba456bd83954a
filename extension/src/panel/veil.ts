import { h } from "../dom";

/**
 * Shows text that comes from the person's history. A page's script can test for any text node with
 * `window.find`, even in a closed shadow root; it cannot for text that a style sheet draws.
 */
export function veiled(text: string, className?: string): HTMLElement {
  return h("span", { class: className, dir: "auto", "data-text": text });
}
