/** Two taps or key presses this close in time, and two taps this close in pixels, are one press. */
const DOUBLE = { ms: 500, pixels: 24 };

/** The latest press, until the user types or chooses something. */
let last: { control: EventTarget | null; at: number; x: number; y: number } | undefined;
let touching = false;

const forget = () => {
  last = undefined;
};
addEventListener("input", forget, true);
addEventListener("keydown", ({ key }) => key === "Enter" || key === " " || forget(), true);
addEventListener(
  "pointerdown",
  ({ pointerType }) => {
    touching = pointerType !== "mouse";
  },
  true,
);

/**
 * Whether a click or key is the second half of a double press. Browsers count a mouse's clicks, but not keys, and
 * not all of them taps. A second click or tap counts even if it lands on another control, as it does when the
 * first one has already replaced what was there.
 */
export function isSecondPress(event: MouseEvent | KeyboardEvent): boolean {
  const { clientX: x = 0, clientY: y = 0 } = event as Partial<MouseEvent>;
  const before = last;
  last = { control: event.currentTarget, at: event.timeStamp, x, y };
  if (event.detail > 1) return true;
  if (!event.isTrusted || !before || last.at - before.at > DOUBLE.ms) return false;
  if (event.detail === 0) return before.control === last.control;
  return touching && Math.hypot(x - before.x, y - before.y) < DOUBLE.pixels;
}

/** Button props that count a double press, or a key held down, as one. */
export function once(press?: () => void) {
  return {
    onClick(event: MouseEvent) {
      if (isSecondPress(event)) event.preventDefault();
      else press?.();
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    },
  };
}
