/** How a site wants a tag written, and how to read tags out of a text. */

import type { Adapter, Syntax } from "./adapter";

export interface Token {
  tag: string;
  start: number;
  end: number;
}

interface Rules {
  token: RegExp;
  separator: string;
  write(tag: string): string;
  read(token: string): string;
}

const tidy = (text: string) => text.replace(/\s+/g, " ").trim();
const listed = (separator: string): Rules => ({
  token: /[^,;\s](?:[^,;\n]*[^,;\n])?/g,
  separator,
  write: (tag) => tidy(tag.replace(/[,;]/g, " ")),
  read: tidy,
});

export const SYNTAXES: Record<Syntax, Rules> = {
  commas: listed(", "),
  semicolons: listed("; "),
  quotes: {
    token: /"[^"]*"?|[^\s",]+/g,
    separator: " ",
    write: (tag) => tidy(tag.replaceAll('"', "")).replace(/^.*[\s,].*$/, '"$&"'),
    read: (token) => tidy(token.replaceAll('"', "")),
  },
  hashtags: {
    token: /(?<![\p{L}\p{N}/&])#[\p{L}\p{M}\p{N}_·]*/gu,
    separator: " ",
    write(tag) {
      if (!/\p{L}/u.test(tag)) throw new Error("A hashtag needs a letter.");
      if (/\p{S}|\p{L}#/u.test(tag)) throw new Error("A hashtag can't hold symbols.");
      const words = tag.replace(/['’.]/g, "").match(/[\p{L}\p{M}\p{N}_·]+/gu) ?? [];
      const capital = (word: string) => word.replace(/^./u, (first) => first.toUpperCase());
      return `#${(words.length > 1 ? words.map(capital) : words).join("")}`;
    },
    read: (token) => token.slice(1),
  },
};

export function tokens(text: string, syntax: Syntax): Token[] {
  const { token, read } = SYNTAXES[syntax];
  return [...text.matchAll(token)].map(({ 0: found, index }) => ({
    tag: read(found),
    start: index,
    end: index + found.length,
  }));
}

/**
 * The text to enter for a tag. Where `a/b` nests, a slash that the person typed is a path, and
 * one inside a suggestion such as `AC/DC` is not.
 */
export function spell(tag: string, site: Partial<Adapter>, isAsTyped: boolean): string {
  const most = site.limits?.tag ?? Infinity;
  if ([...tag].length > most) throw new Error(`A tag here has at most ${most} characters.`);
  if (site.spelling === "paths" && !isAsTyped) return tag.replaceAll("/", "-").replaceAll("|", "/");
  if (site.spelling === "words") return tidy(tag.replace(/[,;]/g, " ")).replaceAll(" ", "-");
  return site.syntax ? SYNTAXES[site.syntax].write(tag) : tag;
}
