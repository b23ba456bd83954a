import type { Errand, Order, Pointed } from "../wire";
import { Engine } from "./engine";

declare global {
  /** Lives in the extension's own world, out of the page's reach. */
  var isTagaheadRunning: boolean | undefined;
}

function run(): void {
  let engine: Engine | undefined;
  let life = new AbortController();

  async function follow(): Promise<void> {
    const pointed = await chrome.runtime.sendMessage<Errand, Pointed | null>({ kind: "site" });
    if (!pointed) {
      life.abort();
      life = new AbortController();
      engine = undefined;
    } else if (engine) {
      engine.update(pointed);
    } else {
      engine = new Engine(pointed, life.signal);
    }
  }

  chrome.runtime.onMessage.addListener((order: Order, _, reply) => {
    if (order.kind === "changed") void follow();
    if (order.kind === "point") void engine?.point(order.at);
    if (order.kind === "needs" && engine?.visit?.needs) reply(engine.visit.needs);
  });
  void follow();
}

// Open tabs get the script again whenever a site is turned on.
if (!globalThis.isTagaheadRunning) {
  globalThis.isTagaheadRunning = true;
  run();
}
