import { h } from "../../src/dom";
import type { Savings } from "./messages";
import { counted, dayOfYear } from "./wording";

/** A bar for each day's keystrokes saved. */
export function savingsChart({ days }: Savings): HTMLElement {
  const most = Math.max(...days.map(({ keystrokes }) => keystrokes));
  const bars = days.map(({ day, keystrokes }) => {
    const label = `${dayOfYear(day)}: ${counted(keystrokes, "keystroke")}`;
    const bar = h("i");
    bar.style.height = keystrokes ? `max(3px, ${(100 * keystrokes) / most}%)` : "0";
    return h("li", { title: label, "aria-label": label }, bar);
  });
  const top = most ? `${most.toLocaleString()} a day` : "None in these days";
  return h(
    "figure",
    { class: "chart" },
    h("small", { class: "muted" }, top),
    h("ol", { "aria-label": "Keystrokes saved each day" }, ...bars),
    h(
      "figcaption",
      { class: "muted" },
      h("small", {}, dayOfYear(days[0]?.day ?? "")),
      h("small", {}, "Today"),
    ),
  );
}
