import type { Adapter } from "../content/adapter";
import { WIDGETS } from "../content/widgets";

export default {
  name: "Wikimedia Commons",
  field: ".mwe-upwiz-categoriesDetailsWidget input",
  widget: WIDGETS.ooui,
  card: ".mwe-upwiz-info-file",
  photo: ".mwe-upwiz-thumbnail :is(canvas, img)",
  limits: { tag: 255 },
} satisfies Adapter;
