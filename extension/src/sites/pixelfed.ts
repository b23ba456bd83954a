import type { Adapter } from "../content/adapter";

export default {
  name: "Pixelfed",
  field: ".compose-modal-component textarea[placeholder^='Write a caption']",
  syntax: "hashtags",
  card: ".compose-modal-component",
  photo: ".media img",
  limits: { most: 60, tag: 124, text: 500 },
} satisfies Adapter;
