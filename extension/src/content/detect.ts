/** Tells tag fields from all others by their markup and labels. It never reads a field's value. */

import sites from "all:sites";
import type { Pointed } from "../wire";
import { type Adapter, isAt, type Syntax, type Widget } from "./adapter";
import { ChipField } from "./chip-field";
import { textOf } from "./editable";
import { ancestors } from "./gestures";
import type { SiteField } from "./site-field";
import { TextField } from "./text-field";
import { WIDGETS } from "./widgets";

export const TYPABLE = [
  "input:is(:not([type]), [type=text i], [type=search i], [type^=select]):not([readonly])",
  "textarea:not([readonly])",
  "[contenteditable]:not([contenteditable=false])",
].join(", ");

const TAG_WORDS = new RegExp(
  "(?<!\\p{L})((hash)?tags?|key ?words?|schlagw(ort|örter)|stichw(ort|örter)|mots?[ -]cl[eé]f?s?|" +
    "[eé]tiquet(te|a)s?|palabras clave|parole chiave|palavras-chave|trefwoorden|tagi|теги|метки|" +
    "ключевые слова|תגיות|وسوم)(?!\\p{L})|タグ|キーワード|标签|標籤|关键词|태그|키워드",
  "iu",
);
const OTHER_WORDS = /\b(search|filter|find|people|friends?|version|git|license|plate)\b/i;
const CHIP = ["[class*=chip i]", "[class*=token i]", "[class*=pill i]", "[class*=badge i]", ".tag"]
  .map((selector) => `${selector}:not(input, label)`)
  .join(", ");
const ITEM = "[class*=tag-item i], [class*=tagitem i], [class*=_tag i], [class$=-tag], [data-tag]";

export function detect(input: HTMLElement, pointed: Pointed): SiteField | undefined {
  if (!input.matches(TYPABLE)) return;
  const adapter = adapterFor(input);
  if (!adapter && !isTagField(input, pointed)) return;
  // What is known of the site still holds when its field has changed shape.
  const { widget, syntax, ...rest } = adapter ?? sites.find(isHere) ?? {};
  const site: Partial<Adapter> = adapter ?? rest;
  const known = [adapter?.widget, ...Object.values(WIDGETS)];
  const found = known.find((widget) => widget && input.closest(widget.root));
  if (found)
    return new ChipField(input, { ...site, widget: found }, input.closest(found.root) as Element);
  if (adapter?.syntax && !adapter.widget) return new TextField(input, site);
  const root = chipRoot(input);
  if (!root) return new TextField(input, { ...site, syntax: guessSyntax(input) });
  const option = input.matches("[role=combobox]") ? "[role=option]" : undefined;
  const guessed: Widget = { root: "", chip: `${CHIP}, ${ITEM}`, option };
  return new ChipField(input, { ...site, widget: guessed }, root);
}

export function isTagField(input: HTMLElement, pointed: Pointed): boolean {
  if (adapterFor(input) || (pointed.field && input.matches(pointed.field))) return true;
  const root = Object.values(WIDGETS)
    .map((widget) => input.closest(widget.root))
    .find(Boolean);
  if (!root) {
    const words = `${labelOf(input)} ${hintsOf(input)}`;
    const isSearch = input.matches("[type=search], [role=search] *, search *, [name=q]");
    return TAG_WORDS.test(words) && !OTHER_WORDS.test(words) && !isSearch;
  }
  // The same widgets choose albums and people, so the control that one stands for decides.
  const parts = [root, root.previousElementSibling, root.nextElementSibling].filter(
    (part) => part === root || part?.matches("input, select, textarea"),
  ) as HTMLElement[];
  if (!root.matches(".tagify")) parts.push(input);
  const label = parts.map(labelOf).join(" ").trim();
  const words = `${label} ${parts.map(hintsOf).join(" ")} ${root.matches(".tagit") ? "tags" : ""}`;
  return TAG_WORDS.test(label || words) || (!label && root.matches(".tagify"));
}

function isHere(site: Adapter): boolean {
  return Boolean(site.host && isAt(location.hostname, site.host));
}

function adapterFor(input: HTMLElement): Adapter | undefined {
  return sites.find((site) => (!site.host || isHere(site)) && input.matches(site.field));
}

function labelOf(element: HTMLElement): string {
  const ids = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
  const labels = [
    ...((element as HTMLInputElement).labels ?? []),
    ...ids.map((id) => document.getElementById(id)),
  ];
  const before = [element, element.parentElement].map((part) => part?.previousElementSibling);
  if (!labels.length) labels.push(before.find((part) => part?.matches(CAPTION)) as HTMLElement);
  // A label that wraps its control holds the control's text too.
  const own = (node: Node) => node instanceof Text || !(node as Element).matches?.(CONTROLS);
  const texts = labels.flatMap((label) => [...(label?.childNodes ?? [])].filter(own));
  return [element.ariaLabel, ...texts.map((node) => node.textContent)].join(" ").trim();
}

const CAPTION = "label:not([for], :has(input, textarea)), legend, dt, h3, h4, h5";
const CONTROLS = "textarea, select, [contenteditable], :has(input, textarea, select)";

function hintsOf(element: HTMLElement): string {
  const hints = ["name", "id", "placeholder", "data-placeholder", "title", "data-testid"];
  const text = hints.map((name) => element.getAttribute(name)).join(" ");
  return text.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ");
}

/** The element that holds the chips of an unknown widget, if the input seems to be one. */
function chipRoot(input: HTMLElement): Element | undefined {
  if (!input.matches("input")) return;
  const around = ancestors(input)
    .slice(0, 3)
    .filter((part) => part.querySelectorAll(TYPABLE).length === 1 && !part.matches("body, html"));
  const hasChips = (part: Element) =>
    [...part.querySelectorAll(`${CHIP}, ${ITEM}`)].some((chip) => !chip.contains(input));
  const says = `${labelOf(input)} ${hintsOf(input)}`;
  const asksForOne = /\benter to\b|\b(press|hit) enter|\badd (a |new )*(tag|keyword)\b/i.test(says);
  const isWidget =
    asksForOne ||
    input.matches("[role=combobox]") ||
    (!input.hasAttribute("name") && around.some((part) => /tag|chip|token/i.test(part.className)));
  return (
    (!input.hasAttribute("name") && around.find(hasChips)) || (isWidget ? around.at(-1) : undefined)
  );
}

/** Called only on a field that is known to hold tags. */
function guessSyntax(input: HTMLElement): Syntax {
  const described = document.getElementById(input.getAttribute("aria-describedby") ?? "");
  const says = `${labelOf(input)} ${hintsOf(input)} ${described?.textContent}`;
  const text = textOf(input);
  if (/hashtag|caption|#\w/i.test(says) || /(^|\s)#\p{L}/u.test(text)) return "hashtags";
  if (/semicolon/i.test(says) || (text.includes(";") && !text.includes(","))) return "semicolons";
  return /\bspaces?\b/i.test(says) && !/comma/i.test(says) ? "quotes" : "commas";
}
