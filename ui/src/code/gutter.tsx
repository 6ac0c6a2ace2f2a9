// Choosing lines to comment on, in a diff, a listing or a log. Each line has a button, and the one with the focus is the
// line cursor.

import "./gutter.css";
import { type ReadonlySignal, signal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { useKeys, useReview } from "../review/hooks";
import type { SurfaceReview } from "../review/state";
import type { Spot } from "../wire";
import { loadBox } from "./notes";

/** How near to an end of the view a drag starts to scroll, in pixels. */
const EDGE = 40;

/** Some lines, with their text if a replacement can be suggested for it. */
export interface Choice {
  spot: Spot;
  quote?: string;
}

/** What a component knows about its lines. */
export interface Ruler<Line> {
  /** The line that an element draws. It is the parent of the line's button. */
  lineOf(element: HTMLElement): Line | undefined;
  /** The lines from one to another, in either order, unless one comment cannot span them. */
  between(anchor: Line, head: Line): Choice | undefined;
}

interface ButtonProps {
  number?: number;
  /** Set where lines stand side by side. */
  column?: string;
  description?: string;
  /** Tab stops at it. */
  first?: boolean;
}

/** It is called, not mounted, since there is one for each line. */
export function lineButton({ number, column, description, first }: ButtonProps) {
  return (
    <button
      type="button"
      class="line-button"
      name={column}
      tabIndex={first ? 0 : -1}
      aria-label={number ? `Comment on line ${number}` : "Comment on this line"}
      aria-description={description}
    />
  );
}

/** Whether lines have buttons. */
export const takesComments = (review?: SurfaceReview): review is SurfaceReview =>
  !!review && !review.readOnly;

/** Makes the buttons in `root` work. The signal has the lines that are being chosen. */
export function useGutter<Line>(
  root: RefObject<HTMLElement | null>,
  ruler: Ruler<Line>,
): ReadonlySignal<Choice | undefined> {
  const review = useReview();
  const gutter = useMemo(() => new Gutter(ruler), []);
  gutter.ruler = ruler;
  useLayoutEffect(
    () => (takesComments(review) ? gutter.listen(root.current as HTMLElement, review) : undefined),
    [review],
  );
  // The arrows are handled where they arrive, and are here to be listed.
  const elsewhere = () => false;
  useKeys([
    { key: "c", label: "Comment on the line at the cursor or the pointer", run: () => gutter.comment() },
    { key: "ArrowDown", label: "Line cursor down; with Shift, choose several lines", run: elsewhere },
    { key: "ArrowUp", label: "Line cursor up", run: elsewhere },
  ]);
  return gutter.chosen;
}

function buttonOf(target: EventTarget | null): HTMLButtonElement | undefined {
  return target instanceof HTMLButtonElement && target.matches(".line-button") ? target : undefined;
}

class Gutter<Line> {
  readonly chosen = signal<Choice>();
  #root?: HTMLElement;
  #review?: SurfaceReview;
  /** Where Shift extends from, and the id of the box that was opened there. */
  #anchor?: Line;
  #box?: string;
  /** The one button that Tab stops at. */
  #stop?: HTMLElement | null;

  constructor(public ruler: Ruler<Line>) {}

  listen(root: HTMLElement, review: SurfaceReview): () => void {
    this.#root = root;
    this.#review = review;
    const listening = new AbortController();
    const { signal } = listening;
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      handle: (button: HTMLButtonElement, event: HTMLElementEventMap[Type]) => void,
    ) => {
      const listener = (event: HTMLElementEventMap[Type]) => {
        const button = buttonOf(event.target);
        if (button) handle(button, event);
      };
      root.addEventListener(type, listener, { signal });
    };
    // What is typed right after the box is asked for must not be lost to its loading.
    for (const type of ["pointerover", "focusin"])
      root.addEventListener(type, loadBox, { signal, once: true });
    on("click", (button, { shiftKey }) => this.#press(button, shiftKey));
    on("mousedown", (button, event) => this.#drag(button, event, signal));
    on("focusin", (button) => this.#stopAt(button));
    on("focusout", (_, { relatedTarget }) => {
      if (!buttonOf(relatedTarget)) this.chosen.value = undefined;
    });
    root.addEventListener("keydown", (event) => this.#onKeyDown(event), { signal });
    return () => listening.abort();
  }

  /** Comments at the cursor or the pointer, or else shows the cursor. It returns false if the user is elsewhere. */
  comment(): boolean {
    const root = this.#root;
    if (!root) return false;
    const focused = root.contains(document.activeElement);
    const cursor = focused && buttonOf(document.activeElement);
    const button =
      cursor && this.#isInView(cursor) ? cursor : buttonOf(root.querySelector(":hover > .line-button"));
    if (button) this.#press(button, false);
    else if (focused) this.#firstInView()?.focus({ preventScroll: true });
    return !!button || focused;
  }

  #lineOf(button: HTMLElement): Line | undefined {
    return this.ruler.lineOf(button.parentElement as HTMLElement);
  }

  #press(button: HTMLElement, extend: boolean): void {
    const line = this.#lineOf(button);
    if (line === undefined) return;
    const box = this.#review?.openBoxes.peek().find(({ id }) => id === this.#box);
    const range = extend && box && this.#anchor !== undefined && this.ruler.between(this.#anchor, line);
    if (range) {
      this.#review?.boxes.move(box, [range.spot], range.quote);
      return;
    }
    const chosen = this.chosen.peek();
    if (!chosen) this.#anchor = line;
    this.#open(chosen ?? this.ruler.between(line, line));
  }

  #open(choice?: Choice): void {
    this.chosen.value = undefined;
    if (choice) this.#box = this.#review?.comment([choice.spot], choice.quote).id;
  }

  /** A press that ends on another line chooses all between. One that does not is a click. */
  #drag(start: HTMLElement, event: MouseEvent, mounted: AbortSignal): void {
    const root = this.#root as HTMLElement;
    const anchor = this.#lineOf(start);
    if (event.button !== 0 || anchor === undefined) return;
    // No text gets selected, and the keys go to this component.
    event.preventDefault();
    this.chosen.value = undefined;
    if (event.shiftKey) return;
    getSelection()?.removeAllRanges();
    root.focus({ preventScroll: true });

    const dragging = new AbortController();
    const signal = AbortSignal.any([dragging.signal, mounted]);
    const { clientX } = event;
    let { clientY } = event;
    let head = start;
    const follow = () => {
      const button = buttonOf(document.elementFromPoint(clientX, clientY));
      const line = button && button !== head ? this.#lineOf(button) : undefined;
      const range = line !== undefined && this.ruler.between(anchor, line);
      if (!button || !range) return;
      head = button;
      this.chosen.value = button === start ? undefined : range;
    };
    const scroll = () => {
      if (signal.aborted) return;
      const { top, bottom } = root.getBoundingClientRect();
      const beyond = Math.max(clientY - bottom + EDGE, 0) - Math.max(top + EDGE - clientY, 0);
      if (this.chosen.peek()) root.scrollTop += beyond / 4;
      follow();
      requestAnimationFrame(scroll);
    };
    const move = (event: MouseEvent) => {
      clientY = event.clientY;
      follow();
    };
    const release = () => {
      dragging.abort();
      if (!this.chosen.peek()) return;
      this.#anchor = anchor;
      this.#open(this.chosen.peek());
    };
    document.addEventListener("mousemove", move, { signal });
    document.addEventListener("mouseup", release, { signal });
    scroll();
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { key, target, shiftKey } = event;
    const cursor = buttonOf(target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Tab") {
      if (!cursor) this.#stopAt(this.#firstInView());
      return;
    }
    if (!cursor) return;
    if (key === "ArrowDown" || key === "ArrowUp") this.#step(cursor, key === "ArrowDown" ? 1 : -1, shiftKey);
    else if (cursor.name && (key === "ArrowLeft" || key === "ArrowRight")) {
      const line = cursor.parentElement as HTMLElement;
      const beside = key === "ArrowLeft" ? line.previousElementSibling : line.nextElementSibling;
      this.chosen.value = undefined;
      beside?.querySelector("button")?.focus({ preventScroll: true });
    } else if (key === "Escape") {
      if (!this.chosen.peek()) this.#root?.focus({ preventScroll: true });
      this.chosen.value = undefined;
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #step(cursor: HTMLButtonElement, by: number, extend: boolean): void {
    const column = this.#buttons().filter(({ name }) => name === cursor.name);
    // Lines are drawn only around the view, so a cursor that was left behind has no neighbours.
    const next = this.#isInView(cursor) ? column[column.indexOf(cursor) + by] : this.#firstInView();
    const head = next && this.#lineOf(next);
    if (!next || head === undefined) return;
    if (extend && !this.chosen.peek()) this.#anchor = this.#lineOf(cursor);
    const range = extend && this.#anchor !== undefined ? this.ruler.between(this.#anchor, head) : undefined;
    if (extend && !range) return;
    this.chosen.value = range;
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
  }

  #buttons(): HTMLButtonElement[] {
    return [...(this.#root?.querySelectorAll<HTMLButtonElement>(".line-button") ?? [])];
  }

  #isInView(button: HTMLElement): boolean {
    const view = (this.#root as HTMLElement).getBoundingClientRect();
    const { top, bottom } = button.getBoundingClientRect();
    return bottom > Math.max(view.top, 0) && top < Math.min(view.bottom, innerHeight);
  }

  /** The first button that nothing covers, such as a header that sticks. */
  #firstInView(): HTMLElement | undefined {
    const buttons = this.#buttons().filter((button) => this.#isInView(button));
    const isBare = (button: HTMLElement) => {
      const { x, y } = button.getBoundingClientRect();
      return document.elementFromPoint(x + 2, y + 2) === button;
    };
    return buttons.find(isBare) ?? buttons[0];
  }

  #stopAt(button?: HTMLElement): void {
    if (!button) return;
    this.#stop ??= this.#root?.querySelector<HTMLElement>('.line-button[tabindex="0"]');
    if (this.#stop) this.#stop.tabIndex = -1;
    this.#stop = button;
    button.tabIndex = 0;
  }
}
