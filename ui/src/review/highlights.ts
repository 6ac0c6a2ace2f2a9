// Commented text is marked with the CSS Custom Highlight API, which leaves the components' elements alone.

import { effect } from "@preact/signals";
import type { Spot } from "../wire";
import { show } from "./jump";
import { Finder } from "./places";
import type { SurfaceReview } from "./state";
import type { Discussion } from "./threads";

interface Found {
  range: Range;
  /** What it covered then. */
  text: string;
}

/** One surface's share of a highlight, whose name is the whole page's. */
class Marker {
  #ranges = new Set<Range>();

  constructor(
    private readonly name: string,
    private readonly priority: number,
  ) {}

  show(ranges: Set<Range>): void {
    if (!CSS.highlights) return;
    const highlight =
      CSS.highlights.get(this.name) ?? Object.assign(new Highlight(), { priority: this.priority });
    if (!CSS.highlights.has(this.name)) CSS.highlights.set(this.name, highlight);
    for (const range of this.#ranges) if (!ranges.has(range)) highlight.delete(range);
    for (const range of ranges) if (!this.#ranges.has(range)) highlight.add(range);
    this.#ranges = ranges;
  }
}

/** Highlights a surface's threads and boxes, and opens a thread at a click on its text. Returns a function that stops. */
export function highlight(review: SurfaceReview, surface: HTMLElement): () => void {
  const [plain, strong] = [new Marker("comment", 0), new Marker("comment-current", 1)];
  /** A spot that was looked for in vain is null, until the page changes. */
  let found = new Map<Spot, Found | null>();
  let changed = false;
  let threads = new Map<Range, Discussion>();
  let frame = 0;

  function draw(): void {
    const finder = new Finder(review);
    const before = found;
    found = new Map();
    function rangeOf(spot: Spot): Range | undefined {
      let known = before.get(spot);
      if (known === undefined || (changed && (!known || known.range.toString() !== known.text))) {
        const range = finder.rangeOf(spot);
        known = range ? { range, text: range.toString() } : null;
      }
      found.set(spot, known);
      return known?.range;
    }

    const current = new Set(
      review.openBoxes.value
        .flatMap((box) => (review.isInPlace(box) ? box.spots : []))
        .flatMap((spot) => rangeOf(spot) ?? []),
    );
    threads = new Map();
    for (const thread of review.threads.value) {
      const isCurrent = thread.key === review.current.value;
      if (thread.resolved && !isCurrent) continue;
      for (const range of thread.places.flatMap((place) => rangeOf(place) ?? [])) {
        threads.set(range, thread);
        if (isCurrent) current.add(range);
      }
    }
    plain.show(new Set(threads.keys()));
    strong.show(current);
    changed = false;
    frame = 0;
  }
  const schedule = () => {
    frame ||= requestAnimationFrame(draw);
  };

  function open({ target, clientX: x, clientY: y }: MouseEvent): void {
    if (!(target instanceof Element) || getSelection()?.type === "Range") return;
    if (target.closest("a[href], button, summary, input, [data-review-ui]")) return;
    const isHit = (range: Range) =>
      range.intersectsNode(target) &&
      [...range.getClientRects()].some(
        ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
      );
    // Of comments that overlap, the shortest could be reached in no other way.
    const [hit] = [...threads.keys()].filter(isHit).sort((a, b) => a.toString().length - b.toString().length);
    const thread = hit && threads.get(hit);
    if (thread) show(review, thread);
  }

  const observer = new MutationObserver((records) => {
    const inComponent = ({ target }: MutationRecord) =>
      !(target instanceof Element ? target : target.parentElement)?.closest("[data-review-ui]");
    changed ||= records.some(inComponent);
    if (changed) schedule();
  });
  observer.observe(surface, { subtree: true, childList: true, characterData: true });
  const stops = [
    effect(() => {
      review.threads.value;
      review.openBoxes.value;
      review.current.value;
      schedule();
    }),
    review.targets.subscribe(() => {
      found.clear();
      schedule();
    }),
  ];
  surface.addEventListener("click", open);
  return () => {
    for (const stop of stops) stop();
    observer.disconnect();
    surface.removeEventListener("click", open);
    cancelAnimationFrame(frame);
    for (const marker of [plain, strong]) marker.show(new Set());
  };
}
