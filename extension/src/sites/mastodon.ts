import type { Adapter } from "../content/adapter";

export default {
  name: "Mastodon",
  field: "textarea.autosuggest-textarea__textarea",
  syntax: "hashtags",
  card: "form, .compose-form",
  photo: ".compose-form__upload__thumbnail, [class*=mediaUpload] img",
  limits: { text: 500 },
} satisfies Adapter;
