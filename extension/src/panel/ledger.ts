import { messageOf } from "../dom";
import { has, without } from "../tags";
import type { Field } from "./field";
import type { Notice } from "./panel";
import type { Suggester } from "./suggester";

/** Keeps a field and the server in step, and remembers what tagahead added so it can be undone. */
export class Ledger {
  tags: string[];
  isBusy = false;
  private batches: { tag: string; shown: string }[][] = [];
  private work: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly field: Field,
    private readonly suggester: Suggester,
    /** False once the field has passed to another photo. */
    private readonly isCurrent: () => boolean,
  ) {
    this.tags = field.tags();
  }

  get canUndo(): boolean {
    return this.batches.length > 0;
  }

  /** Takes in what has changed in the field, and says whether anything has. */
  sync(byHand: boolean, typed = ""): boolean {
    const now = this.field.tags();
    const [added, removed] = [without(now, this.tags), without(this.tags, now)];
    if (!added.length && !removed.length) {
      this.tags = now;
      return false;
    }
    if (!this.isCurrent()) return false;
    this.tags = now;
    for (const shown of removed) {
      const ours = this.batches.flat().find((entry) => has([entry.shown], shown));
      if (byHand) this.suggester.tell("remove", ours?.tag ?? shown);
    }
    if (byHand) for (const tag of added) this.suggester.tell("accept", tag, typed);
    this.batches = this.batches
      .map((batch) => batch.filter(({ shown }) => !has(removed, shown)))
      .filter((batch) => batch.length);
    return true;
  }

  /** Adds tags in order, as one step for undo. Resolves to a notice about any that were left out. */
  add(tags: string[], completes: boolean): Promise<Notice | undefined> {
    return this.inTurn(async () => {
      const batch: { tag: string; shown: string }[] = [];
      const failed: string[] = [];
      let cause = "";
      let failures = 0;
      for (const tag of without(tags, this.field.tags())) {
        if (!this.isCurrent()) break;
        // A field that refuses two tags running would take its time over refusing the rest.
        if (failures >= 2) {
          failed.push(tag);
          continue;
        }
        try {
          const { most = Infinity } = this.field;
          if (this.field.tags().length >= most) throw new Error(`This site takes ${most} tags.`);
          const prefix = completes && !batch.length ? this.field.typed() : "";
          batch.push({ tag, shown: await this.field.add(tag, Boolean(prefix)) });
          this.suggester.tell("accept", tag, prefix);
          failures = 0;
        } catch (error) {
          failed.push(tag);
          cause ||= messageOf(error);
          failures++;
        }
      }
      if (batch.length) this.batches.push(batch);
      if (!failed.length) return;
      const what = failed.length === 1 ? `“${failed[0]}”` : `${failed.length} tags`;
      const run = () => copy(failed.join(", "));
      const text = `Couldn't add ${what}. ${cause}`;
      return { text, isProblem: true, action: { label: "Copy", run } };
    });
  }

  undo(): Promise<Notice | undefined> {
    return this.inTurn(async () => {
      const kept: string[] = [];
      for (const { tag, shown } of this.batches.pop()?.toReversed() ?? []) {
        if (!this.isCurrent()) break;
        await this.field.remove(shown);
        if (has(this.field.tags(), shown)) kept.push(shown);
        else this.suggester.tell("remove", tag);
      }
      if (!kept.length) return;
      return { text: `Couldn't take out ${kept.join(", ")}. Remove by hand.`, isProblem: true };
    });
  }

  private inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.work.then(async () => {
      this.isBusy = true;
      try {
        return await step();
      } finally {
        this.isBusy = false;
        this.sync(false);
      }
    });
    this.work = result.catch(() => undefined);
    return result;
  }
}

/** `navigator.clipboard` is missing on plain HTTP, where many self-hosted galleries live. */
export function copy(text: string): void {
  const write = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("copy", write, { capture: true });
  document.execCommand("copy");
  window.removeEventListener("copy", write, { capture: true });
}
