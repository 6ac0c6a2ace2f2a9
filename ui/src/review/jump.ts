import { same } from "../same";
import { scrollerOf } from "../scroller";
import { nextFrame } from "../surface/paint";
import type { Place } from "../wire";
import { componentOf, Finder, shownIn } from "./places";
import type { SurfaceReview } from "./state";
import type { Discussion } from "./threads";

/** How long a linked file may take to be drawn. */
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
  const [place] = thread.places;
  review.select(thread);
  if (place) await reveal(review, place, () => review.current.peek() === thread.key);
  else review.listed.value = true;
}

async function reveal(review: SurfaceReview, place: Place, isWanted: () => boolean): Promise<void> {
  const { key, trail = [] } = place;
  const component = componentOf(review, key);
  if (!component) return;
  openTabs(component, review.frame);
  for (const target of review.targetsOf(key)) target.follow?.(trail);
  const end = performance.now() + PATIENCE_MS;
  do await nextFrame();
  while (!same(shownIn(review, key).trail ?? [], trail) && performance.now() < end);
  if (!isWanted()) return;

  const targets = review.targetsOf(key);
  await Promise.all(targets.map((target) => target.reveal?.(place)));
  if (!isWanted() || targets.some(({ draws }) => draws?.(place))) return;
  const finder = new Finder(review);
  const start = finder.rangeOf(place)?.startContainer.parentElement;
  for (let fold = start?.closest("details"); fold; fold = fold.parentElement?.closest("details"))
    fold.open = true;
  bringIntoView(start ?? component, () => finder.rangeOf(place)?.getClientRects()[0] ?? finder.rectOf(place));
}

function openTabs(component: Element, frame?: Element): void {
  const focused = document.activeElement as HTMLElement | null;
  for (let around: Element | null = component; around && around !== frame; around = around.parentElement) {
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
