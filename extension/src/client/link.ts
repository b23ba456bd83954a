import type { NumberedAnswer, Status } from "../protocol";

/** `off`: nothing answers. `refused`: the server does not know the token. */
export type LinkState = "connecting" | "online" | "off" | "refused" | "unpaired";

export type News =
  | { kind: "link"; state: LinkState }
  | { kind: "suggestions"; body: NumberedAnswer }
  | { kind: "status"; body: Status };

/** A way to the server: the socket itself, or the extension's port to the script that holds it. */
export interface Link {
  /** Resolves to the ack, which may be a Failure, or to null if the link broke first. */
  request(event: string, body: object): Promise<unknown>;
  /** Connects again, if the link has been resting. */
  connect?(): void;
  /** Tells the link's state at once, and all news from then on. */
  listen(listener: (news: News) => void, signal: AbortSignal): void;
}

/** The listeners of a link, and its last known state. */
export class Audience {
  state: LinkState = "connecting";
  private readonly listeners = new Set<(news: News) => void>();

  listen(listener: (news: News) => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
    listener({ kind: "link", state: this.state });
  }

  protected announce(news: News): void {
    if (news.kind === "link") {
      if (news.state === this.state) return;
      this.state = news.state;
    }
    for (const listener of this.listeners) listener(news);
  }
}
