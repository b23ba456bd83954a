import { button, fill, h, iconButton, messageOf } from "../../src/dom";
import type { Listener, Suggester } from "../../src/panel/suggester";
import type { Answer, Question, Related, Verdict } from "../../src/protocol";
import { has } from "../../src/tags";
import type { App } from "../app";
import { mountEditor } from "../editor";
import { type Actions, attempt } from "./actions";
import { PHOTOS_A_GROUP, type Tile } from "./messages";
import { counted } from "./wording";

const TAGS_SHOWN = 12;

/** Feeds the panel with what suits several photos. It stores no tag: the group's button does. */
class GroupSuggester implements Suggester {
  /** The letters typed for each tag that was picked. */
  readonly typed = new Map<string, number>();
  private readonly dismissed: string[] = [];
  private listener?: Listener;
  private asking = new AbortController();

  constructor(
    private readonly app: App,
    private readonly selection: Set<string>,
  ) {}

  start(listener: Listener, signal: AbortSignal): void {
    this.listener = listener;
    signal.addEventListener("abort", () => this.asking.abort());
    queueMicrotask(() => this.refresh());
  }

  refresh(): void {
    this.listener?.link("online");
  }

  async suggest(question: Question): Promise<Answer | undefined> {
    this.asking.abort();
    this.asking = new AbortController();
    const { signal } = this.asking;
    const step = Math.ceil(this.selection.size / PHOTOS_A_GROUP);
    const photos = [...this.selection].filter((_, at) => at % step === 0);
    try {
      const body = { ...question, photos };
      const answer = await this.app.api.json<Answer>("/library/group/suggest", { body, signal });
      const suggestions = answer.suggestions.filter(({ tag }) => !has(this.dismissed, tag));
      return { ...answer, suggestions };
    } catch (error) {
      if (!signal.aborted) this.listener?.problem(messageOf(error));
    }
  }

  tell(verdict: Verdict, tag: string, prefix = ""): void {
    if (verdict === "accept") this.typed.set(tag, prefix.length);
    if (verdict === "dismiss") this.dismissed.push(tag);
    if (verdict !== "block" && verdict !== "unblock") return;
    void attempt(this.app, async () => {
      await this.app.api.json("/library/tags", { body: { do: verdict, tag } });
      this.refresh();
    });
  }

  async related(tag: string): Promise<Related | undefined> {
    const ack = (await this.app.link.request("related", { tag })) as Related | null;
    return ack?.broader ? ack : undefined;
  }
}

/** The pane beside the grid while photos are selected. */
export class GroupPane {
  private readonly title = h("h2");
  private readonly slot = h("div");
  private readonly present = h("div", { class: "group-tags" });
  private readonly apply = button("", () => void this.add(), "primary");
  readonly element: HTMLElement;
  private open?: { suggester: GroupSuggester; closed: AbortController };
  private tags: string[] = [];

  constructor(
    private readonly app: App,
    private readonly actions: Actions,
    private readonly selection: Set<string>,
    clear: () => void,
    private readonly signal: AbortSignal,
  ) {
    const head = h("header", {}, this.title, iconButton("close", "Clear the selection", clear));
    const onkeydown = (event: KeyboardEvent) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.apply.click();
    };
    const attributes = { class: "group", "aria-label": "Selected photos", hidden: true };
    this.element = h("aside", attributes, head, this.apply, this.slot, this.present);
    this.element.addEventListener("keydown", onkeydown, { capture: true });
  }

  /** `known` are photos whose tags the page has, selected or not. */
  update(known: Tile[]): void {
    this.element.hidden = !this.selection.size;
    if (!this.selection.size) this.close();
    else if (this.open) this.open.suggester.refresh();
    else this.start();
    this.label();
    this.listPresent(known.filter((photo) => this.selection.has(photo.id)));
  }

  private start(): ReturnType<typeof mountEditor> {
    const suggester = new GroupSuggester(this.app, this.selection);
    this.open = { suggester, closed: new AbortController() };
    const signal = AbortSignal.any([this.signal, this.open.closed.signal]);
    const onChange = (tags: string[]) => {
      this.tags = tags;
      this.label();
    };
    return mountEditor(this.slot, { suggester, signal, onChange });
  }

  private close(): void {
    this.open?.closed.abort();
    this.open = undefined;
    this.tags = [];
  }

  private label(): void {
    const photos = counted(this.selection.size, "photo");
    this.title.textContent = `${photos} selected`;
    this.apply.disabled = !this.tags.length;
    const tags = this.tags.length ? counted(this.tags.length, "tag") : "tags";
    this.apply.textContent = `Add ${tags} to ${photos}`;
  }

  private async add(): Promise<void> {
    const { tags, open } = this;
    const typed = tags.reduce((sum, tag) => sum + (open?.suggester.typed.get(tag) ?? 0), 0);
    const body = { photos: [...this.selection], add: tags, typed };
    const describe = (count: number) =>
      count
        ? `Added ${tags.join(", ")} to ${counted(count, "photo")}.`
        : "They all have that already.";
    this.apply.disabled = true;
    if ((await this.actions.run("/library/group", body, describe)) && this.open === open) {
      this.close();
      this.start().focus();
    }
    this.label();
  }

  private listPresent(photos: Tile[]): void {
    const counts = new Map<string, number>();
    for (const tag of photos.flatMap((photo) => photo.tags)) {
      counts.set(tag, (counts.get(tag) ?? 0) + 1);
    }
    const commonest = [...counts].sort((one, other) => other[1] - one[1]).slice(0, TAGS_SHOWN);
    const chips = commonest.map(([tag]) => {
      const describe = (count: number) => `Took ${tag} off ${counted(count, "photo")}.`;
      const remove = () =>
        void this.actions.run(
          "/library/group",
          { photos: [...this.selection], remove: [tag] },
          describe,
        );
      const label = `Take ${tag} off the selected photos`;
      return h("span", { class: "chip" }, h("bdi", {}, tag), iconButton("close", label, remove));
    });
    fill(this.present, chips.length > 0 && h("h3", {}, "Already on these"), ...chips);
  }
}
