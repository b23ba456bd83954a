import type { Listener, Suggester } from "../panel/suggester";
import type { About, Failure, NumberedAnswer, Question, Related, Verdict } from "../protocol";
import type { Link, News } from "./link";

/**
 * One photo's session. It holds all that is needed to resume after the link breaks, and keeps the
 * person's choices until the server has stored them.
 */
export class Conversation implements Suggester {
  /** Called if the server refuses the photo's id, as another server would, so it can be sent anew. */
  onPhotoLost?: () => void;
  private listener?: Listener;
  private isOpen = false;
  private hasEnded = false;
  private seq = 0;
  private newest?: NumberedAnswer;
  /** Pushes that overtake the ack of `open`, which names the session. */
  private early?: News[];
  private readonly outbox: { verdict: Verdict; tag: string; prefix?: string }[] = [];
  private isSending = false;
  private readonly finished = new AbortController();

  constructor(
    private readonly link: Link,
    private readonly about: About = {},
    public session?: string,
  ) {}

  start(listener: Listener, signal: AbortSignal): void {
    this.listener = listener;
    this.link.listen((news) => this.hear(news), this.finished.signal);
    signal.addEventListener("abort", () => {
      this.hasEnded = true;
      this.listener = undefined;
      void this.send();
    });
  }

  update(about: About): void {
    Object.assign(this.about, about);
    if (this.isOpen) void this.request("update", { ...about, session: this.session });
  }

  async suggest(question: Question): Promise<NumberedAnswer | undefined> {
    const seq = ++this.seq;
    this.about.tags = question.tags;
    if (!this.isOpen) return;
    const body = { ...question, seq, session: this.session };
    const answer = await this.request<NumberedAnswer>("suggest", body);
    if (!answer || seq !== this.seq) return;
    this.keep(answer);
    return this.newest;
  }

  tell(verdict: Verdict, tag: string, prefix?: string): void {
    this.outbox.push({ verdict, tag, prefix });
    this.link.connect?.();
    void this.send();
  }

  related(tag: string): Promise<Related | undefined> {
    return this.request("related", { tag });
  }

  private hear(news: News): void {
    if (news.kind === "link") {
      this.isOpen = false;
      if (news.state === "online") void this.open();
      else this.listener?.link(news.state);
    } else if (this.early) {
      this.early.push(news);
    } else if (news.body.session !== this.session) {
      return;
    } else if (news.kind === "status") {
      this.listener?.status(news.body);
    } else if (this.keep(news.body)) {
      this.listener?.answer(news.body);
    }
  }

  /** Keeps an answer if it is to the newest question, and newer than the one held. */
  private keep(answer: NumberedAnswer): boolean {
    const held = this.newest;
    if (answer.seq !== this.seq) return false;
    if (held?.seq === answer.seq && held.revision >= answer.revision) return false;
    this.newest = answer;
    return true;
  }

  private async open(): Promise<void> {
    const early: News[] = [];
    this.early = early;
    const { photo } = this.about;
    const body = { ...this.about, session: this.session };
    const ack = (await this.link.request("open", body)) as { session?: string } | null;
    if (this.early !== early) return;
    this.early = undefined;
    if (ack && !ack.session && photo && this.onPhotoLost) {
      this.about.photo = undefined;
      this.onPhotoLost();
      return this.open();
    }
    if (!ack || !this.check(ack)) return;
    this.session = ack.session;
    this.isOpen = true;
    if (photo !== this.about.photo) this.update({ photo: this.about.photo });
    void this.send();
    this.listener?.link("online");
    for (const news of early) this.hear(news);
  }

  /** Sends choices one at a time, so that an undo never overtakes what it undoes. */
  private async send(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    while (this.isOpen && this.outbox[0]) {
      const { verdict, ...body } = this.outbox[0];
      const ack = await this.link.request(verdict, { ...body, session: this.session });
      if (ack === null) break;
      this.check(ack);
      this.outbox.shift();
    }
    this.isSending = false;
    if (this.hasEnded && !this.outbox.length && !this.early) {
      this.finished.abort();
      if (this.isOpen) void this.link.request("close", { session: this.session });
      this.isOpen = false;
    }
  }

  private async request<Ack>(event: string, body: object): Promise<Ack | undefined> {
    const ack = await this.link.request(event, body);
    return ack !== null && this.check(ack) ? (ack as Ack) : undefined;
  }

  private check(ack: unknown): boolean {
    const { error } = ack as Partial<Failure>;
    if (error) this.listener?.problem(error.message);
    return !error;
  }
}
