import type { Tile } from "./messages";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

export function nameOf(photo: Tile): string {
  return photo.name || photo.title || "Untitled";
}

/** A photo's wall clock is shown as it stands, in whichever zone the browser is. */
function wallClock(time: string): Date {
  return new Date(time.includes("T") ? `${time}Z` : time);
}

function format(options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
}

const DAY = format({ dateStyle: "medium" });
const DAY_OF_YEAR = format({ month: "short", day: "numeric" });
const MOMENT = format({ dateStyle: "full", timeStyle: "short" });

export function day(time: string): string {
  return DAY.format(wallClock(time));
}

export function dayOfYear(time: string): string {
  return DAY_OF_YEAR.format(wallClock(time));
}

/** Midnight to the second stands for a date without a time. */
export function moment(time: string): string {
  return time.endsWith("T00:00:00") ? day(time) : MOMENT.format(wallClock(time));
}
