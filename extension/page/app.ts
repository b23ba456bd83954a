import type { Api } from "../src/client/api";
import type { Link } from "../src/client/link";

export interface App {
  api: Api;
  link: Link;
  /** What follows the view's own path in the address: `12?q=sea` in `#/library/12?q=sea`. */
  rest: string;
  /** Where the built Chromium extension lies, if the server is on this machine. */
  extensionFolder?: string;
  toast(text: string, action?: { label: string; run(): void }): void;
}

/** One entry of the navigation, at `#/path`. Its signal aborts when the person leaves. */
export interface View {
  path: string;
  title: string;
  mount(element: HTMLElement, app: App, signal: AbortSignal): void | Promise<void>;
}
