/** Acts on a page as a person would, and waits for it to respond. */

const KEY_CODES = { Backspace: 8, Enter: 13, Unidentified: 0, ",": 188 };

export function press(
  element: Element,
  key: keyof typeof KEY_CODES,
  phases = ["keydown", "keypress", "keyup"],
): void {
  let isHandled = false;
  for (const phase of phases) {
    if (phase === "keypress" && (isHandled || (key !== "Enter" && key !== ","))) continue;
    const keyCode = phase === "keypress" && key === "," ? 44 : KEY_CODES[key];
    const flags = { bubbles: true, cancelable: true, composed: true };
    const event = new KeyboardEvent(phase, { ...flags, key, code: key, keyCode, which: keyCode });
    isHandled = !element.dispatchEvent(event);
  }
}

export function click(element: Element): void {
  for (const phase of ["mouseover", "mousedown", "mouseup", "click"]) {
    if (!element.isConnected) return;
    const flags = { bubbles: true, cancelable: true, composed: true };
    element.dispatchEvent(new MouseEvent(phase, flags));
  }
}

export function leave(element: Element): void {
  element.dispatchEvent(new MouseEvent("mouseout", { bubbles: true }));
  element.dispatchEvent(new MouseEvent("mouseleave"));
}

/** Resolves to what `look` finds, after any change of the page, or to nothing after `ms`. */
export function until<Found>(look: () => Found, ms: number): Promise<Found | undefined> {
  return new Promise((resolve) => {
    const check = (isLast: boolean) => {
      const found = look();
      if (!found && !isLast) return;
      observer.disconnect();
      clearTimeout(timer);
      resolve(found || undefined);
    };
    const observer = new MutationObserver(() => check(false));
    const timer = setTimeout(() => check(true), ms);
    observer.observe(document, ALL_CHANGES);
    check(false);
  });
}

export const ALL_CHANGES = {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
};

export function pause(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 2 && height > 2 && element.checkVisibility({ visibilityProperty: true });
}

export function ancestors(element: Element): Element[] {
  const parent = element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return parent ? [parent, ...ancestors(parent)] : [];
}
