// What the user can do to a thread.

import type { ReviewComment } from "../wire";
import type { SurfaceReview } from "./state";
import { bodyOf, type Discussion } from "./threads";

/** Whether replacement text makes sense for a thread. */
const quoteOf = ({ quote, origins = [] }: Discussion) =>
  origins.some(({ pin, row, log, side }) => pin || row || log || side === "old") ? undefined : quote;

/** Opens a box in a thread, or returns to the one that is open. */
function write(review: SurfaceReview, thread: Discussion, edited?: ReviewComment): void {
  const open = review.openBoxes.value.find((box) => box.thread === thread.id && box.edits === edited?.id);
  const about = { surface: review.id, revision: 0, spots: [], thread: thread.id, quote: quoteOf(thread) };
  review.select(thread);
  if (open) review.boxes.wanted.value = open.id;
  else review.boxes.open({ ...about, edits: edited?.id }, edited && bodyOf(edited));
}

export const reply = (review: SurfaceReview, thread: Discussion) => write(review, thread);

/** Takes a comment that has never left this tab out of the outbox, and returns whether it did. */
function takeBack(review: SurfaceReview, comment: ReviewComment): boolean {
  const waiting = review.pending.value.find(({ id, sent }) => id === comment.request && !sent);
  if (waiting) review.session.outbox.cancel(waiting.id);
  return !!waiting;
}

export function edit(review: SurfaceReview, thread: Discussion, comment: ReviewComment): void {
  const waiting = review.pending.value.find(({ id }) => id === comment.request);
  if (comment.id) write(review, thread, comment);
  else if (waiting && takeBack(review, comment)) review.session.reviews.restore(waiting);
}

export function remove(review: SurfaceReview, thread: Discussion, comment: ReviewComment): void {
  const { session } = review;
  if (comment.id)
    session.request({ type: "comment_delete", surface: review.id, comment: comment.id }, "Delete");
  else if (!takeBack(review, comment)) return;
  const spots = (thread.places.length ? thread.places : (thread.origins ?? [])).map(
    ({ order, ...spot }) => spot,
  );
  // One that is outdated goes back as it was made, so that it is not taken for a comment on what stands there now.
  const revision = thread.outdated && comment.revision ? comment.revision : review.view.revision;
  const about = comment === thread.comments[0] ? { spots, revision } : { replyTo: thread.id };
  review.deleted.value = { type: "comment", ...review.view, ...about, ...bodyOf(comment) };
}

export function resolve(review: SurfaceReview, { id, resolved }: Discussion): void {
  review.session.request(
    { type: "comment_resolve", surface: review.id, comment: id, resolved: !resolved },
    resolved ? "Reopen" : "Resolve",
  );
}
