import { button, fill, h, icon } from "../../src/dom";
import { same } from "../../src/tags";
import type { Actions } from "./actions";
import type { OwnTag } from "./messages";
import { counted } from "./wording";

const ROWS_AT_ONCE = 100;

function plain(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\s]/g, "")
    .toLowerCase();
}

/** The person's tags with their counts, and what can be done to each. */
export class TagTable {
  private tags: OwnTag[] = [];
  private shown = ROWS_AT_ONCE;
  private readonly title = h("h1", {}, "My tags");
  private readonly rows = h("ul", { class: "tag-rows" });
  private readonly foot = h("div", { class: "tag-foot muted" });
  private readonly names = h("datalist", { id: "own-tags" });
  private readonly find = h("input", {
    type: "search",
    placeholder: "Find a tag",
    "aria-label": "Find a tag",
    oninput: () => this.draw(),
  });
  readonly element: HTMLElement;

  constructor(private readonly actions: Actions) {
    const search = h("label", { class: "search input" }, icon("search"), this.find);
    const head = h("header", {}, this.title, actions.undoButton, search);
    this.element = h("section", { class: "card" }, head, this.rows, this.foot, this.names);
  }

  show(tags: OwnTag[]): void {
    this.tags = tags;
    const used = tags.filter((own) => own.photos).length;
    fill(this.title, "My tags ", h("span", { class: "muted" }, used.toLocaleString()));
    this.draw();
  }

  private matching(text: string): OwnTag[] {
    const wanted = plain(text);
    return wanted ? this.tags.filter((own) => plain(own.tag).includes(wanted)) : this.tags;
  }

  private draw(): void {
    const found = this.matching(this.find.value);
    fill(this.rows, ...found.slice(0, this.shown).map((own) => this.row(own)));
    const more = () => {
      this.shown *= 3;
      this.draw();
    };
    const none = this.tags.length
      ? "No tag has these letters."
      : "Tags that you add or import will be here.";
    const rest = found.length - this.shown;
    fill(this.foot, !found.length && none, rest > 0 && button(`Show more (${rest} left)`, more));
  }

  private row(own: OwnTag): HTMLElement {
    const { tag, facet, photos, in_library, blocked, alias_of } = own;
    const href = `#/library?${new URLSearchParams({ tag })}`;
    const bar = h("i");
    bar.style.width = `${(100 * photos) / (this.tags[0]?.photos || 1)}%`;
    const control = (label: string, run: () => void) => {
      const made = button(label, run, "quiet");
      made.setAttribute("aria-label", `${label} ${tag}`);
      return made;
    };
    const change = (action: string, say: (count: number) => string) => () =>
      void this.actions.run("/library/tags", { do: action, tag }, say);
    const controls = [
      photos > 0 && control("Rename", () => this.edit(row, own, "rename")),
      alias_of
        ? control(
            "Unalias",
            change("alias", () => `${tag} is no longer an alias.`),
          )
        : control("Alias", () => this.edit(row, own, "alias")),
      blocked
        ? control(
            "Allow",
            change("unblock", () => `${tag} can be suggested again.`),
          )
        : control(
            "Block",
            change("block", () => `${tag} won't be suggested again.`),
          ),
      control(
        "Forget",
        change("forget", (n) => `Forgot ${tag}, and took it off ${counted(n, "photo")}.`),
      ),
    ];
    const row: HTMLElement = h(
      "li",
      { "data-facet": facet },
      h(
        "span",
        { class: "tag-name", title: facet },
        in_library ? h("a", { href, dir: "auto" }, tag) : h("bdi", {}, tag),
        alias_of && h("small", { class: "badge" }, "alias of ", h("bdi", {}, alias_of)),
        blocked && h("small", { class: "badge blocked" }, "blocked"),
      ),
      h("span", { class: "tag-bar" }, bar),
      h("span", { class: "tag-count muted" }, photos ? photos.toLocaleString() : ""),
      h("span", { class: "tag-controls" }, ...controls),
    );
    return row;
  }

  /** Turns the row into a form. Renaming to another of the person's tags is a merge. */
  private edit(row: HTMLElement, { tag }: OwnTag, what: "rename" | "alias"): void {
    const isRename = what === "rename";
    const submit = h("button", { class: "button primary" }, isRename ? "Rename" : "Add alias");
    const target = () =>
      this.tags.find((own) => own.photos && own.tag !== tag && same(own.tag, input.value));
    const oninput = () => {
      if (!isRename) return;
      submit.textContent = target() ? "Merge" : "Rename";
      const near = this.matching(input.value).filter((own) => own.photos && own.tag !== tag);
      fill(this.names, ...near.slice(0, 20).map((own) => h("option", { value: own.tag })));
    };
    const label = isRename ? `Rename or merge “${tag}” into` : `Suggest “${tag}” when I type`;
    const list = isRename && this.names.id;
    const input = h("input", {
      class: "input",
      required: true,
      maxlength: 255,
      dir: "auto",
      list,
      oninput,
    });
    input.value = isRename ? tag : "";
    const cancel = () => {
      form.replaceWith(row);
      row.querySelector("button")?.focus();
    };
    const onsubmit = (event: Event) => {
      event.preventDefault();
      const typed = input.value.trim();
      const [to, verb] = [target()?.tag ?? typed, target() ? "Merged" : "Renamed"];
      const body = isRename ? { do: what, tag, to } : { do: what, tag: typed, to: tag };
      const say = (count: number) =>
        isRename
          ? `${verb} ${tag} into ${to} on ${counted(count, "photo")}.`
          : `Typing ${typed} now finds ${tag}.`;
      void this.actions.run("/library/tags", body, say);
    };
    const onkeydown = (event: KeyboardEvent) => event.key === "Escape" && cancel();
    const fields = [h("label", {}, label, input), submit, button("Cancel", cancel)];
    const form = h("li", { class: "editing" }, h("form", { onsubmit, onkeydown }, ...fields));
    row.replaceWith(form);
    input.focus();
    input.select();
  }
}
