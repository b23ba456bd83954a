import type { LinkState } from "../client/link";
import { button, fill, h, icon, iconButton } from "../dom";
import { GROUPS, type Status } from "../protocol";
import { List, type RowActions } from "./list";
import { headline, linkHelp } from "./state";
import { veiled } from "./veil";

export interface Actions extends Omit<RowActions, "announce"> {
  filter(group: string): void;
  addTop(): void;
  fill(): void;
  repeat(): void;
  addOwn(): void;
  undo(): void;
  back(): void;
  close?: () => void;
}

export interface Notice {
  text: string;
  isProblem?: boolean;
  action?: { label: string; run(): void };
}

/** All that the panel shows besides its rows. */
export interface Scene {
  link: LinkState;
  status?: Status;
  count: number;
  most?: number;
  least?: number;
  group: string;
  lacking: string[];
  /** The tag whose broader and narrower tags are listed. */
  relating?: string;
  ownTags: string[];
  lastTags: string[];
  canUndo: boolean;
  notice?: Notice;
  /** What to say when there are no rows. */
  empty: string;
  enterKey: string;
}

/** The panel's frame. It keeps one size, so that neither the page nor its list jumps. */
export class Panel {
  readonly list: List;
  readonly element: HTMLElement;
  private scene?: Scene;
  private readonly notes = h("div", { class: "ta-notes", role: "status" });
  private readonly progress = h("progress", { "aria-label": "Model download" });
  private readonly count = h("span", { class: "ta-count" });
  private readonly own = h("div", { class: "ta-own" });
  private readonly groups = h("div", { class: "ta-groups", role: "group", "aria-label": "Facets" });
  private readonly crumb = h("div", { class: "ta-crumb" });
  private readonly empty = h("div", { class: "ta-empty" });
  private readonly notice = h("div", { class: "ta-notice", role: "status" });
  private readonly enterKey = h("kbd");
  private readonly legend = h("span", { class: "ta-legend" }, "no tag of this kind yet");
  private readonly spoken = h("div", { class: "ta-spoken", "aria-live": "polite" });
  private readonly body: HTMLElement;
  private readonly buttons: Record<"top" | "fill" | "repeat" | "undo", HTMLButtonElement>;
  private readonly drawn = new Map<HTMLElement, string>();

  constructor(private readonly actions: Actions) {
    const announce = (text: string) => this.announce(text);
    this.list = new List({ ...actions, announce }, () => this.scene && this.show(this.scene));
    this.list.element.hidden = true;
    this.buttons = {
      top: button("Add top 5", actions.addTop),
      fill: button("Fill…", actions.fill),
      repeat: button("Repeat last", actions.repeat),
      undo: button("Undo", actions.undo, "quiet"),
    };
    this.buttons.undo.prepend(icon("undo"));
    for (const group of GROUPS) {
      const onclick = () => actions.filter(group);
      this.groups.append(h("button", { type: "button", "data-facet": group, onclick }, group));
    }
    const key = (name: string, meaning: string) => h("span", {}, h("kbd", {}, name), meaning);
    this.body = h(
      "div",
      { class: "ta-body" },
      this.own,
      this.groups,
      this.crumb,
      this.list.element,
      this.empty,
      this.notice,
      h("div", { class: "ta-actions" }, ...Object.values(this.buttons)),
      h(
        "div",
        { class: "ta-keys ta-outside" },
        h("span", {}, this.enterKey, "choose a suggestion"),
        this.legend,
      ),
      h(
        "div",
        { class: "ta-keys ta-inside" },
        key("Enter", "add"),
        key("→", "related"),
        key("Del", "dismiss"),
        key("Tab", "more"),
      ),
    );
    this.element = h(
      "section",
      {
        class: "ta-panel",
        "aria-label": "tagahead",
        // A click must leave the focus in the field.
        onmousedown: (event) => event.preventDefault(),
      },
      h(
        "div",
        { class: "ta-head" },
        h("span", { class: "ta-logo" }, icon("tag")),
        this.notes,
        this.count,
        actions.close && iconButton("close", "Hide suggestions (Escape)", actions.close),
        this.progress,
      ),
      this.body,
      this.spoken,
    );
  }

  announce(text: string): void {
    fill(this.spoken, veiled(text));
  }

  /** Shows `view` in place of the list, or the list again. */
  cover(view?: HTMLElement): void {
    this.element.querySelector(".ta-review")?.remove();
    this.body.hidden = Boolean(view);
    if (view) this.body.after(view);
  }

  get isCovered(): boolean {
    return Boolean(this.body.hidden);
  }

  show(scene: Scene): void {
    this.scene = scene;
    const { link, status, count, most, least = 0, notice, relating, ownTags } = scene;
    const { text, isBusy } = headline(link, status);
    this.element.toggleAttribute("data-busy", isBusy);
    this.redraw(this.notes, text, () => [veiled(text)]).title = text;
    this.progress.hidden = link !== "online" || status?.state !== "downloading";
    this.progress.value = status?.progress ?? 0;
    const tally = most ? `${count} of ${most}` : `${count} tag${count === 1 ? "" : "s"}`;
    this.redraw(this.count, tally, (text) => [text]);
    this.count.title = count < least ? `This site asks for at least ${least}` : "";
    this.count.toggleAttribute("data-alert", count < least || count >= (most ?? Infinity));
    this.redraw(this.enterKey, scene.enterKey, (text) => [text]);

    // A banner above the list would push its rows from under the pointer.
    if (!this.list.isHovered) {
      this.redraw(this.own, ownTags.join(", "), (tags) => [
        h("div", { title: tags }, veiled("This photo's own tags", "ta-label"), veiled(tags)),
        button("Add all", this.actions.addOwn, "primary"),
      ]);
    }
    const help = linkHelp(link);
    this.groups.hidden = relating !== undefined || help.length > 0;
    for (const tab of this.groups.querySelectorAll("button")) {
      const group = tab.dataset.facet ?? "";
      const isLacking = scene.lacking.includes(group);
      tab.ariaPressed = String(group === scene.group);
      tab.toggleAttribute("data-lacking", isLacking);
      tab.title = isLacking ? `No “${group}” tag yet` : `Has a “${group}” tag`;
    }
    this.legend.hidden = this.groups.hidden || !scene.lacking.length;
    this.redraw(this.crumb, relating ?? "", (tag) => [
      iconButton("back", "Back to suggestions (←)", this.actions.back),
      veiled(`Broader and narrower than ${tag}`),
    ]);
    this.redraw(this.empty, link + scene.empty, () => (help.length ? help : [scene.empty]));
    this.redraw(this.notice, notice?.text ?? "", (text) => [
      icon(notice?.isProblem ? "alert" : "info"),
      veiled(text),
      notice?.action && button(notice.action.label, () => this.scene?.notice?.action?.run()),
    ]).toggleAttribute("data-problem", Boolean(notice?.isProblem));

    const hasRoom = count < (most ?? Infinity);
    this.buttons.top.disabled = !hasRoom || !this.list.offered.length;
    this.buttons.fill.disabled = !hasRoom || link !== "online";
    this.buttons.repeat.disabled = !hasRoom || !scene.lastTags.length;
    this.buttons.repeat.title = scene.lastTags.join(", ");
    this.buttons.undo.disabled = !scene.canUndo;
  }

  /** Fills a part anew only when its text changes, so that it keeps focus and is spoken once. */
  private redraw(
    part: HTMLElement,
    text: string,
    children: (text: string) => (Node | string | undefined)[],
  ): HTMLElement {
    if (this.drawn.get(part) !== text) fill(part, ...(text ? children(text) : []));
    this.drawn.set(part, text);
    return part;
  }
}
