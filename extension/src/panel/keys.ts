import { isComposing } from "../dom";
import type { Field } from "./field";
import type { Actions, Panel } from "./panel";

/**
 * Gives the panel the keys that are meant for it, before the site sees them. Until the person
 * steps into the list, that is only the down arrow, and only where the site has no use for it.
 */
export function routeKeys(field: Field, panel: Panel, actions: Actions, signal: AbortSignal): void {
  const { list, element } = panel;
  const taken = new Set<string>();

  function take(event: KeyboardEvent): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** What a key does while a row is highlighted. */
  function inList({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const row = list.highlighted;
    if (!row) return;
    const keys: Record<string, () => void> = {
      ArrowDown: () => list.move(1),
      ArrowUp: () => list.move(-1),
      ArrowRight: () => actions.relate(row),
      ArrowLeft: () => actions.back(),
      Enter: () => list.pick(row),
      Delete: () => (shiftKey ? actions.block(row) : actions.dismiss(row)),
      Escape: () => list.leave(),
    };
    return keys[key];
  }

  function stepIn(): void {
    list.leave();
    const stops = element.querySelectorAll<HTMLElement>("button:enabled");
    [...stops].find((stop) => stop.checkVisibility() && !stop.closest(".ta-head"))?.focus();
  }

  function inField(event: KeyboardEvent): (() => void) | undefined {
    const { key, altKey, shiftKey } = event;
    if (list.highlighted) return key === "Tab" && !shiftKey ? stepIn : inList(event);
    if (key !== "ArrowDown" || shiftKey) return;
    if (panel.isCovered || list.element.hidden) return altKey ? stepIn : undefined;
    if (altKey || !field.ownsArrows()) return () => list.move(1);
  }

  const isPlain = (event: KeyboardEvent) =>
    event.isTrusted && !isComposing(event) && !event.ctrlKey && !event.metaKey;

  window.addEventListener(
    "keydown",
    (event) => {
      taken.delete(event.key);
      if (!isPlain(event) || !event.composedPath().includes(field.input)) return;
      if (!element.checkVisibility()) return;
      const act = inField(event);
      if (act) {
        take(event);
        taken.add(event.key);
        act();
      } else if (event.key === "Escape") {
        actions.close?.();
      }
    },
    { capture: true, signal },
  );
  window.addEventListener(
    "keyup",
    (event) => event.isTrusted && taken.delete(event.key) && take(event),
    { capture: true, signal },
  );

  element.addEventListener("keydown", (event) => {
    if (!isPlain(event)) return;
    const act = event.target === list.element ? inList(event) : undefined;
    if (event.key === "Escape") {
      panel.cover();
      list.leave();
      field.input.focus();
    } else if (act) {
      act();
    } else if (event.target === list.element && event.key === "ArrowDown") {
      list.move(1);
    } else {
      return;
    }
    take(event);
  });
  list.element.addEventListener("focus", () => list.highlighted || list.move(1));
  list.element.addEventListener("blur", () => list.leave());
}
