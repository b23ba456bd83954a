import { button, h, iconButton } from "../dom";
import type { Suggestion } from "../protocol";
import type { Suggester } from "./suggester";
import { veiled } from "./veil";

/** Unticked rows at the end, to take the place of ones that the person drops. */
const SPARES = 10;
const ROUNDS = 5;

/** An answer leaves out weak guesses, so this asks again as if the ones so far had been added. */
export async function gather(
  suggester: Suggester,
  tags: string[],
  room: number,
): Promise<Suggestion[]> {
  const found: Suggestion[] = [];
  for (let round = 0; round < ROUNDS && found.length < room; round++) {
    const given = [...tags, ...found.map(({ tag }) => tag)];
    const limit = room + SPARES - found.length;
    const answer = await suggester.suggest({ tags: given, prefix: "", limit });
    if (!answer?.suggestions.length) break;
    found.push(...answer.suggestions);
  }
  return found;
}

/** Lets the person untick and reorder many suggestions before `room` of them at most go in. */
export function review(
  suggestions: Suggestion[],
  room: number,
  done: (tags: string[]) => void,
): HTMLElement {
  const list = h("ol", { "aria-label": "Tags to add, best first", onchange: () => recount() });
  const ticked = () => [...list.querySelectorAll<HTMLInputElement>(":checked")];
  const add = button("", () => done(ticked().map((box) => box.value)), "primary");

  function recount(): void {
    const count = ticked().length;
    add.textContent = `Add ${count} in this order`;
    add.disabled = !count;
    for (const box of list.querySelectorAll("input")) box.disabled = !box.checked && count >= room;
  }

  function item({ tag, facet }: Suggestion, at: number): HTMLElement {
    const box = h("input", { type: "checkbox", value: tag, checked: at < room, "aria-label": tag });
    // The neighbours move rather than the item, which would lose the focus.
    const up = () => row.previousSibling && row.after(row.previousSibling);
    const down = () => row.nextSibling && row.before(row.nextSibling);
    const top = () => {
      while (row.previousSibling) up();
    };
    const row = h(
      "li",
      { "data-facet": facet },
      h("label", {}, box, veiled(tag, "ta-tag")),
      iconButton("top", `Move ${tag} to the top`, top),
      iconButton("up", `Move ${tag} up`, up),
      iconButton("down", `Move ${tag} down`, down),
    );
    return row;
  }

  list.append(...suggestions.map(item));
  recount();
  const cancel = button("Cancel", () => done([]));
  return h("div", { class: "ta-review" }, h("div", { class: "ta-actions" }, add, cancel), list);
}
