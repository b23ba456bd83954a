import type { Adapter } from "../content/adapter";
import { WIDGETS } from "../content/widgets";

export default {
  name: "Piwigo",
  field: "select[data-selectize=tags]:not([name^=del_tags]) + .selectize-control input",
  widget: WIDGETS.selectize,
  card: "#pictureModify, fieldset.elementEdit",
  photo: "#picture-preview img, img.media-box-embed",
  limits: { tag: 255 },
} satisfies Adapter;
