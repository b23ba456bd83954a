/** The shape of a file in src/sites. Unless said otherwise, each string is a CSS selector. */

/** A field that turns each tag into a chip. Selectors are looked up inside `root`. */
export interface Widget {
  /** The nearest ancestor of the input that holds its chips. */
  root: string;
  chip: string;
  /** The part of a chip that holds the tag, and the control that takes it out. */
  label?: string;
  remove?: string;
  /** The widget's own list of completions, anywhere on the page. */
  list?: string;
  /**
   * The entries of that list, if the exact one has to be clicked because Enter would take the
   * first. `create` is the entry that adds the typed text.
   */
  option?: string;
  create?: string;
  /** Try a comma first: Enter does nothing, or the wrong thing, while the list is open. */
  prefersComma?: boolean;
  /** A control that appears after Enter and has to be clicked too. */
  confirm?: string;
}

/** How tags are written in one text: `a b, c`; `a b; c`; `"a b" c`; `#AB #c`. */
export type Syntax = "commas" | "semicolons" | "quotes" | "hashtags";

export interface Adapter {
  name: string;
  /** The host name, with its subdomains. Software that anyone can host has none. */
  host?: string;
  /** Other hosts on which the site keeps its photos; they are asked for along with the site. */
  photoHosts?: string[];
  /** Where the person types. */
  field: string;
  /** Chips, or a plain text; with neither, the field is looked at as any unknown one would be. */
  widget?: Widget;
  syntax?: Syntax;
  /** The site nests tags as `a/b`, or splits every phrase into its words. */
  spelling?: "paths" | "words";
  /** The ancestor of the field that is all about one photo, on a page with many. */
  card?: string;
  photo?: string;
  /** Where the page shows, as text, the photo's title, description and date. */
  title?: string;
  description?: string;
  taken?: string;
  /** Tags a photo, characters a tag, and characters in the whole text. */
  limits?: { most?: number; least?: number; tag?: number; text?: number };
}

export function isAt(hostname: string, host: string): boolean {
  return hostname === host || hostname.endsWith(`.${host}`);
}
