import "./pages.css";
import type { Pairing } from "../client/api";
import { button, fill, h, messageOf } from "../dom";
import { load, pair, turnOff } from "../settings";
import { serverState } from "./server-state";

function pairingForm(paired?: Pairing): HTMLElement {
  const input = (type: string, value?: string) =>
    h("input", { class: "input", type, value, required: true, autocomplete: "off" });
  const server = input("url", paired?.server ?? "http://127.0.0.1:8240");
  const token = input("password");
  const problem = h("p", { class: "problem", role: "alert" });
  const unpair = () => chrome.storage.local.remove("pairing");
  const onsubmit = (event: Event) => {
    event.preventDefault();
    pair({ server: new URL(server.value).origin, token: token.value.trim() }).catch((error) =>
      fill(problem, messageOf(error)),
    );
  };
  return h(
    "form",
    { onsubmit },
    h("label", {}, "Address", server),
    h("label", {}, "Token", token),
    problem,
    h(
      "div",
      { class: "row" },
      h("button", { class: "button primary" }, "Pair"),
      paired && button("Unpair", unpair),
    ),
  );
}

async function draw(): Promise<void> {
  const { pairing, sites } = await load();
  const rows = Object.keys(sites)
    .sort()
    .map((origin) => {
      const off = button("Turn off", () => turnOff(origin));
      off.ariaLabel = `Turn off ${origin}`;
      return h("div", { class: "row" }, origin, off);
    });
  const note = (...text: (Node | string)[]) => h("p", { class: "muted" }, ...text);
  fill(
    document.querySelector("main") as HTMLElement,
    h(
      "section",
      { class: "card" },
      h("h2", {}, "Server"),
      serverState(pairing),
      note(
        "The quick way to pair is the toolbar button, on the server's own page. Or enter a token from ",
        h("code", {}, "tagahead token create"),
        " here.",
      ),
      pairingForm(pairing),
    ),
    h(
      "section",
      { class: "card" },
      h("h2", {}, "Sites"),
      note("tagahead runs only where you have turned it on with the toolbar button."),
      ...rows,
    ),
  );
}

chrome.storage.local.onChanged.addListener(draw);
void draw();
