/**
 * Recognises a tag when a site shows it back in its own spelling: `Golden Gate` as `#GoldenGate`.
 * The server decides what counts as one tag in everything that is stored.
 */

function outline(tag: string): string {
  const folded = tag.normalize("NFKC").toUpperCase().toLowerCase();
  const kept = folded.match(/[\p{L}\p{N}\p{M}\p{S}]|(?<=\p{L})#|(?<=\d)\.(?=\d)/gu);
  return kept?.join("") ?? folded.trim();
}

export function same(one: string, other: string): boolean {
  return outline(one) === outline(other);
}

export function has(tags: string[], tag: string): boolean {
  return without([tag], tags).length === 0;
}

export function without(tags: string[], others: string[]): string[] {
  const taken = new Set(others.map(outline));
  return tags.filter((tag) => !taken.has(outline(tag)));
}
