import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { nextFrame } from "./paint";

/** Knows which revision of a surface the user was looking at when they acted. */
class Seen {
  #pressed?: number;
  #clicked?: number;

  constructor(public onScreen: number) {}

  get revision(): number {
    return this.#clicked ?? this.onScreen;
  }

  /** For the surface's element. A click is decided when the button goes down, and a redraw may come before it is up. */
  readonly listeners = {
    onPointerDownCapture: () => {
      this.#pressed = this.onScreen;
    },
    onClickCapture: ({ detail }: MouseEvent) => {
      if (detail === 0) return; // it came from a key
      this.#clicked = this.#pressed;
      setTimeout(() => {
        this.#clicked = undefined;
      });
    },
  };
}

export function useSeen(revision: number): Seen {
  const [seen] = useState(() => new Seen(revision));
  useLayoutEffect(() => {
    if (revision === seen.onScreen) return;
    nextFrame().then(() => {
      seen.onScreen = Math.max(seen.onScreen, revision);
    });
  }, [revision]);
  return seen;
}

/** How long a question that has just changed takes no click, in milliseconds. */
const READING_TIME = 500;

/**
 * Keeps a click that was aimed at one question from landing on the next. A question that changes all the time takes
 * clicks half of the time.
 */
export function useChangeGuard(asked: number | undefined): boolean {
  const [guarding, setGuarding] = useState(false);
  const last = useRef({ asked, at: -Infinity });
  useLayoutEffect(() => {
    if (asked === last.current.asked || performance.now() < last.current.at + 2 * READING_TIME) return;
    last.current = { asked, at: performance.now() };
    setGuarding(true);
    setTimeout(() => setGuarding(false), READING_TIME);
  }, [asked]);
  return guarding;
}
