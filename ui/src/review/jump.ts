import type { SurfaceReview } from "./state";

/** Goes to the next or the previous thread. */
export function step(review: SurfaceReview, by: 1 | -1): void {
  const threads = review.threads.value;
  const at = threads.findIndex(({ key }) => key === review.current.value);
  const next = threads.at((at < 0 && by < 0 ? -1 : at + by) % threads.length);
  if (next) review.select(next);
}
