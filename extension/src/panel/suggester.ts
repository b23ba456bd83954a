import type { LinkState } from "../client/link";
import type { Answer, Question, Related, Status, Verdict } from "../protocol";

export interface Listener {
  /** A better answer to the newest question, which nobody asked for. */
  answer(answer: Answer): void;
  status(status: Status): void;
  /** `online` prompts the first question, and a new one after each reconnect. */
  link(state: LinkState): void;
  problem(message: string): void;
}

/** Where the panel's suggestions come from, and where the person's choices go. */
export interface Suggester {
  start(listener: Listener, signal: AbortSignal): void;
  /** Resolves to nothing if a newer question has been asked, or nobody answers. */
  suggest(question: Question): Promise<Answer | undefined>;
  /** `prefix` is what had been typed when the tag was accepted. */
  tell(verdict: Verdict, tag: string, prefix?: string): void;
  related(tag: string): Promise<Related | undefined>;
}
