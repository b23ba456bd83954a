import { Audience, type Link } from "../client/link";
import type { Reply, Request } from "../wire";

/** The link of a content script. A public page can't reach the server, and must not see the token. */
export class PortLink extends Audience implements Link {
  private port?: chrome.runtime.Port;
  private readonly acks = new Map<number, (ack: unknown) => void>();
  private requests = 0;

  connect(): void {
    // There is no id in a script that an update of the extension has left behind.
    if (this.port || !chrome.runtime?.id) return;
    this.port = chrome.runtime.connect();
    let hasAnswered = false;
    this.port.onMessage.addListener((reply: Reply) => {
      hasAnswered = true;
      if (reply.kind !== "ack") return this.announce(reply);
      this.acks.get(reply.id)?.(reply.ack);
      this.acks.delete(reply.id);
    });
    this.port.onDisconnect.addListener(() => {
      void chrome.runtime?.lastError;
      this.disconnect();
      // The browser has put the background to sleep; connecting wakes it.
      if (hasAnswered) this.connect();
    });
  }

  disconnect(): void {
    this.port?.disconnect();
    this.port = undefined;
    this.announce({ kind: "link", state: "connecting" });
    for (const resolve of this.acks.values()) resolve(null);
    this.acks.clear();
  }

  request(event: string, body: object): Promise<unknown> {
    return new Promise((resolve) => {
      if (!this.port) return resolve(null);
      const request: Request = { id: ++this.requests, event, body };
      this.acks.set(request.id, resolve);
      this.port.postMessage(request);
    });
  }
}
