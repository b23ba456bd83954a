import type { Adapter } from "../content/adapter";

export default {
  name: "Shutterstock",
  host: "submit.shutterstock.com",
  photoHosts: ["shutterstock.com"],
  field: "input[placeholder*='Add keyword']",
  widget: {
    root: "body",
    chip: "[data-testid^=selected-keyword-]",
    remove: "svg",
  },
  syntax: "commas",
  photo: "[aria-checked=true] img[data-testid^=card-media-]",
  limits: { most: 50, least: 7 },
} satisfies Adapter;
