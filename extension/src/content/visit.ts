import { Conversation } from "../client/conversation";
import type { Link } from "../client/link";
import { messageOf } from "../dom";
import { Tagger } from "../panel/tagger";
import type { Pointed, Uploaded } from "../wire";
import { about } from "./about";
import { isShown } from "./gestures";
import { Layer } from "./layer";
import type { Originals } from "./originals";
import { addressOf, cardOf, photoOf } from "./photo";
import { place } from "./placement";
import type { SiteField } from "./site-field";
import { upload } from "./upload";

/** What outlives a visit to a photo, so that coming back to it resumes its session. */
export interface Memory {
  session?: string;
  photoId?: string;
  page?: string;
}

/** What one page's visits share. */
export interface Surroundings {
  link: Link;
  originals: Originals;
  pointed: Pointed;
  /** The very picture that the person pointed at for a field, where a selector can't tell. */
  chosen: WeakMap<Element, Element>;
  memories: Map<string | Element, Memory>;
  pointAtPhoto(): void;
  hide(): void;
}

const SAVE = "[type=submit], form button:not([type])";

/** One field while it is about one photo: its session, its panel and the panel's place. */
export class Visit {
  readonly layer = new Layer("tagahead-panel");
  /** The origin that the photo lies on, if the person has yet to allow it. */
  needs?: string;
  private readonly ended = new AbortController();
  private readonly address = location.href;
  private card: Element;
  private readonly conversation: Conversation;
  private readonly tagger: Tagger;
  private photo?: Element;
  private photoAddress = "";
  private memory: Memory = {};
  private isUploading = false;
  private isOnline = false;
  private side?: string;

  constructor(
    readonly field: SiteField,
    private readonly page: Surroundings,
  ) {
    const { signal } = this.ended;
    this.card = cardOf(field, page.pointed);
    this.adopt(this.findPhoto());
    const { session, photoId } = this.memory;
    const known = {
      ...about(this.card, this.photo, field.site),
      tags: field.tags(),
      photo: photoId,
    };
    this.conversation = new Conversation(page.link, known, session);
    this.conversation.onPhotoLost = () => {
      this.memory.photoId = undefined;
      void this.sendPhoto();
    };
    const isCurrent = () => this.isCurrent;
    this.tagger = new Tagger(field, this.conversation, { signal, close: page.hide, isCurrent });
    this.layer.surface.append(this.tagger.panel.element);
    page.link.listen((news) => {
      if (news.kind !== "link") return;
      this.isOnline = news.state === "online";
      void this.sendPhoto();
    }, signal);
  }

  get isBusy(): boolean {
    return this.tagger.isBusy;
  }

  /** Whether the field is still there, and still about the same photo. */
  get isCurrent(): boolean {
    if (!this.field.input.isConnected) return this.isBusy;
    const isSamePage = location.href === this.address;
    if (!this.photo) return isSamePage;
    const photo = this.findPhoto();
    if (!this.photoAddress) return photo === this.photo && isSamePage;
    return photo !== undefined && addressOf(photo) === this.photoAddress;
  }

  /** Takes up a photo that has appeared late; false if the field has passed to another photo. */
  follow(): boolean {
    if (!this.isCurrent) return false;
    if (this.photo || !this.findPhoto()) return true;
    // It may have come with a tag field of its own.
    this.card = cardOf(this.field, this.page.pointed);
    const photo = this.findPhoto();
    if (!photo) return true;
    if (this.page.memories.has(addressOf(photo) || photo)) return false;
    this.adopt(photo);
    this.conversation.update(about(this.card, photo, this.field.site));
    void this.sendPhoto();
    return true;
  }

  show(): void {
    const box = this.field.box.getBoundingClientRect();
    const rects = (parts: Element[]) => parts.map((part) => part.getBoundingClientRect());
    const wanted = [...document.querySelectorAll(SAVE), ...(this.photo ? [this.photo] : [])];
    const spot = place(
      {
        field: box,
        lists: rects(this.field.lists()),
        wanted: rects(wanted.filter(isShown)),
        mayDrop: Boolean(this.field.site.widget?.list) || this.field.ownsArrows(),
      },
      this.side,
    );
    const isInView = box.bottom > 0 && box.top < innerHeight && this.field.input.checkVisibility();
    // A post without a photo has no use for the panel until a hashtag is begun.
    const isIdle = this.field.site.syntax === "hashtags" && !this.photo && !this.field.typed();
    if (!spot || !isInView || isIdle) return this.hide();
    this.layer.show(this.field.input);
    const { element, list } = this.tagger.panel;
    // Under the pointer it stays put, unless it would come to cover the field.
    if (list.isHovered && spot.side === this.side && /left|right/.test(spot.side)) return;
    this.side = spot.side;
    this.layer.surface.style.left = `${spot.rect.left}px`;
    this.layer.surface.style.top = `${spot.rect.top}px`;
    element.style.height = `${spot.rect.height}px`;
  }

  hide(): void {
    this.layer.hide();
    this.tagger.panel.list.isHovered = false;
    this.tagger.panel.list.leave();
  }

  end(): void {
    this.memory.session = this.conversation.session;
    this.layer.hide();
    this.ended.abort();
  }

  async sendPhoto(): Promise<void> {
    const { photo, memory, tagger } = this;
    if (!photo) {
      const action = { label: "Point to it", run: this.page.pointAtPhoto };
      return tagger.explainPhoto({
        text: "No photo found for this field.",
        action,
      });
    }
    if (!this.isOnline || this.isUploading || memory.photoId) return;
    tagger.explainPhoto();
    this.isUploading = true;
    const { id, needs, problem }: Uploaded = await upload(
      photo,
      this.card,
      this.page.originals,
    ).catch((error) => ({ problem: messageOf(error) }));
    this.isUploading = false;
    this.needs = needs;
    memory.photoId = id;
    if (id) return this.conversation.update({ photo: id });
    const where =
      needs && `The photo is on ${new URL(needs).host}. Allow that from tagahead's toolbar button.`;
    const text = where ?? problem;
    if (text) tagger.explainPhoto({ text, isProblem: true });
  }

  private findPhoto(): Element | undefined {
    const chosen = this.page.chosen.get(this.field.input);
    return chosen?.isConnected ? chosen : photoOf(this.field, this.card, this.page.pointed);
  }

  private adopt(photo?: Element): void {
    this.photo = photo;
    this.photoAddress = photo ? addressOf(photo) : "";
    // Without an address, only the element and the page tell one photo from the next.
    const key = this.photoAddress || (photo ?? this.field.input);
    const known = this.page.memories.get(key);
    const isKnown = known && (this.photoAddress || known.page === this.address);
    this.memory = isKnown ? known : { page: this.address };
    this.page.memories.set(key, this.memory);
  }
}
