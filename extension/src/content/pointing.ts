/** "Use this field" and "use this photo": the person points, by mouse or by keyboard. */

import { h } from "../dom";
import type { Pointed } from "../wire";
import { TYPABLE } from "./detect";
import { ancestors, isShown } from "./gestures";
import { Layer } from "./layer";
import { PICTURE, pictures } from "./photo";

/** Resolves to the field or picture that was chosen, or to nothing on Escape. */
export function point(at: keyof Pointed, outer: AbortSignal): Promise<HTMLElement | undefined> {
  const choices = (
    at === "photo"
      ? pictures(document.body, PICTURE)
      : [...document.querySelectorAll(TYPABLE)].filter((input) => input.checkVisibility())
  ) as HTMLElement[];
  if (!choices.length) return Promise.resolve(undefined);
  const layer = new Layer("tagahead-pointer");
  const frame = h("div", { class: "ta-frame", hidden: true });
  const what = at === "photo" ? "the photo" : "the tag field";
  const help = `Click ${what}, or choose with the arrow keys and Enter. Escape cancels.`;
  layer.surface.className = "ta-pointing";
  layer.surface.append(frame, h("div", { class: "ta-panel", role: "alert" }, help));
  layer.show();

  let chosen: HTMLElement | undefined;
  function mark(element?: HTMLElement): void {
    chosen = element;
    frame.hidden = !element;
    const shown = element && [element, ...ancestors(element)].find(isShown);
    const { left, top, width, height } = shown?.getBoundingClientRect() ?? new DOMRect();
    frame.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  }
  function under({ clientX: x, clientY: y, target }: MouseEvent): HTMLElement | undefined {
    const isUnder = (choice: Element) => {
      const { left, right, top, bottom } = choice.getBoundingClientRect();
      return left <= x && x <= right && top <= y && y <= bottom;
    };
    const stack = document.elementsFromPoint(x, y) as HTMLElement[];
    // A widget's input can be a few pixels wide inside what looks like the field.
    const inside = choices.filter((choice) => (target as Element).contains(choice));
    const only = at === "field" && inside.length === 1 ? inside[0] : undefined;
    return stack.find((part) => choices.includes(part)) ?? choices.findLast(isUnder) ?? only;
  }

  return new Promise((resolve) => {
    const ended = new AbortController();
    const options = { capture: true, signal: ended.signal };
    const end = (element?: HTMLElement) => {
      ended.abort();
      layer.hide();
      resolve(element);
    };
    outer.addEventListener("abort", () => end(), options);
    const take = (event: Event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      return event.isTrusted;
    };
    window.addEventListener(
      "pointermove",
      (event) => event.isTrusted && mark(under(event)),
      options,
    );
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
      window.addEventListener(type, take, options);
    }
    window.addEventListener("click", (event) => take(event) && end(under(event)), options);
    window.addEventListener(
      "keydown",
      (event) => {
        if (!/^(Arrow|Enter|Escape)/.test(event.key) || !take(event)) return;
        if (!event.key.startsWith("Arrow")) return end(event.key === "Enter" ? chosen : undefined);
        const step = /Down|Right/.test(event.key) ? 1 : -1;
        const next = choices.at(chosen ? (choices.indexOf(chosen) + step) % choices.length : 0);
        next?.scrollIntoView({ block: "nearest", behavior: "instant" });
        mark(next);
      },
      options,
    );
  });
}

/** A selector that is likely to find the like of this element on the site's other pages. */
export function selectorOf(element: Element): string {
  const isStable = (name?: string | null) =>
    name && !/\d|^:|focus|active|hover|open|selected/i.test(name);
  const describe = (part: Element) => {
    if (isStable(part.id)) return `${part.localName}#${CSS.escape(part.id)}`;
    const key = ["name", "aria-label", "placeholder"].find((key) =>
      isStable(part.getAttribute(key)),
    );
    if (key && part.matches(TYPABLE)) {
      return `${part.localName}[${key}="${CSS.escape(part.getAttribute(key) ?? "")}"]`;
    }
    return [part.localName, ...[...part.classList].filter(isStable).map(CSS.escape)].join(".");
  };
  const path = [element, ...ancestors(element)].filter((part) => !part.matches("html"));
  const join = (steps: string[]) => steps.toReversed().join(" > ");
  const steps = path.map(describe);
  if (/[#[]/.test(steps[0] ?? "")) return join(steps.slice(0, 1));
  const short = join(steps.slice(0, 3));
  if (!element.matches(TYPABLE) || document.querySelectorAll(short).length === 1) return short;
  // A field must never be mistaken for another that looks the same.
  const place = (part: Element) => [...(part.parentElement?.children ?? [])].indexOf(part) + 1;
  return join(path.map((part) => `${part.localName}:nth-child(${place(part)})`));
}
