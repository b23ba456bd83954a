/** Finds the photo that a tag field is about. No photo is better than a neighbour's. */

import type { Pointed } from "../wire";
import { isTagField, TYPABLE } from "./detect";
import { ancestors, isShown } from "./gestures";
import type { SiteField } from "./site-field";

export const PICTURE = "img, canvas, [style*=background-image], [style*='url(']";
const DECORATION = /avatar|buddyicon|logo|emoji|\bicon|sprite|spinner|banner|captcha|map-?tile/i;
const CHOSEN = "[aria-selected=true], [aria-checked=true], .selected, .active";
/** Square pixels. On a page with one tag field, a smaller picture beside it is no more than a hint. */
const [LEAST_AREA, SURE_AREA] = [40 * 40, 120 * 90];
/** The largest picture is the photo only if the next is at most this share of it. */
const RUNNER_UP = 0.6;

/** The address of a picture; a canvas has none. */
export function addressOf(picture: Element): string {
  if (picture instanceof HTMLImageElement) return picture.src || picture.currentSrc;
  return /url\("(.*?)"\)/.exec(getComputedStyle(picture).backgroundImage)?.[1] ?? "";
}

/** Finds the widest part of the page that holds this tag field and no other. */
export function cardOf(field: SiteField, pointed: Pointed): Element {
  const own = field.site.card && field.input.closest(field.site.card);
  if (own) return own;
  const others = [...document.querySelectorAll<HTMLElement>(TYPABLE)].filter(
    (other) => !field.box.contains(other) && other.checkVisibility() && isTagField(other, pointed),
  );
  const around = ancestors(field.input).filter((part) => part !== document.documentElement);
  const alone = around.findLast((part) => !others.some((other) => part.contains(other)));
  if (alone && pictures(alone, PICTURE).length) return alone;
  // Two fields may share one photo, as keywords and labels do.
  const shared = around.find((part) => pictures(part, PICTURE).length);
  const isCopy = (other: Element) => shared?.contains(other) && isTwin(other, field.input);
  return shared && !others.some(isCopy) ? shared : (alone ?? field.box);
}

function isTwin(one: Element, other: Element): boolean {
  const shape = (input: Element) =>
    `${input.localName}${input.className}${input.getAttribute("name")}`.replace(/\d+/g, "");
  return shape(one) === shape(other);
}

export function photoOf(field: SiteField, card: Element, pointed: Pointed): Element | undefined {
  const around = ancestors(field.input);
  /** Those that share the nearest ancestor with one that `counts`. */
  const nearest = (found: Element[], counts = found) => {
    const part = around.find((part) => counts.some((picture) => part.contains(picture)));
    return found.filter((picture) => part?.contains(picture) ?? true);
  };
  for (const selector of [pointed.photo, field.site.photo]) {
    const found = selector ? nearest(pictures(card, selector)) : [];
    // Several previews beside one caption belong to one post, whose first photo leads.
    const first = field.site.syntax === "hashtags" ? found[0] : undefined;
    if (found.length) return clearest(found) ?? first;
  }
  const found = pictures(card, PICTURE).filter((picture) => {
    const names = `${picture.className} ${picture.id} ${picture.parentElement?.className}`;
    return !DECORATION.test(names) && !picture.closest("nav, [role=banner], body > header");
  });
  const large = found.filter((picture) => areaOf(picture) >= SURE_AREA);
  return clearest(nearest(found, large));
}

export function pictures(part: Element, selector: string): Element[] {
  return [...part.querySelectorAll(selector)].filter(
    (picture) =>
      areaOf(picture) >= LEAST_AREA &&
      isShown(picture) &&
      (picture.matches("canvas") ||
        /^(?!data:image\/svg)(?!.*\.svg(\?|$))./.test(addressOf(picture).slice(0, 500))),
  );
}

function areaOf(picture: Element): number {
  const { width, height } = picture.getBoundingClientRect();
  return width * height;
}

/** The picture that stands out by its size, or by being the only one selected. */
function clearest(found: Element[]): Element | undefined {
  const [first, ...rest] = found.toSorted((one, other) => areaOf(other) - areaOf(one));
  if (!first) return;
  const rivals = rest.filter(
    (other) =>
      areaOf(other) > RUNNER_UP * areaOf(first) &&
      (!addressOf(other) || addressOf(other) !== addressOf(first)),
  );
  if (!rivals.length) return first;
  const chosen = [first, ...rivals].filter((picture) => picture.closest(CHOSEN));
  return chosen.length === 1 ? chosen[0] : undefined;
}
