/** All that the extension stores. Content scripts never read it: they ask the background. */

import sites from "all:sites";
import { Api, type Pairing } from "./client/api";
import { isAt } from "./content/adapter";
import type { Pointed } from "./wire";

export interface Site extends Pointed {
  /** Other origins from which the person lets this site's photos be read. */
  photoOrigins?: string[];
}

interface Settings {
  pairing?: Pairing;
  /** By origin. A site is on when it is here and the browser has granted it. */
  sites: Record<string, Site>;
}

export async function load(): Promise<Settings> {
  const stored = await chrome.storage.local.get<Partial<Settings>>(["pairing", "sites"]);
  return { sites: {}, ...stored };
}

/** Adds to what is known of a site; null forgets the site. */
export async function changeSite(origin: string, change: Site | null): Promise<void> {
  const { sites } = await load();
  if (change) sites[origin] = { ...sites[origin], ...change };
  else delete sites[origin];
  await chrome.storage.local.set({ sites });
}

/** Stores a pairing once the server has accepted its token. */
export async function pair(pairing: Pairing): Promise<void> {
  await new Api(pairing).user();
  await chrome.storage.local.set({ pairing });
}

/** Firefox's match patterns have no ports, so the background checks the whole origin itself. */
export function pattern(origin: string): string {
  const { protocol, hostname } = new URL(origin);
  return `${protocol}//${hostname}/*`;
}

/** The hosts, with their subdomains, on which a well-known site keeps its photos. */
export function photoHosts(origin: string): string[] {
  const { hostname } = new URL(origin);
  return sites.flatMap((site) => (site.host && isAt(hostname, site.host) && site.photoHosts) || []);
}

/** The permissions that a site needs. */
export function patterns(origin: string, site: Site = {}): string[] {
  const own = [origin, ...(site.photoOrigins ?? [])].map(pattern);
  return [...own, ...photoHosts(origin).map((host) => `https://*.${host}/*`)];
}

/** Forgets a site, and gives back the permissions that no other site needs. */
export async function turnOff(origin: string): Promise<void> {
  const { [origin]: site, ...others } = (await load()).sites;
  const needed = Object.entries(others).flatMap((entry) => patterns(...entry));
  await changeSite(origin, null);
  const origins = patterns(origin, site).filter((one) => !needed.includes(one));
  if (origins.length) await chrome.permissions.remove({ origins });
}
