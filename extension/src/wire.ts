/** What the extension's own scripts say to each other. */

import type { News } from "./client/link";

/** Selectors that the person has pointed out on a site. */
export interface Pointed {
  field?: string;
  photo?: string;
}

/** From a content script to the background. Bytes travel as base64, since messages are JSON. */
export type Errand =
  | { kind: "site" }
  | { kind: "remember"; pointed: Pointed }
  | { kind: "upload"; base64: string }
  | { kind: "fetch"; url: string };

export interface Uploaded {
  id?: string;
  problem?: string;
  /** The photo lies on this origin, which the person has not allowed for this site. */
  needs?: string;
}

/** From the popup to a content script. */
export type Order = { kind: "point"; at: keyof Pointed } | { kind: "needs" } | { kind: "changed" };

/** Over the port: a socket request, and its ack or some news. */
export interface Request {
  id: number;
  event: string;
  body: { session?: string };
}
export type Reply = News | { kind: "ack"; id: number; ack: unknown };
