/** The server waits a second for "painted". This leaves time for the report to reach it. */
const LONGEST_HOLD_MS = 800;

/** Tells when what was just drawn is on the screen. */
export class PaintWatch {
  readonly #holds = new Set<Promise<unknown>>();

  /** `patience` bounds every wait, in milliseconds. */
  constructor(readonly patience = LONGEST_HOLD_MS) {}

  /** Makes {@link painted} wait for `loaded`. */
  hold(loaded: Promise<unknown>): void {
    const hold = Promise.race([Promise.allSettled([loaded]), delay(this.patience)]);
    this.#holds.add(hold);
    hold.then(() => this.#holds.delete(hold));
  }

  async painted(): Promise<void> {
    await Promise.race([this.#settled(), delay(this.patience)]);
  }

  /** What has loaded may go on to load more: a component, then its library, then its data. */
  async #settled(): Promise<void> {
    await nextFrame();
    while (this.#holds.size > 0) {
      await Promise.all(this.#holds);
      await nextFrame();
    }
  }
}

function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Resolves after the next frame. A hidden browser tab has no frames and slow timers, so there a message stands in. */
async function nextFrame(): Promise<void> {
  if (!document.hidden) await frameOrHiding();
  if (!document.hidden) return delay(0);
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

function frameOrHiding(): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      document.removeEventListener("visibilitychange", done);
      resolve();
    };
    document.addEventListener("visibilitychange", done);
    requestAnimationFrame(done);
  });
}
