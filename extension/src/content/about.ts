/** What the page shows of a photo as text. Sites strip EXIF, but often print its date and place. */

import type { About } from "../protocol";
import type { Adapter } from "./adapter";

const CHARACTERS = 2000;
const TAKEN = /\b(taken|captured|shot on|photographed)\b/i;
const NUMBER = String.raw`(-?\d{1,3}\.\d+)`;
/** Links to Flickr's map, OpenStreetMap, Google Maps, and `geo:` addresses. */
const POSITIONS = [
  `[?&](?:f|m)?lat=${NUMBER}.*?&(?:f|m)?l(?:on|ng)=${NUMBER}`,
  String.raw`#(?:map=)?[\d.]+/${NUMBER}/${NUMBER}`,
  `(?:^geo:|/@|[?&](?:q|ll|query)=)${NUMBER}(?:,|%2C)${NUMBER}`,
].map((source) => new RegExp(source, "i"));

export function about(card: Element, photo: Element | undefined, site: Partial<Adapter>): About {
  const text = (selector?: string) => {
    const part = selector ? card.querySelector(selector) : null;
    // Other fields are never read, even where an adapter's selector has come to match one.
    const isField = part?.matches("textarea, [contenteditable], :has(textarea, [contenteditable])");
    return (!isField && part?.textContent?.trim().slice(0, CHARACTERS)) || undefined;
  };
  const caption = card.querySelectorAll("figcaption").length === 1 ? "figcaption" : undefined;
  const alt = photo?.getAttribute("alt")?.slice(0, CHARACTERS);
  const isLabel = !alt || /^(thumbnail|preview|image|photo|picture)$|\.\w{3,4}$/i.test(alt);
  return {
    title: text(site.title) ?? (isLabel ? undefined : alt),
    description: text(site.description ?? caption),
    taken: wallClock(text(site.taken) ?? dateIn(card) ?? ""),
    ...position(card),
  };
}

/** A date counts only if the page says that the photo was taken then, rather than uploaded. */
function dateIn(card: Element): string | undefined {
  const dates = [...card.querySelectorAll("time, [itemprop=dateCreated], [class*=taken i]")].filter(
    (date) =>
      date.matches("[itemprop=dateCreated], [class*=taken i]:not(:has(time))") ||
      TAKEN.test(date.previousSibling?.textContent?.slice(-40) ?? "") ||
      TAKEN.test(
        date.parentElement?.previousElementSibling?.matches("dt, th")
          ? String(date.parentElement.previousElementSibling.textContent)
          : "",
      ),
  );
  const [date] = dates;
  if (dates.length !== 1 || !date || date.matches("input, textarea")) return;
  return date.getAttribute("datetime") ?? date.getAttribute("content") ?? date.textContent;
}

/** The clock on the photographer's wall, whatever zone follows it; a date alone stays a date. */
function wallClock(text: string): string | undefined {
  const two = (value: number | string) => String(value).padStart(2, "0");
  const iso = /(\d{4})[-:](\d\d)[-:](\d\d)/.exec(text);
  const words = /[a-z]{3,9}\.? \d{1,2},? \d{4}|\d{1,2} [a-z]{3,9}\.?,? \d{4}/i.exec(text);
  const day = iso ? new Date(`${iso.slice(1).join("-")}T12:00`) : new Date(words?.[0] ?? "");
  if (Number.isNaN(day.getTime())) return;
  const date = `${day.getFullYear()}-${two(day.getMonth() + 1)}-${two(day.getDate())}`;
  const rest = text.replace((iso ?? words)?.[0] ?? "", "");
  const [, hour, minute, half] = /(\d\d?):(\d\d)(?::\d\d)?\s*([ap]m)?/i.exec(rest) ?? [];
  if (!hour || Number(hour) > 23) return date;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return `${date}T${two(hours)}:${minute}:00`;
}

function position(card: Element): Pick<About, "lat" | "lon"> {
  const links = card.querySelectorAll<HTMLAnchorElement>("a[href*=map], a[href^='geo:']");
  const found = [...links]
    .filter((link) => !link.closest("footer, nav"))
    .flatMap(
      (link) =>
        POSITIONS.map((pattern) => pattern.exec(link.href))
          .find(Boolean)
          ?.slice(1)
          .join() ?? [],
    );
  const [lat = NaN, lon = NaN] = found[0]?.split(",").map(Number) ?? [];
  const isOne = found.every((other) => Math.abs(Number.parseFloat(other) - lat) < 0.1);
  return isOne && Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : {};
}
