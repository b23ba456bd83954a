import type { Adapter } from "../content/adapter";

export default {
  name: "Flickr",
  host: "flickr.com",
  photoHosts: ["staticflickr.com"],
  field: "input.tags-selection-search",
  widget: {
    root: ".sub-photo-tags-tag-view, body",
    chip: "li:has(> a.tag-text), :not(li) > a.tag-text",
    remove: ".remove-tag",
    confirm: "span.confirm-text",
  },
  syntax: "quotes",
  photo: "img.main-photo",
  title: ".photo-title",
  description: ".photo-desc",
  taken: ".date-taken-label",
  limits: { most: 75 },
} satisfies Adapter;
