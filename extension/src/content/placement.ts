/** Chooses where the panel goes: near the field, and never over it or over the site's own list. */

const GAP = 8;
const [WIDTH, HEIGHT, LEAST_HEIGHT] = [360, 420, 210];

interface Obstacles {
  field: DOMRect;
  lists: DOMRect[];
  /** The photo and the buttons that save, which are better left in view. */
  wanted: DOMRect[];
  /** Whether the site may open a list below the field. */
  mayDrop: boolean;
}

function overlap(one: DOMRect, other: DOMRect): number {
  const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** `held` is the side in use, which is left only for a clearly better one. */
export function place(
  { field, lists, wanted, mayDrop }: Obstacles,
  held?: string,
): { side: string; rect: DOMRect } | undefined {
  const { clientWidth: viewWidth } = document.documentElement;
  const width = Math.min(WIDTH, viewWidth - 2 * GAP);
  const height = Math.min(HEIGHT, innerHeight - 2 * GAP);
  const taken = [field, ...lists];
  const top = Math.min(...taken.map((rect) => rect.top)) - GAP;
  const bottom = Math.max(...taken.map((rect) => rect.bottom)) + GAP;
  const right = Math.max(...taken.map((rect) => rect.right)) + GAP;
  const left = Math.min(...taken.map((rect) => rect.left)) - GAP;
  const clampX = (x: number) => Math.max(GAP, Math.min(x, viewWidth - GAP - width));
  const y = Math.max(GAP, Math.min(field.top, innerHeight - GAP - height));
  const [below, above] = [
    Math.min(height, innerHeight - GAP - bottom),
    Math.min(height, top - GAP),
  ];
  const sides: Record<string, DOMRect> = {
    right: new DOMRect(right, y, width, height),
    below: new DOMRect(clampX(field.left), bottom, width, below),
    belowEnd: new DOMRect(clampX(field.right - width), bottom, width, below),
    left: new DOMRect(left - width, y, width, height),
    above: new DOMRect(clampX(field.left), top - above, width, above),
    aboveEnd: new DOMRect(clampX(field.right - width), top - above, width, above),
  };
  const costs = Object.entries(sides)
    .filter(
      ([, rect]) => rect.left >= 0 && rect.right <= viewWidth && rect.height > LEAST_HEIGHT / 2,
    )
    .map(([side, rect], order) => {
      const hidden = wanted.map(
        (other) => overlap(rect, other) / (other.width * other.height || 1),
      );
      const cost =
        hidden.reduce((sum, share) => sum + share, 0) +
        (1 - rect.height / HEIGHT) * (rect.height < LEAST_HEIGHT ? 6 : 1.5) +
        (mayDrop && side.startsWith("below") ? 0.7 : 0) +
        (side === held ? -0.6 : 0) +
        order * 0.03;
      return { side, rect, cost };
    });
  return costs.sort((one, other) => one.cost - other.cost)[0];
}
