import type { Api } from "../../src/client/api";
import { h, icon } from "../../src/dom";

/** A frame that shows a photo once it has arrived, or an icon if it has no pixels. */
export function picture(
  api: Api,
  photo: { id: string; image: string | null },
  size: "thumbnail" | "large",
  signal: AbortSignal,
): HTMLElement {
  const frame = h("div", { class: "picture" });
  const blank = () => frame.replaceChildren(icon("photo"));
  if (photo.image === null) {
    blank();
    return frame;
  }
  const path = `/library/photos/${photo.id}/image?size=${size}&version=${photo.image}`;
  api.blob(path, { signal }).then((blob) => {
    const src = URL.createObjectURL(blob);
    const release = () => URL.revokeObjectURL(src);
    frame.append(h("img", { src, alt: "", draggable: "false", onload: release, onerror: release }));
  }, blank);
  return frame;
}
