import type { Adapter } from "../content/adapter";

export default {
  name: "Adobe Stock",
  host: "contributor.stock.adobe.com",
  photoHosts: ["ftcdn.net"],
  field: "textarea[data-t=content-keywords-ui-textarea]",
  syntax: "commas",
  photo: ".upload-tile__wrapper.active img.upload-tile__thumbnail",
  limits: { most: 49 },
} satisfies Adapter;
