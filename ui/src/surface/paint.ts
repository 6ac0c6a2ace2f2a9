import { delay } from "../delay";
import { isBehind } from "../pace";

/** Tells when what was just drawn is on the screen. */
export class PaintWatch {
  readonly #holds = new Set<Promise<unknown>>();

  /** Makes {@link painted} wait until `loaded` has succeeded or failed. */
  hold(loaded: Promise<unknown>): void {
    const hold: Promise<unknown> = Promise.allSettled([loaded]).then(() => this.#holds.delete(hold));
    this.#holds.add(hold);
  }

  /** What has loaded may go on to load more: a component, then its library, then its data. */
  async painted(): Promise<void> {
    await nextFrame();
    while (this.#holds.size > 0 || isBehind()) {
      await Promise.all(this.#holds);
      await nextFrame();
    }
  }
}

/** Resolves after the next frame. A hidden browser tab has no frames and slow timers, so there a message stands in. */
export async function nextFrame(): Promise<void> {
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
