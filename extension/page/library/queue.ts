import { h } from "../../src/dom";
import type { App } from "../app";
import type { QueueState } from "./messages";
import { counted } from "./wording";

const BUSY_MS = 1500;
const IDLE_MS = 5000;

/** Calls back with the queue's state at once, and whenever it has changed. */
export function watchQueue(app: App, signal: AbortSignal, tell: (state: QueueState) => void): void {
  let last = "";
  const look = async () => {
    let isBusy = false;
    if (!document.hidden || !last) {
      // The bar at the top says so when the server is away.
      const state = await app.api.json<QueueState>("/library/queue", { signal }).catch(() => null);
      isBusy = Boolean(state?.waiting);
      if (state && JSON.stringify(state) !== last) {
        last = JSON.stringify(state);
        tell(state);
      }
    }
    if (!signal.aborted) setTimeout(look, isBusy ? BUSY_MS : IDLE_MS);
  };
  void look();
}

export function queueProgress({ analysed, waiting }: QueueState): HTMLElement {
  const progress = h("progress", { value: analysed, max: analysed + waiting });
  const text = `Analysing: ${counted(waiting, "photo")} to go`;
  return h("label", { class: "queue-progress muted" }, progress, text);
}
