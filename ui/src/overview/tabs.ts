// What the browser's tabs of Easel know of each other. Web Locks end with their tab, however that ends.

import { effect, type ReadonlySignal, signal } from "@preact/signals";

const FRONT = "easel:front";
const lookingAt = (session: string) => `easel:looking:${session}`;

export class BrowserTabs {
  #frontLocks = 0;

  /** `shown` is the id of the session that this tab shows. */
  constructor(shown: ReadonlySignal<string | undefined>) {
    const isLooking = () => !document.hidden && document.hasFocus();
    const looking = signal(isLooking());
    const check = () => {
      looking.value = isLooking();
    };
    for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, check);
    // The window hears nothing of the focus while that is in one of its frames.
    setInterval(check, 1000);
    this.#queueForFront(false);
    effect(() => {
      if (looking.value && !this.isFront) this.#queueForFront(true);
    });
    effect(() => {
      if (!looking.value || !shown.value) return;
      let release: () => void;
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      navigator.locks.request(lookingAt(shown.value), { mode: "shared" }, () => released);
      return () => release();
    });
  }

  /** Whether the user was in this tab last. */
  get isFront(): boolean {
    return this.#frontLocks > 0;
  }

  #queueForFront(steal: boolean): void {
    const hold = () => {
      this.#frontLocks++;
      return new Promise(() => {});
    };
    navigator.locks.request(FRONT, { steal }, hold).catch(() => {
      this.#frontLocks--;
      if (!steal) this.#queueForFront(false);
    });
  }

  /** Whether the user is looking at a session, in any tab. */
  async isLookingAt(session: string): Promise<boolean> {
    return !!(await navigator.locks.query()).held?.some(({ name }) => name === lookingAt(session));
  }
}
