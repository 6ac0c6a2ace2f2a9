import { computed, effect } from "@preact/signals";
import { coalesced } from "../data/live";
import type { SurfaceReview } from "./state";
import { isDraft } from "./threads";

/** Asks the server where the threads are, whenever that may have changed. Returns a function that stops. */
export function followStandings(review: SurfaceReview): () => void {
  const { session, id } = review;
  // The answer changes the threads too, so this names only what the answer depends on.
  const question = computed(() => {
    const stored = review.threads.value.filter(({ pending }) => !pending);
    if (stored.length === 0 || session.transport.status.value !== "online") return "";
    const drafts = stored.map((thread) => `${thread.id} ${thread.comments.filter(isDraft).length}`).sort();
    return JSON.stringify([review.view, review.since.value, session.versions.value[id], drafts]);
  });
  const ask = coalesced(async () => {
    const { view, since } = review;
    const asked = JSON.stringify([view, since.peek()]);
    // One that fails is asked again when the connection is back.
    const standings = await session
      .ask({ type: "review_standings", ...view, since: since.peek() })
      .catch(() => undefined);
    if (standings && asked === JSON.stringify([review.view, since.peek()])) review.settle(standings);
  });
  return effect(() => {
    if (question.value) queueMicrotask(ask);
  });
}
