import type { News } from "../client/link";
import { SocketLink } from "../client/socket";
import { VERDICTS } from "../protocol";
import { load } from "../settings";
import type { Reply, Request } from "../wire";
import { siteOf } from "./scripts";

type Port = chrome.runtime.Port;

const EVENTS = ["open", "update", "suggest", "related", "close", ...VERDICTS];

/**
 * Holds the one socket, and with it the token, for all tabs. It keeps nothing that matters: when
 * the browser stops this script, each tab connects again and resumes its own session.
 */
export class Relay {
  private readonly ports = new Set<Port>();
  private readonly owners = new Map<string, Port>();
  /** Pushes for sessions whose `open` has not been acked yet. */
  private unclaimed: News[] = [];
  private opening = 0;
  private link?: SocketLink;

  async join(port: Port): Promise<void> {
    let isGone = false;
    port.onDisconnect.addListener(() => {
      isGone = true;
      this.leave(port);
    });
    port.onMessage.addListener((request: Request) => this.forward(port, request));
    const [site, { pairing }] = await Promise.all([siteOf(port.sender), load()]);
    if (isGone || !site) return;
    this.ports.add(port);
    if (pairing && !this.link) {
      this.link = new SocketLink(pairing);
      this.link.listen((news) => this.spread(news), new AbortController().signal);
    }
    this.post(port, { kind: "link", state: this.link?.state ?? "unpaired" });
  }

  /** The pairing has changed. Each tab connects again by itself. */
  restart(): void {
    for (const port of this.ports) {
      port.disconnect();
      this.leave(port);
    }
  }

  private leave(port: Port): void {
    this.ports.delete(port);
    for (const [session, owner] of this.owners) {
      if (owner !== port) continue;
      this.owners.delete(session);
      void this.link?.request("close", { session });
    }
    if (this.ports.size) return;
    this.link?.close();
    this.link = undefined;
  }

  private async forward(port: Port, { id, event, body }: Request): Promise<void> {
    if (!this.link || !this.ports.has(port) || !EVENTS.includes(event)) {
      return this.post(port, { kind: "ack", id, ack: null });
    }
    if (event === "open") this.opening++;
    if (event === "close") this.owners.delete(body.session ?? "");
    const ack = await this.link.request(event, body);
    this.post(port, { kind: "ack", id, ack });
    if (event !== "open") return;
    this.opening--;
    const session = (ack as Request["body"] | null)?.session;
    if (session) this.owners.set(session, port);
    for (const news of this.unclaimed.splice(0)) this.spread(news);
  }

  private spread(news: News): void {
    if (news.kind === "link") {
      for (const port of this.ports) this.post(port, news);
      return;
    }
    const owner = this.owners.get(news.body.session);
    if (owner) this.post(owner, news);
    else if (this.opening) this.unclaimed.push(news);
  }

  private post(port: Port, reply: Reply): void {
    if (this.ports.has(port)) port.postMessage(reply);
  }
}
