import "./page.css";
import type { LinkState } from "../src/client/link";
import { SocketLink } from "../src/client/socket";
import { button, fill, h, messageOf } from "../src/dom";
import type { App, View } from "./app";
import { installView } from "./install";
import { views as libraryViews } from "./library";
import { signIn, signOut } from "./sign-in";
import { tagView } from "./tag";

const VIEWS: View[] = [tagView, ...libraryViews, installView];
const TOAST_MS = 10_000;
const CONNECTION: Record<LinkState, string> = {
  connecting: "Connecting…",
  online: "Connected",
  off: "Server off",
  refused: "Token refused",
  unpaired: "",
};

function part(selector: string): HTMLElement {
  return document.querySelector(selector) as HTMLElement;
}

const toast: App["toast"] = (text, action) => {
  const note = h("div", { class: "toast" }, h("span", {}, text));
  const act = () => {
    note.remove();
    action?.run();
  };
  if (action) note.append(button(action.label, act));
  fill(part(".toasts"), note);
  setTimeout(() => note.remove(), TOAST_MS);
};

async function start(): Promise<void> {
  const main = part("main");
  const { api, extensionFolder } = await signIn(main);
  const link = new SocketLink(api.pairing);
  const connection = part(".connection");
  link.listen((news) => {
    if (news.kind !== "link") return;
    connection.dataset.state = news.state;
    connection.textContent = CONNECTION[news.state];
  }, new AbortController().signal);
  if (!extensionFolder) connection.after(button("Sign out", signOut, "quiet"));

  let visit = new AbortController();
  async function route(): Promise<void> {
    const [, path, rest = ""] = /^#\/([^/?]*)\/?(.*)/.exec(location.hash) ?? [];
    const view = VIEWS.find((view) => view.path === path) ?? tagView;
    const entry = (other: View) =>
      h("a", { href: `#/${other.path}`, "aria-current": other === view && "page" }, other.title);
    fill(part("nav"), ...VIEWS.map(entry));
    document.title = `${view.title} · tagahead`;
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    const element = h("div", { class: "view" });
    fill(main, element);
    try {
      await view.mount(element, { api, link, rest, extensionFolder, toast }, signal);
    } catch (error) {
      if (!signal.aborted) toast(messageOf(error));
    }
  }
  window.addEventListener("hashchange", route);
  await route();
}

void start();
