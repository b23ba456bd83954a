import type { Errand, Pointed } from "../wire";
import { detect } from "./detect";
import { ALL_CHANGES } from "./gestures";
import { Originals } from "./originals";
import { point, selectorOf } from "./pointing";
import { PortLink } from "./port";
import { type Surroundings, Visit } from "./visit";

/** After this long without a tag field in focus, the background may close its socket and sleep. */
const REST_MS = 60_000;

/** Follows the focus. It looks at the page only while a tag field has it, and never by a timer. */
export class Engine {
  visit?: Visit;
  private readonly link = new PortLink();
  private readonly page: Surroundings;
  private attention?: AbortController;
  /** The field whose panel the person has closed, until it next gains focus. */
  private muted?: Element;
  private restTimer?: number;
  private isPointing = false;

  constructor(
    pointed: Pointed,
    private readonly signal: AbortSignal,
  ) {
    this.page = {
      link: this.link,
      originals: new Originals(signal),
      pointed,
      chosen: new WeakMap(),
      memories: new Map(),
      pointAtPhoto: () => this.point("photo"),
      hide: () => {
        this.visit?.field.input.focus();
        this.muted = this.visit?.field.input;
        this.look();
      },
    };
    const options = { capture: true, signal };
    window.addEventListener("focusin", () => this.look(), options);
    // Widgets drop the focus and take it back within one event.
    window.addEventListener("focusout", () => setTimeout(() => this.look()), options);
    window.addEventListener("keydown", (event) => this.unmute(event), options);
    window.addEventListener("pagehide", () => this.link.disconnect(), options);
    window.addEventListener("pageshow", () => this.look(), options);
    signal.addEventListener("abort", () => {
      this.rest();
      this.visit?.end();
      this.link.disconnect();
    });
    this.look();
  }

  /** The site's settings have changed. */
  update(pointed: Pointed): void {
    this.page.pointed = pointed;
    if (this.visit?.needs) void this.visit.sendPhoto();
  }

  async point(at: keyof Pointed): Promise<void> {
    if (this.isPointing) return;
    this.isPointing = true;
    this.rest();
    const element = await point(at, this.signal);
    this.isPointing = false;
    const input = at === "field" ? element : this.visit?.field.input;
    if (element) {
      const errand: Errand = { kind: "remember", pointed: { [at]: selectorOf(element) } };
      this.page.pointed = { ...this.page.pointed, ...errand.pointed };
      void chrome.runtime.sendMessage(errand);
      if (at === "photo" && input) this.page.chosen.set(input, element);
    }
    input?.focus();
    this.look();
  }

  private unmute(event: KeyboardEvent): void {
    if (!this.muted || !event.isTrusted || !event.altKey || event.key !== "ArrowDown") return;
    this.muted = undefined;
    this.look();
  }

  private look(): void {
    if (this.signal.aborted || this.isPointing) return;
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    const { visit } = this;
    if (visit && (visit.isBusy || focused === visit.layer.host)) focused = visit.field.input;
    if (focused !== this.muted) this.muted = undefined;
    // An update of the extension leaves this script behind without an id, and starts a new one.
    if (!focused || this.muted || !chrome.runtime?.id) return this.rest();
    if (visit?.field.input !== focused || !visit.follow()) {
      const field = detect(focused as HTMLElement, this.page.pointed);
      if (!field) return this.rest();
      visit?.end();
      this.visit = new Visit(field, this.page);
    }
    this.attend();
    this.visit?.show();
  }

  private attend(): void {
    clearTimeout(this.restTimer);
    this.link.connect();
    if (this.attention) return;
    this.attention = new AbortController();
    const { signal } = this.attention;
    let due: "look" | "move" | undefined;
    const soon = (work: "look" | "move") => {
      if (!due) {
        requestAnimationFrame(() => {
          const isMove = due === "move";
          due = undefined;
          if (signal.aborted) return;
          if (isMove) this.visit?.show();
          else this.look();
        });
      }
      due = due === "look" ? due : work;
    };
    // What typing changes in the field and its list can move the panel, but not change the photo.
    const observer = new MutationObserver((changes) => {
      if (due === "look") return;
      const field = this.visit?.field;
      const own = field ? [field.box, ...field.lists()] : [];
      const isOwn = changes.every(({ target }) => own.some((part) => part.contains(target)));
      soon(isOwn && field?.input.isConnected ? "move" : "look");
    });
    observer.observe(document, ALL_CHANGES);
    signal.addEventListener("abort", () => observer.disconnect());
    const options = { capture: true, passive: true, signal };
    for (const type of ["scroll", "resize", "transitionend", "animationend"]) {
      window.addEventListener(type, () => soon("move"), options);
    }
    // A text area may grow with its text, or get its first hashtag; an input stays as it is.
    const onInput = () => this.visit?.field.input.matches("input") || soon("move");
    window.addEventListener("input", onInput, options);
    window.addEventListener("popstate", () => soon("look"), options);
    document.addEventListener("load", () => soon("look"), options);
  }

  private rest(): void {
    if (!this.attention) return;
    this.attention.abort();
    this.attention = undefined;
    this.visit?.hide();
    this.restTimer = setTimeout(() => this.link.disconnect(), REST_MS);
  }
}
