import { same } from "../same";
import { scrollerOf } from "../scroller";
import { nextFrame } from "../surface/paint";
import { elementId, surfaceTabId } from "../tabs/ids";
import type { Place } from "../wire";
import type { Box } from "./boxes";
import { componentOf, Finder, shownIn } from "./places";
import type { SurfaceReview } from "./state";
import type { Discussion } from "./threads";

/** How long a component or its file may take to be drawn. */
const PATIENCE_MS = 3000;
/** What is this close to the edge of the view may be under a header or the bar. */
const EDGE = 96;

/** Goes to the next or the previous thread that is not resolved. */
export function step(review: SurfaceReview, by: 1 | -1): void {
  const current = review.current.value;
  const threads = review.threads.value.filter(({ key, resolved }) => !resolved || key === current);
  const at = threads.findIndex(({ key }) => key === current);
  const next = threads.at((at < 0 && by < 0 ? -1 : at + by) % threads.length);
  if (next) jump(review, next);
}

/** Opens a thread, and brings its place into view through whatever hides it. */
export async function jump(review: SurfaceReview, thread: Discussion): Promise<void> {
  const tab = document.getElementById(elementId("tab", { id: surfaceTabId(review.id) }));
  if (tab?.ariaSelected === "false") {
    tab.click();
    await nextFrame();
  }
  const [place] = thread.places;
  if (place && review.surface.peek()) {
    review.select(thread);
    await reveal(review, place, () => review.current.peek() === thread.key);
  } else {
    review.listed.value = true;
    await show(review, thread);
  }
}

/** Opens a thread, and brings the thread itself into view. */
export async function show(review: SurfaceReview, thread: Discussion): Promise<void> {
  review.select(thread);
  await nextFrame();
  document.querySelector(`[data-thread="${CSS.escape(thread.key)}"]`)?.scrollIntoView({ block: "nearest" });
}

/** Goes to a box that was left open, and gives it the focus. */
export async function resume(review: SurfaceReview, box: Box): Promise<void> {
  const thread = box.thread && review.threads.peek().find(({ id }) => id === box.thread);
  const spot = box.spots.at(-1);
  if (thread) await jump(review, thread);
  else if (spot && review.isAtSpot(box)) await reveal(review, { ...spot, order: [] }, () => true);
  else review.listed.value = true;
  review.boxes.wanted.value = box.id;
}

async function reveal(review: SurfaceReview, place: Place, isWanted: () => boolean): Promise<void> {
  const { key, trail = [] } = place;
  const component = await until(() => componentOf(review, key));
  if (!component) return;
  unfold(component, review);
  for (const target of review.targetsOf(key)) target.follow?.(trail);
  await nextFrame();
  await until(() => {
    const shown = shownIn(review, key);
    return same(shown.trail ?? [], trail) && (!place.version || shown.version);
  });
  if (!isWanted()) return;

  const targets = review.targetsOf(key);
  await Promise.all(targets.map((target) => target.reveal?.(place)));
  if (!isWanted() || targets.some(({ draws }) => draws?.(place))) return;
  const finder = new Finder(review);
  const start = finder.rangeOf(place)?.startContainer.parentElement;
  if (start) unfold(start, review);
  bringIntoView(start ?? component, () => finder.rangeOf(place)?.getClientRects()[0] ?? finder.rectOf(place));
}

async function until<T>(found: () => T): Promise<T> {
  const end = performance.now() + PATIENCE_MS;
  while (!found() && performance.now() < end) await nextFrame();
  return found();
}

/** Opens the tabs and folds of a surface that an element is in. */
export function unfold(element: Element, { frame }: SurfaceReview): void {
  const focused = document.activeElement as HTMLElement | null;
  for (let around: Element | null = element; around && around !== frame; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement) around.open = true;
    if (around.matches("[role=tabpanel][inert]"))
      document.getElementById(around.getAttribute("aria-labelledby") ?? "")?.click();
  }
  focused?.focus({ preventScroll: true });
}

/** Scrolls as little as it can: not at all for what is in plain view. */
function bringIntoView(element: Element, rectOf: () => DOMRect | undefined): void {
  for (
    let scroller = scrollerOf(element);
    scroller;
    scroller = scroller === document.scrollingElement ? null : scrollerOf(scroller)
  ) {
    const rect = rectOf() ?? element.getBoundingClientRect();
    const top = Math.max(scroller.getBoundingClientRect().top, 0);
    const height = Math.min(scroller.clientHeight, innerHeight);
    const edge = Math.min(EDGE, height / 4);
    // Its thread needs room below it.
    if (rect.top < top + edge || rect.top > top + height / 2)
      scroller.scrollBy({ top: rect.top - top - Math.max(edge, height / 4) });
  }
}
