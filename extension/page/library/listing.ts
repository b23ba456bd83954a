import type { Api } from "../../src/client/api";
import { type Page, PHOTOS_AN_ACTION, type Tile } from "./messages";

const PAGE = 120;

/** The photos that one query gives, fetched a page at a time as they are needed. */
export class Listing {
  total = 0;
  private readonly pages = new Map<number, Promise<Page>>();
  private readonly tiles = new Map<number, Tile>();

  constructor(
    private readonly api: Api,
    private readonly query: URLSearchParams,
    private readonly signal: AbortSignal,
  ) {}

  /** The photo at a place, if its page has arrived. */
  at(place: number): Tile | undefined {
    return this.tiles.get(place);
  }

  loaded(): Tile[] {
    return [...this.tiles.values()];
  }

  /** Resolves to the page that holds a place. */
  load(place: number): Promise<Page> {
    const offset = place - (place % PAGE);
    const page = this.pages.get(offset) ?? this.fetch(offset);
    this.pages.set(offset, page);
    return page;
  }

  ids(first = 0, count = PHOTOS_AN_ACTION): Promise<string[]> {
    return this.get("ids", first, Math.min(count, PHOTOS_AN_ACTION));
  }

  private async fetch(offset: number): Promise<Page> {
    try {
      const page = await this.get<Page>("photos", offset, PAGE);
      this.total = page.total;
      for (const [at, tile] of page.photos.entries()) this.tiles.set(offset + at, tile);
      return page;
    } catch (error) {
      this.pages.delete(offset);
      throw error;
    }
  }

  private get<Body>(what: string, offset: number, limit: number): Promise<Body> {
    const path = `/library/${what}?${this.query}&offset=${offset}&limit=${limit}`;
    return this.api.json<Body>(path, { signal: this.signal });
  }
}
