import type { Adapter } from "../content/adapter";

export default {
  name: "PhotoPrism labels",
  field: ".p-tab-photo-labels .input-label input",
  widget: {
    root: "table",
    // A label that was switched off keeps its row.
    chip: "tr.label.result:not(:has(.action-on))",
    label: "td",
    remove: ".action-delete",
    list: ".v-combobox__content",
  },
  card: ".p-tab-photo-labels",
  photo: ".form-thumb img",
  limits: { tag: 160 },
} satisfies Adapter;
