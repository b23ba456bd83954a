import type { LinkState } from "../client/link";
import type { Answer, Status } from "../protocol";
import { without } from "../tags";
import type { Field } from "./field";
import { routeKeys } from "./keys";
import { Ledger } from "./ledger";
import type { Row } from "./list";
import { type Actions, type Notice, Panel } from "./panel";
import { gather, review } from "./review";
import type { Suggester } from "./suggester";

const ROWS = 20;
/** How deep to look for the rows of one facet. */
const ROWS_TO_SIFT = 300;
/** What to fill up to where the site sets no limit. */
const FULL = 25;

interface Options {
  signal: AbortSignal;
  /** Hides the panel; without it, the panel has no close button. */
  close?: () => void;
  /** False once the field has passed to another photo. */
  isCurrent?: () => boolean;
}

/** Joins one field, one source of suggestions and one panel. */
export class Tagger {
  readonly panel: Panel;
  private readonly ledger: Ledger;
  private link: LinkState = "connecting";
  private status?: Status;
  private answer?: Answer;
  private prefix = "";
  private group = "";
  private relating?: string;
  /** An answer that was already on its way may still hold these. */
  private readonly rejected = new Set<string>();
  private notice?: Notice;
  private photoNotice?: Notice;

  constructor(
    private readonly field: Field,
    private readonly suggester: Suggester,
    { signal, close, isCurrent = () => true }: Options,
  ) {
    this.ledger = new Ledger(field, suggester, () => !signal.aborted && isCurrent());
    const offered = () => this.panel.list.offered.map((row) => row.tag);
    const actions: Actions = {
      pick: (row) => this.add([row.tag], true),
      addTop: () => this.add(offered().slice(0, 5), true),
      repeat: () => this.add(this.status?.last_tags ?? [], false),
      addOwn: () => this.add(this.status?.own_tags ?? [], false),
      fill: () => this.fill(),
      undo: () => this.settle(this.ledger.undo()),
      dismiss: (row) => this.reject("dismiss", row),
      block: (row) => this.reject("block", row),
      relate: (row) => this.relate(row.tag),
      back: () => (this.relating === undefined ? this.panel.list.leave() : this.restart()),
      filter: (group) => {
        this.group = group === this.group ? "" : group;
        this.restart();
      },
      close,
    };
    this.panel = new Panel(actions);
    routeKeys(field, this.panel, actions, signal);
    field.watch((byHand) => this.follow(byHand), signal);
    suggester.start(
      {
        answer: (answer) => this.list(answer, false),
        status: (status) => {
          this.status = status;
          this.draw();
        },
        link: (state) => {
          this.link = state;
          if (state === "online") void this.ask(false);
          else if (state !== "connecting") this.clear();
          this.draw();
        },
        problem: (text) => this.say({ text, isProblem: true }),
      },
      signal,
    );
    this.draw();
  }

  get isBusy(): boolean {
    return this.ledger.isBusy;
  }

  /** Says why the photo's pixels are not in use, until called with nothing. */
  explainPhoto(notice?: Notice): void {
    this.photoNotice = notice;
    this.draw();
  }

  private follow(byHand: boolean): void {
    if (this.ledger.isBusy) return;
    const hasChanged = this.ledger.sync(byHand, this.prefix);
    if (!hasChanged && this.field.typed() === this.prefix) return this.draw();
    if (byHand) this.notice = undefined;
    if (this.field.typed()) this.group = "";
    // Tags that the site changes by itself must not move the highlight.
    if (byHand || this.field.typed() !== this.prefix) this.restart();
    else void this.ask(false);
  }

  private restart(): void {
    this.relating = undefined;
    this.panel.cover();
    this.panel.list.reset();
    void this.ask(true);
  }

  private clear(): void {
    this.panel.list.reset();
    this.panel.list.show([], true);
  }

  private async ask(asked: boolean): Promise<void> {
    this.prefix = this.field.typed();
    const limit = this.group ? ROWS_TO_SIFT : ROWS;
    const answer = await this.suggester.suggest({
      tags: this.ledger.tags,
      prefix: this.prefix,
      limit,
    });
    if (answer) this.list(answer, asked);
    else this.draw();
  }

  private list(answer: Answer, asked: boolean): void {
    this.answer = answer;
    if (this.relating !== undefined) return;
    const rows: Row[] = answer.suggestions
      .filter(({ facet }) => !this.group || facet === this.group)
      .filter(({ tag }) => this.prefix || !this.rejected.has(tag))
      .slice(0, ROWS);
    const typed = without([this.prefix], this.ledger.tags)[0];
    if (typed && !rows.some(({ tag }) => tag === typed)) {
      rows.push({ tag: typed, facet: "", reasons: ["add as typed"], asTyped: true });
    }
    this.panel.list.show(rows, asked);
    this.draw();
  }

  private add(tags: string[], completes: boolean): Promise<void> {
    return this.settle(this.ledger.add(tags, completes), `Added ${tags.join(", ")}`);
  }

  private async settle(work: Promise<Notice | undefined>, success = "Undone"): Promise<void> {
    this.notice = await work;
    this.draw();
    if (!this.notice) this.panel.announce(success);
    if (this.notice || this.prefix || this.relating !== undefined) this.restart();
    else await this.ask(true);
  }

  private async fill(): Promise<void> {
    const { tags } = this.ledger;
    const room = Math.max((this.field.most ?? FULL) - tags.length, this.field.most ? 0 : 5);
    const found = await gather(this.suggester, tags, room);
    void this.ask(false);
    if (!found.length) return this.say({ text: "There is nothing more to suggest." });
    const hadFocus = this.panel.element.matches(":focus-within");
    const view = review(found, room, (chosen) => {
      this.field.input.focus();
      this.panel.cover();
      if (chosen.length) void this.add(chosen, false);
    });
    this.panel.list.leave();
    this.panel.cover(view);
    if (hadFocus) view.querySelector("button")?.focus();
  }

  private reject(verdict: "dismiss" | "block", row: Row): void {
    if (row.asTyped) return;
    this.suggester.tell(verdict, row.tag);
    this.rejected.add(row.tag);
    this.panel.list.drop(row);
    if (verdict === "dismiss") return this.draw();
    const run = () => {
      this.rejected.delete(row.tag);
      this.suggester.tell("unblock", row.tag);
      this.say(undefined);
    };
    this.say({ text: `“${row.tag}” won't be suggested again.`, action: { label: "Allow", run } });
  }

  private async relate(tag: string): Promise<void> {
    const related = await this.suggester.related(tag);
    if (!related) return;
    const rows = (["broader", "narrower"] as const).flatMap((side) =>
      without(related[side], this.ledger.tags).map((tag) => ({ tag, facet: "", reasons: [side] })),
    );
    if (!rows.length)
      return this.say({ text: `No broader or narrower tag is known for “${tag}”.` });
    const { list } = this.panel;
    const byKey = Boolean(list.highlighted);
    this.relating = tag;
    list.reset();
    list.show(rows, true);
    if (byKey) list.move(1);
    this.say(undefined);
  }

  private say(notice?: Notice): void {
    this.notice = notice;
    this.draw();
  }

  private draw(): void {
    const { field, ledger, status, link, group } = this;
    const trouble = status?.message && ["failed", "offline"].includes(status.state);
    const standing = trouble ? { text: status.message, isProblem: true } : this.photoNotice;
    const empty = group ? `No “${group}” tag to suggest.` : "Type a letter or two for suggestions.";
    this.panel.show({
      link,
      status,
      group,
      count: ledger.tags.length,
      most: field.most,
      least: field.least,
      lacking: this.answer?.lacking ?? [],
      relating: this.relating,
      ownTags: without(status?.own_tags ?? [], ledger.tags),
      lastTags: without(status?.last_tags ?? [], ledger.tags),
      canUndo: ledger.canUndo,
      notice: this.notice ?? (link === "online" ? standing : undefined),
      empty: this.answer ? empty : "",
      enterKey: field.ownsArrows() ? "Alt ↓" : "↓",
    });
  }
}
