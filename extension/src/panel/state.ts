import type { LinkState } from "../client/link";
import { h } from "../dom";
import type { Status } from "../protocol";

/** What stands in place of the list while there is no server to ask. */
export function linkHelp(state: LinkState): (Node | string)[] {
  const title = (text: string) => h("strong", {}, text);
  const serve = h("code", {}, "tagahead serve");
  switch (state) {
    case "off":
      return [title("The server is off"), "Start it, and the panel reconnects:", serve];
    case "unpaired":
      return [
        title("Not paired yet"),
        "Start the server, open the address that it prints, and click tagahead's toolbar button.",
        serve,
      ];
    case "refused":
      return [
        title("The server doesn't know this token"),
        "Open the server's page and pair again with tagahead's toolbar button.",
      ];
    default:
      return [];
  }
}

/** The line at the top of the panel: what is under way, then what is known. */
export function headline(link: LinkState, status?: Status): { text: string; isBusy: boolean } {
  if (link === "connecting") return { text: "Connecting…", isBusy: true };
  if (link !== "online" || !status) return { text: "tagahead", isBusy: false };
  const percent = Math.floor((status.progress ?? 0) * 100);
  const work = {
    analysing: "Analysing the photo…",
    downloading: `Downloading the model, ${percent}%`,
  }[status.state as string];
  const text = [work, ...status.notes].filter(Boolean).join(" · ");
  return { text: text || "tagahead", isBusy: Boolean(work) };
}
