import "./pages.css";
import type { Pairing } from "../client/api";
import { button, fill, h, messageOf } from "../dom";
import { changeSite, load, pair, pattern, patterns, type Site, turnOff } from "../settings";
import type { Order, Pointed } from "../wire";
import { serverState } from "./server-state";

const problem = h("p", { class: "problem", role: "alert" });
const note = (...text: (Node | string)[]) => h("p", { class: "muted" }, ...text);

function action(label: string, work: () => Promise<unknown>, kind = ""): HTMLElement {
  const fail = (error: unknown) => fill(problem, messageOf(error));
  return button(label, () => work().then(draw, fail), kind);
}

/** The pairing that a tagahead page offers. Opening this popup lets it look at that one tab. */
async function offerOf(tabId: number, server: string): Promise<Pairing | undefined> {
  const func = () => document.querySelector<HTMLMetaElement>("meta[name=tagahead-token]")?.content;
  const [found] = await chrome.scripting.executeScript({ target: { tabId }, func }).catch(() => []);
  return found?.result ? { server, token: found.result } : undefined;
}

function pairing(offer: Pairing, paired?: Pairing): HTMLElement[] {
  const { host } = new URL(offer.server);
  if (paired?.server === offer.server && paired.token === offer.token) {
    return [
      h("h2", {}, "Paired"),
      note("Now open a photo site, and turn tagahead on for it here."),
    ];
  }
  const instead = paired && paired.server !== offer.server && new URL(paired.server).host;
  return [
    h("h2", {}, `Pair with ${host}?`),
    note(
      `The photos and tags that you work on will go to this server${instead ? `, and no longer to ${instead}` : ""}. Pair only with one that you or your team runs.`,
    ),
    action("Pair", () => pair(offer), "primary"),
  ];
}

/** The browser's question may close this popup, so the choice is stored first. */
function allow(origin: string, site: Site): Promise<unknown> {
  const stored = changeSite(origin, site);
  return Promise.all([stored, chrome.permissions.request({ origins: patterns(origin, site) })]);
}

async function siteControls(
  tabId: number,
  origin: string,
  site?: Site,
): Promise<(HTMLElement | false)[]> {
  const title = h("h2", {}, new URL(origin).host);
  if (!site || !(await chrome.permissions.contains({ origins: [pattern(origin)] }))) {
    return [
      title,
      note("Once it is on, tagahead reads a tag field and its photo when that field has focus."),
      action("Turn on for this site", () => allow(origin, site ?? {}), "primary"),
    ];
  }
  const order = (order: Order) => chrome.tabs.sendMessage(tabId, order).catch(() => undefined);
  const point = (at: keyof Pointed) =>
    button(`Use this ${at}…`, () => order({ kind: "point", at }).then(() => window.close()));
  const needs: string | undefined = await order({ kind: "needs" });
  const photoOrigins = [...(site.photoOrigins ?? []), needs ?? ""];
  const forget = () => changeSite(origin, { field: "", photo: "" });
  return [
    h(
      "div",
      { class: "row" },
      title,
      action("Turn off", () => turnOff(origin), "quiet"),
    ),
    needs
      ? action(
          `Allow photos from ${new URL(needs).host}`,
          () => allow(origin, { photoOrigins }),
          "primary",
        )
      : note("On. Click a tag field. If tagahead misses the field or the photo, point to it:"),
    h("div", { class: "row halves" }, point("field"), point("photo")),
    Boolean(site.field || site.photo) && action("Forget what I pointed to", forget, "quiet"),
  ];
}

async function draw(): Promise<void> {
  const [[tab], settings] = await Promise.all([
    chrome.tabs.query({ active: true, currentWindow: true }),
    load(),
  ]);
  let content: (HTMLElement | false)[] = [note("Open a photo site to turn tagahead on for it.")];
  if (!settings.pairing) {
    const serve = h("code", {}, "tagahead serve");
    content = [
      note("Run ", serve, ", open the address that it prints, and click this button there."),
    ];
  }
  if (tab?.id && tab.url?.startsWith("http")) {
    const { origin } = new URL(tab.url);
    const offer = await offerOf(tab.id, origin);
    if (offer) content = pairing(offer, settings.pairing);
    else if (settings.pairing) content = await siteControls(tab.id, origin, settings.sites[origin]);
  }
  const options = button("Settings", () => chrome.runtime.openOptionsPage(), "quiet");
  fill(
    document.querySelector("main") as HTMLElement,
    h("section", {}, ...content, fill(problem)),
    h("section", { class: "row" }, serverState(settings.pairing), options),
  );
}

void draw();
