// Where the user is in a log. The scroller holds a few hundred lines, which may wrap, between two spacers that stand for
// the bytes before and after them. So it needs no count of lines, and the scrollbar covers a log of any size.

import { signal } from "@preact/signals";
import { MAX_SCROLLED, ROW_HEIGHT } from "../table/scroller";
import type { LogRange, LogWindow } from "../wire";

/** Of a line that does not wrap, as in log.css. */
const LINE_HEIGHT = 19;
/** What a spacer takes a line to have. */
const LINE_BYTES = 60;
/** How many lines are held on each side of those in view. */
const MARGIN = 150;

/** A row, by its offset in the log, and how far below the top of the scroller it starts. */
interface Place {
  at: number;
  top: number;
}

const offsetOf = (row: Element) => Number((row as HTMLElement).dataset.at);

/** The pixels that a spacer has for each byte. */
export function scaleOf({ size, saved, missing }: LogWindow): number {
  return saved || missing ? 0 : Math.min(LINE_HEIGHT / LINE_BYTES, (MAX_SCROLLED * ROW_HEIGHT) / size);
}

export class Viewport {
  /** The user wants the end, and so stays with it. */
  readonly following = signal(true);
  /** The end is out of view. */
  readonly away = signal(false);
  scroller: HTMLElement | null = null;
  /** A button of the mouse is down on the lines, so a selection may be about to begin. */
  pressed = false;
  /** The keys of the notes that the user is writing in. */
  writing: string[] = [];
  #shown?: LogWindow;
  #place: Place = { at: 0, top: 0 };
  /** The last position that is known. Any other is the user's doing. */
  #scrollTop = 0;

  /** The offset of the first row in view. */
  get at(): number {
    return this.#place.at;
  }

  get #rows(): HTMLElement[] {
    return [...(this.scroller?.querySelectorAll<HTMLElement>("[data-at]") ?? [])];
  }

  /** The first and last rows that the user has selected. */
  #selected(): HTMLElement[] {
    const selection = getSelection();
    if (!selection || selection.isCollapsed || !this.scroller?.contains(selection.anchorNode)) return [];
    const rows = this.#rows.filter((row) => selection.containsNode(row, true));
    return [...rows.slice(0, 1), ...rows.slice(-1)];
  }

  /** Whether a box is open and in view, where it must stay. */
  get #isWriting(): boolean {
    const { scroller } = this;
    return this.writing.some((key) => {
      const note = scroller?.querySelector<HTMLElement>(`[data-note="${CSS.escape(key)}"]`);
      if (!note || !scroller) return false;
      const [view, own] = [scroller.getBoundingClientRect(), note.getBoundingClientRect()];
      // One that has just opened under the last line in view is about to be scrolled to.
      return own.bottom > view.top && own.top < view.bottom + 2 * LINE_HEIGHT;
    });
  }

  /** Whether it keeps to the end at present. */
  get pinned(): boolean {
    return this.following.peek() && !this.pressed && this.#selected().length === 0 && !this.#isWriting;
  }

  /** The lines to ask for. Those that are selected stay, or the selection would be lost. */
  wanted(): Pick<LogRange, "at" | "edition" | "before" | "after"> {
    const lines = Math.ceil((this.scroller?.clientHeight ?? 0) / LINE_HEIGHT);
    if (this.pinned || !this.#shown) return { before: lines + MARGIN, after: 0 };
    const rows = this.#rows;
    const top = rows.findLastIndex((row) => offsetOf(row) <= this.at);
    const reach = this.#selected().map((row) => rows.indexOf(row) - top);
    return {
      at: this.at,
      edition: this.#shown.edition,
      before: Math.max(MARGIN, ...reach.map((distance) => -distance)),
      after: Math.max(lines + MARGIN, ...reach),
    };
  }

  /** Takes note of where the user has scrolled to, and returns whether that calls for other lines. */
  notice(): boolean {
    const shown = this.#shown;
    // Folded away, a scroller measures zero.
    if (!shown || !this.scroller?.clientHeight || this.scroller.scrollTop === this.#scrollTop) return false;
    const { scrollTop, clientHeight } = this.scroller;
    this.#scrollTop = scrollTop;
    this.away.value = !this.#atBottom(this.scroller);
    // A box only interrupts following, though the view moves to make room for it.
    this.following.value = !this.away.peek() || (this.following.peek() && this.#isWriting);
    const [above, below] = this.#measure(this.scroller, shown);
    const near = (MARGIN * LINE_HEIGHT) / 2;
    // What has the focus is about to go with its line.
    const focused = this.scroller.querySelector(":focus")?.getBoundingClientRect();
    const view = this.scroller.getBoundingClientRect();
    if (focused && (focused.bottom < view.top - near || focused.top > view.bottom + near))
      this.scroller.focus({ preventScroll: true });
    return (
      scaleOf(shown) > 0 &&
      ((shown.start > 0 && scrollTop < above + near) ||
        (shown.end < shown.size && scrollTop + clientHeight > below - near))
    );
  }

  #atBottom({ scrollTop, scrollHeight, clientHeight }: HTMLElement): boolean {
    // A smooth scroll starts with a step of a few pixels, which must count as leaving.
    return scrollHeight - scrollTop - clientHeight < 2;
  }

  /** Finds the place that the scroller is at, and returns where its rows begin and end. */
  #measure({ scrollTop, clientHeight }: HTMLElement, shown: LogWindow): [number, number] {
    const rows = this.#rows;
    const last = rows.at(-1);
    const [above, below] = [rows[0]?.offsetTop ?? 0, last ? last.offsetTop + last.offsetHeight : 0];
    // Comments can fill the view after the last row.
    const row =
      rows.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > scrollTop) ??
      (shown.end === shown.size ? last : undefined);
    const scale = scaleOf(shown) || 1;
    if (scrollTop === 0) this.#place = { at: 0, top: 0 };
    else if (!row) this.#place = { at: shown.end + Math.round((scrollTop - below) / scale), top: 0 };
    else if (scrollTop + clientHeight < above) this.#place = { at: Math.round(scrollTop / scale), top: 0 };
    else this.#place = { at: offsetOf(row), top: row.offsetTop - scrollTop };
    return [above, below];
  }

  /** Leaves the end for a row. Call {@link restore} next. */
  goTo(at: number): void {
    const row = this.#rows.find((row) => offsetOf(row) === at);
    const { clientHeight = 0, scrollTop = 0 } = this.scroller ?? {};
    const top = row ? row.offsetTop - scrollTop : -1;
    const inView = top >= 0 && top + 3 * LINE_HEIGHT < clientHeight;
    this.following.value = false;
    this.#place = { at, top: inView ? top : Math.round(clientHeight / 3) };
  }

  /** Scrolls to the end, or else to where the user was. Call it whenever the lines or their size have changed. */
  restore(shown = this.#shown, toEnd = false): void {
    const scroller = this.scroller;
    if (shown && this.#shown && shown.edition !== this.#shown.edition) this.following.value = true;
    const anew = shown?.edition !== this.#shown?.edition;
    this.#shown = shown;
    if (!shown || !scroller?.clientHeight) return;
    const pinned = anew || toEnd || this.pinned;
    const top = pinned ? scroller.scrollHeight - scroller.clientHeight : this.#topOf(shown);
    // Setting it ends a smooth scroll, so it is left alone if it is right.
    if (Math.abs(top - scroller.scrollTop) >= 1) scroller.scrollTop = top;
    this.#scrollTop = scroller.scrollTop;
    if (pinned) this.#measure(scroller, shown);
    this.away.value = !this.#atBottom(scroller);
  }

  #topOf(shown: LogWindow): number {
    const { at, top } = this.#place;
    if (at === 0) return 0;
    const rows = this.#rows;
    const row = rows.findLast((row) => offsetOf(row) <= at);
    if (!row) return at * scaleOf(shown);
    if (at < shown.end || shown.end === shown.size) return row.offsetTop - top;
    return row.offsetTop + row.offsetHeight + (at - shown.end) * scaleOf(shown);
  }
}
