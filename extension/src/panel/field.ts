/** A place where a photo's tags are written: a site's widget, a text box, or our own editor. */
export interface Field {
  /** Where the person types. */
  readonly input: HTMLElement;
  /** How many tags the site takes, and how many it asks for. */
  readonly most?: number;
  readonly least?: number;
  tags(): string[];
  /** The letters of the tag that is being typed. */
  typed(): string;
  /** Whether the down arrow means something to the site just now. */
  ownsArrows(): boolean;
  /**
   * Adds exactly this tag and reads it back, or throws the reason why not. If it `completes` what
   * is being typed, it replaces that. Resolves to the tag as the field now shows it.
   */
  add(tag: string, completes: boolean): Promise<string>;
  remove(tag: string): Promise<void>;
  /** `byHand` is false for a change that the site made by itself, which teaches nothing. */
  watch(onChange: (byHand: boolean) => void, signal: AbortSignal): void;
}
