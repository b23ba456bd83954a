/** The files that the person has chosen to upload. A preview lacks their EXIF; they don't. */

import { TYPABLE } from "./detect";

const SIDE = 12;
/** Mean difference, out of 255, below which two small copies are of one picture. */
const ALIKE = 9;
/** Decoding is slow, so a file that the page doesn't name is looked for among this many. */
const SEARCHED = 40;

export class Originals {
  private files: File[] = [];
  private readonly thumbnails = new WeakMap<File, Promise<ImageBitmap | undefined>>();

  /** Notes which files are chosen. None is opened until its tag field has focus. */
  constructor(signal: AbortSignal) {
    const note = (files?: FileList | null) => {
      const photos = [...(files ?? [])].filter((file) => /^(image\/|$)/.test(file.type));
      this.files = [...photos, ...this.files];
    };
    const options = { capture: true, signal };
    window.addEventListener(
      "change",
      (event) => note((event.target as HTMLInputElement).files),
      options,
    );
    window.addEventListener("drop", (event) => note(event.dataTransfer?.files), options);
  }

  /** The file that `preview` shows. Its `card` on the page may name the file. */
  async behind(preview: Blob, card: Element): Promise<File | undefined> {
    if (!this.files.length || this.files.some((file) => file.size === preview.size)) return;
    const shown = await createImageBitmap(preview).catch(() => undefined);
    if (!shown) return;
    const words = wordsIn(card);
    const named = this.files.filter((file) => words.includes(file.name));
    const wanted = sample(shown, shown);
    let best: { file?: File; difference: number } = { difference: ALIKE };
    for (const file of named.length ? named : this.files.slice(0, SEARCHED)) {
      const thumbnail = await this.thumbnail(file);
      // A format that the browser can't decode, such as HEIC, is known by its name alone.
      if (!thumbnail && named.length === 1) return file;
      if (!thumbnail) continue;
      const own = sample(thumbnail, shown);
      const difference =
        own.reduce((sum, value, at) => sum + Math.abs(value - (wanted[at] ?? 0)), 0) / own.length;
      if (difference < best.difference) best = { file, difference };
    }
    return best.file;
  }

  private thumbnail(file: File): Promise<ImageBitmap | undefined> {
    const options = { resizeWidth: 96, resizeQuality: "high" } as const;
    const made =
      this.thumbnails.get(file) ?? createImageBitmap(file, options).catch(() => undefined);
    this.thumbnails.set(file, made);
    return made;
  }
}

/** The captions and labels of a part of the page, without the text of its fields. */
function wordsIn(part: Node): string {
  if (!(part instanceof Element)) return part.textContent ?? "";
  if (part.matches(TYPABLE)) return "";
  const labels = [part.getAttribute("alt"), part.getAttribute("title")];
  return [...labels, ...[...part.childNodes].map(wordsIn)].join(" ");
}

/** The colours of the middle of an image, cut to the shape of `frame` as a preview may be. */
function sample(image: ImageBitmap, frame: ImageBitmap): number[] {
  const scale = Math.min(image.width / frame.width, image.height / frame.height);
  const [width, height] = [frame.width * scale, frame.height * scale];
  const side = SIDE * 8;
  const context = new OffscreenCanvas(side, side).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  const [left, top] = [(image.width - width) / 2, (image.height - height) / 2];
  context.drawImage(image, left, top, width, height, 0, 0, side, side);
  // Averaged by hand, since browsers differ in how they shrink.
  const { data } = context.getImageData(0, 0, side, side);
  const means = new Array<number>(SIDE * SIDE * 3).fill(0);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const cell = (Math.floor(pixel / side) >> 3) * SIDE + ((pixel % side) >> 3);
    for (const colour of [0, 1, 2]) {
      const at = cell * 3 + colour;
      means[at] = (means[at] ?? 0) + (data[pixel * 4 + colour] ?? 0) / 64;
    }
  }
  return means;
}
