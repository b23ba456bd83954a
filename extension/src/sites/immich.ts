import type { Adapter } from "../content/adapter";

export default {
  name: "Immich",
  field: "#create-tag-form input[role=combobox]",
  widget: {
    root: ":has(> #create-tag-form)",
    chip: "section > div",
    label: "p",
    list: "#create-tag-form [role=listbox]",
    option: "[role=option]",
  },
  spelling: "paths",
  photo: "#immich-asset-viewer img",
} satisfies Adapter;
