import { fill, h } from "../../src/dom";
import type { App, View } from "../app";
import { Actions, attempt } from "./actions";
import { savingsChart } from "./chart";
import type { OwnTag, QueueState, Savings } from "./messages";
import { queueProgress, watchQueue } from "./queue";
import { TagTable } from "./tag-table";
import { counted } from "./wording";

export const myTagsView: View = {
  path: "tags",
  title: "My tags",
  async mount(element: HTMLElement, app: App, signal: AbortSignal) {
    const savings = h("section", { class: "card", "aria-label": "Keystrokes saved" });
    const queue = h("section", { class: "card", "aria-label": "Queue" });
    const refresh = async () => {
      const period = `utc_offset=${-new Date().getTimezoneOffset()}`;
      await Promise.all([
        app.api.json<OwnTag[]>("/library/tags", { signal }).then((tags) => table.show(tags)),
        app.api
          .json<Savings>(`/library/savings?${period}`, { signal })
          .then((saved) => drawSavings(savings, saved)),
      ]);
    };
    const actions = new Actions(app, () => void attempt(app, refresh));
    const table = new TagTable(actions);
    element.append(h("div", { class: "my-tags" }, table.element, h("aside", {}, savings, queue)));
    watchQueue(app, signal, (state) => drawQueue(queue, state));
    await refresh();
  },
};

function drawSavings(card: HTMLElement, savings: Savings): void {
  fill(
    card,
    h("h2", {}, "Keystrokes saved"),
    h("p", { class: "big-number" }, savings.total.toLocaleString()),
    h("p", { class: "muted" }, "The letters of the tags that you picked, less those you typed."),
    savingsChart(savings),
  );
}

function drawQueue(card: HTMLElement, state: QueueState): void {
  const counts: [string, number][] = [
    ["Analysed", state.analysed],
    ["Waiting", state.waiting],
    ["Tags only, no pixels", state.without_pixels],
    ["File not found", state.missing],
    ["Failed", state.failed],
  ];
  const rows = counts
    .filter(([, count], at) => at < 2 || count)
    .flatMap(([label, count]) => [h("dt", {}, label), h("dd", {}, count.toLocaleString())]);
  const failures = state.failures.map(({ name, error }) =>
    h("li", {}, h("bdi", {}, name), h("small", { class: "muted" }, error)),
  );
  const why = h("summary", {}, `Why ${counted(state.failed, "photo")} failed`);
  fill(
    card,
    h("h2", {}, "Library queue"),
    state.waiting > 0 && queueProgress(state),
    h("dl", {}, ...rows),
    failures.length > 0 && h("details", {}, why, h("ul", {}, ...failures)),
  );
}
