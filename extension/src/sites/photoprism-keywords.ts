import type { Adapter } from "../content/adapter";

export default {
  name: "PhotoPrism keywords",
  field: ".input-keywords textarea",
  syntax: "commas",
  spelling: "words",
  photo: ".form-thumb img",
  limits: { text: 2048 },
} satisfies Adapter;
