import { isAt } from "../content/adapter";
import { pattern, photoHosts, type Site } from "../settings";
import type { Uploaded } from "../wire";

const FETCH_MS = 60_000;

/**
 * Reads a photo that the page itself may show but not read. The page chooses the address, so it
 * must lie where this site is known, or allowed by the person, to keep photos. The request carries
 * no cookies and follows no redirect, and the bytes go to the paired server alone.
 */
export async function fetchPhoto(url: URL, origin: string, site: Site): Promise<Blob | Uploaded> {
  if (!/^https?:$/.test(url.protocol) || url.origin === origin) {
    throw new Error("The photo could not be read.");
  }
  const isKnown = url.protocol === "https:" && photoHosts(origin).some((h) => isAt(url.host, h));
  const isAllowed = isKnown || site.photoOrigins?.includes(url.origin);
  if (!isAllowed || !(await chrome.permissions.contains({ origins: [pattern(url.origin)] }))) {
    return { needs: url.origin };
  }
  const response = await fetch(url, {
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(FETCH_MS),
  }).catch(() => undefined);
  if (!response?.ok) throw new Error(`The photo could not be read from ${url.host}.`);
  return response.blob();
}
