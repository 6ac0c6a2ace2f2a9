import { useLayoutEffect, useState } from "preact/hooks";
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
