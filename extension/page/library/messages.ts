/** The messages of server/tagahead_server/library_messages.py, as the page sees them. */

export interface Tile {
  id: string;
  name: string;
  title: string;
  taken: string | null;
  width: number | null;
  height: number | null;
  state: string;
  image: string | null;
  tags: string[];
}

export interface Page {
  photos: Tile[];
  total: number;
  note: string;
  trust: number | null;
}

export interface Detail {
  photo: Tile;
  path: string | null;
  description: string;
  error: string;
}

export interface Outing {
  since: string;
  until: string;
  photos: number;
  untagged: number;
  place: string;
  cover: string;
}

export interface Done {
  action: string;
  photos: number;
}

export interface OwnTag {
  tag: string;
  facet: string;
  photos: number;
  in_library: number;
  blocked: boolean;
  alias_of: string | null;
}

export interface QueueState {
  analysed: number;
  waiting: number;
  failed: number;
  without_pixels: number;
  missing: number;
  failures: { id: string; name: string; error: string }[];
}

export interface Savings {
  total: number;
  days: { day: string; keystrokes: number }[];
}

export const PHOTOS_AN_ACTION = 10_000;
export const PHOTOS_A_GROUP = 200;
