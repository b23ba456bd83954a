/** Tells tag fields from all others by their markup and labels. It reads no other field's value. */

import sites from "all:sites";
import type { Pointed } from "../wire";
import { type Adapter, isAt, type Syntax } from "./adapter";
import { ChipField } from "./chip-field";
import { textOf } from "./editable";
import { GuessedField } from "./guessed-field";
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
  const described = document.getElementById(input.getAttribute("aria-describedby") ?? "");
  const says = `${labelOf(input)} ${hintsOf(input)} ${described?.textContent}`;
  const guessed = guessSyntax(says, textOf(input));
  if (input.matches("input")) return new GuessedField(input, site, guessed, says);
  return new TextField(input, { ...site, syntax: guessed });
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

function guessSyntax(says: string, text: string): Syntax {
  if (/hashtag|caption|#\w/i.test(says) || /(^|\s)#\p{L}/u.test(text)) return "hashtags";
  if (/semicolon/i.test(says) || (text.includes(";") && !text.includes(","))) return "semicolons";
  return /\bspaces?\b/i.test(says) && !/comma/i.test(says) ? "quotes" : "commas";
}
