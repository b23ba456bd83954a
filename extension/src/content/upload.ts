/** Gets a photo's bytes to the server, by way of the background. */

import type { Errand, Uploaded } from "../wire";
import type { Originals } from "./originals";
import { addressOf } from "./photo";

/** A message holds 64 MiB, and base64 adds a third. */
const MESSAGE_BYTES = 45 * 1024 * 1024;
const REDRAWN_SIDE = 1600;

export async function upload(
  photo: Element,
  card: Element,
  originals: Originals,
): Promise<Uploaded> {
  let url = addressOf(photo);
  if (photo instanceof HTMLImageElement) {
    const isBroken = await photo.decode().then(
      () => false,
      () => true,
    );
    if (addressOf(photo) !== url) return {};
    if (isBroken && !url.startsWith("blob:")) return { problem: "The photo did not load." };
    url = photo.currentSrc || url;
  }
  const shown = (await read(url)) ?? (await redraw(photo));
  if (!shown) return send({ kind: "fetch", url });
  const bytes = [await originals.behind(shown, card), shown].find(
    (blob) => blob && blob.size <= MESSAGE_BYTES,
  );
  const small = bytes ?? (await redraw(photo));
  if (!small) return { problem: "The photo is too large for the extension to send." };
  return send({ kind: "upload", base64: await base64(small) });
}

function send(errand: Errand): Promise<Uploaded> {
  return chrome.runtime.sendMessage(errand).then((reply) => reply ?? {});
}

/** Reads with no more rights than the page has itself. */
async function read(url: string): Promise<Blob | undefined> {
  if (!url) return;
  const response = await fetch(url, { cache: "force-cache" }).catch(() => undefined);
  return response?.ok ? response.blob() : undefined;
}

/** Copies the pixels of a canvas, or of a preview whose `blob:` address is no more. */
async function redraw(photo: Element): Promise<Blob | undefined> {
  try {
    const image = await createImageBitmap(photo as HTMLImageElement | HTMLCanvasElement);
    const scale = Math.min(1, REDRAWN_SIDE / Math.max(image.width, image.height));
    const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
  } catch {
    // The pixels belong to another origin.
    return undefined;
  }
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
