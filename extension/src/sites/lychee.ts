import type { Adapter } from "../content/adapter";
import { WIDGETS } from "../content/widgets";

export default {
  name: "Lychee",
  field: ".p-autocomplete input#tags",
  widget: WIDGETS.primeVue,
  photo: "img#image",
  limits: { tag: 100 },
} satisfies Adapter;
