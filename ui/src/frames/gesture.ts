// Whether a message from a frame follows something that the user did there. Content runs inside a trusted relay. A gesture
// activates a frame's ancestors but not its cross-origin descendants, so the relay's activation means that the user acted inside
// this very content. Activation lasts for seconds, so the content's frame also reports each gesture, which is good for one message.

const MAX_FOCUS_THEFTS = 3;

/** The relay's side. */
export class Gestures {
  #spent = false;
  #focusThefts = 0;

  /** A script that keeps taking the focus will catch a key meant for the page, so its gestures stop counting. */
  get userActed(): boolean {
    return navigator.userActivation.isActive && this.#focusThefts < MAX_FOCUS_THEFTS;
  }

  began(): void {
    this.#spent = false;
  }

  /** Returns whether there was a gesture that no message has used. */
  spend(): boolean {
    const had = this.userActed && !this.#spent;
    this.#spent ||= had;
    return had;
  }

  /** Returns whether the focus, which has just come to the frame, was taken by a script. */
  focusWasTaken(): boolean {
    if (!navigator.userActivation.isActive) this.#focusThefts++;
    return !navigator.userActivation.isActive;
  }
}

/** The content's side. It must run before any of the content's scripts, and `began` must be out of their reach. */
export function reportGestures(began: () => void): void {
  let pointed = false;
  function pointerDown({ isTrusted }: Event): void {
    if (!isTrusted) return;
    pointed = true;
    began();
  }
  // A screen reader may press without a pointer.
  function mouseDown({ isTrusted }: Event): void {
    if (!isTrusted) return;
    if (!pointed) began();
    pointed = false;
  }
  addEventListener("pointerdown", pointerDown, true);
  addEventListener("mousedown", mouseDown, true);
  addEventListener("keydown", ({ isTrusted, repeat }) => isTrusted && !repeat && began(), true);
}
