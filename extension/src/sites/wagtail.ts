import type { Adapter } from "../content/adapter";
import { WIDGETS } from "../content/widgets";

export default {
  name: "Wagtail",
  field: "[data-controller~=w-tag] + .tagit li.tagit-new input",
  widget: WIDGETS.tagIt,
  card: ".upload-list > li",
  photo: ".focal-point-chooser img, .preview :is(canvas, img)",
  limits: { tag: 100 },
} satisfies Adapter;
