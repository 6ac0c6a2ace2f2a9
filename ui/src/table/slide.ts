// A browser cannot make an element as tall as a million rows, so the scroller holds MAX_SCROLLED of them, and
// that run slides along the whole. Dragging the scrollbar covers all rows; the wheel and keys skip none.

import { signal } from "@preact/signals";
import { MAX_SCROLLED, ROW_HEIGHT } from "./scroller";

/** Within this many rows of either end the run does not slide, so that the ends of both are reached together. */
const REST = 2000;

/** How far along a number of rows one of them is, from 0 to 1, not counting the rests. */
function progress(row: number, rows: number): number {
  return Math.min(Math.max((row - REST) / (rows - 2 * REST), 0), 1);
}

export class Slide {
  /** How many rows come before those in the scroller. */
  readonly skipped = signal(0);
  #top = 0;

  /** Call it when the scroller has moved, or the count of rows has changed. */
  follow(scroller: HTMLElement, count: number): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    // Folded away, a scroller measures zero.
    if (clientHeight === 0) return;
    const spare = Math.max(count - MAX_SCROLLED, 0);
    const row = scrollTop / ROW_HEIGHT;
    const jumped = Math.abs(scrollTop - this.#top) > 4 * clientHeight;
    if (!spare || jumped || scrollTop === 0 || scrollTop + clientHeight >= scrollHeight - 1) {
      this.skipped.value = Math.round(spare * progress(row, MAX_SCROLLED));
    } else {
      // Small steps leave the scrollbar behind. Moving it and the run against each other holds the rows still.
      const skipped = this.skipped.peek();
      const due = Math.round(spare * progress(skipped + row, count));
      if (due !== skipped && (Math.abs(due - skipped) > REST / 2 || due === 0 || due === spare)) {
        scroller.scrollTop += (skipped - due) * ROW_HEIGHT;
        this.skipped.value = due;
      }
    }
    this.#top = scroller.scrollTop;
  }
}
