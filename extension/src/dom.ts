/** Builds elements. Text only ever becomes a text node or an attribute, never markup. */

type Child = Node | string | false | null | undefined;
type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void;
};
type Attributes = Handlers & Record<string, unknown>;

/** An attribute that is `true` is set empty; one that is false or missing is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), value as EventListener);
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/** Replaces the children, leaving out those that are false or missing. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

const ICONS = {
  alert: "M8 5v3.5M8 11v.01M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  block: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM4.2 4.2l7.6 7.6",
  branch: "M3.5 2.5v7a2 2 0 0 0 2 2h7M3.5 5.5h9",
  check: "m3 8.5 3.2 3L13 4.5",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  down: "m3.5 6 4.5 4.5L12.5 6",
  info: "M8 7.5V11M8 5v.01M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8z",
  next: "M6 3.5 10.5 8 6 12.5",
  photo: "M2 3h12v10H2zM2 11l3.5-3.5 4 4M8.5 10.5l2-2L14 12M10.5 5.8v.01",
  plus: "M8 3v10M3 8h10",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.4 3.4",
  tag: "M2 4h8l4 4-4 4H2zM9.5 8v.01",
  top: "M3.5 3h9M3.5 11 8 6.5l4.5 4.5",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  up: "m3.5 10 4.5-4.5 4.5 4.5",
};
export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGSVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(label: string, onclick: () => void, kind = ""): HTMLButtonElement {
  return h("button", { type: "button", class: `button ${kind}`, onclick }, label);
}

export function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  const attributes = { type: "button", class: "button quiet square", title: label, onclick };
  return h("button", { ...attributes, "aria-label": label }, icon(name));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a key belongs to an input method, as the Enter that confirms 東京 does. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
