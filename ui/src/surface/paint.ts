/** The server waits a second for "painted". This leaves time for the report to reach it. */
const LONGEST_HOLD_MS = 700;

/** Tells when what was just drawn is on the screen. */
export class PaintWatch {
  readonly #holds = new Set<Promise<unknown>>();

  /** Makes {@link painted} wait for `loaded`, though never for long. */
  hold(loaded: Promise<unknown>): void {
    const hold = Promise.race([Promise.allSettled([loaded]), delay(LONGEST_HOLD_MS)]);
    this.#holds.add(hold);
    hold.then(() => this.#holds.delete(hold));
  }

  async painted(): Promise<void> {
    const settled = nextFrame().then(() => Promise.all(this.#holds));
    await Promise.race([settled, delay(LONGEST_HOLD_MS)]);
  }
}

function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Resolves after the next frame. A hidden browser tab has no frames and slow timers, so there it waits for neither. */
async function nextFrame(): Promise<void> {
  if (document.hidden) return;
  await new Promise(requestAnimationFrame);
  await delay(0);
}
