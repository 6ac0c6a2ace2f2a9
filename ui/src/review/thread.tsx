import "./comment.css";
import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { once } from "../once";
import type { ReviewComment } from "../wire";
import { edit, remove, reply, resolve } from "./actions";
import { Body } from "./body";
import { CommentBox } from "./box";
import { useReview } from "./hooks";
import type { SurfaceReview } from "./state";
import { type Discussion, isDraft } from "./threads";

interface Props {
  thread: Discussion;
  /** Says where it is, for a thread that is not drawn there. */
  heading?: ComponentChildren;
}

/** A comment with its replies, and what the user can do about them. */
export function ThreadCard({ thread, heading }: Props) {
  const review = useReview() as SurfaceReview;
  const { key, id } = thread;
  const isCurrent = useMemo(() => computed(() => review.current.value === key), [review, key]).value;
  // Only a thread with a box follows the boxes.
  const boxes = useMemo(
    () =>
      computed(() => {
        const own = review.openBoxes.value.filter((box) => box.thread === id);
        return own.length > 0 ? own : undefined;
      }),
    [review, id],
  ).value;
  const [unfolded, setUnfolded] = useState(false);
  const { comments, resolved } = thread;
  const first = comments[0] as ReviewComment;
  const folded = resolved && !unfolded && !boxes && !comments.some(isDraft);
  const replyBox = boxes?.find((box) => !box.edits);
  const boxFor = (comment: ReviewComment) => comment.id && boxes?.find((box) => box.edits === comment.id);

  return (
    <article
      class="thread"
      data-review-ui
      data-thread={thread.key}
      aria-current={isCurrent || undefined}
      tabIndex={-1}
      onFocusIn={() => review.select(thread)}
    >
      {heading}
      {resolved && (
        <button
          type="button"
          class="thread-fold"
          aria-expanded={!folded}
          onClick={() => setUnfolded(!unfolded)}
        >
          <span class="comment-mark" data-tone="done">
            Resolved
          </span>
          {folded && <span dir="auto">{first.text}</span>}
        </button>
      )}
      {!folded &&
        comments.map((comment, i) => {
          const box = boxFor(comment);
          return box ? (
            <CommentBox key={box.id} box={box} />
          ) : (
            <Entry key={comment.request ?? i} {...{ review, thread, comment }} />
          );
        })}
      {replyBox && <CommentBox key={replyBox.id} box={replyBox} />}
      {!folded && !replyBox && !isDraft(first) && (
        <footer class="comment-tools">
          {!review.readOnly && (
            <>
              <button type="button" class="comment-action" onClick={() => reply(review, thread)}>
                Reply
              </button>
              <button
                type="button"
                class="comment-action"
                {...once(() => {
                  setUnfolded(false);
                  resolve(review, thread);
                })}
              >
                {resolved ? "Reopen" : "Resolve"}
              </button>
            </>
          )}
          {thread.addressed && <Addressed />}
        </footer>
      )}
    </article>
  );
}

/** Whoever reads an export need not be the one who wrote in it. */
export function authorOf({ readOnly }: SurfaceReview, { agent }: ReviewComment): string {
  return agent ? "Agent" : readOnly ? "Reviewer" : "You";
}

export function Addressed() {
  return (
    <span class="comment-mark" data-tone="done" title="The agent says that it has dealt with this">
      Addressed
    </span>
  );
}

interface EntryProps {
  review: SurfaceReview;
  thread: Discussion;
  comment: ReviewComment;
}

function Entry({ review, thread, comment }: EntryProps) {
  const draft = isDraft(comment);
  // One that is on its way has no id to name it by, and can no longer be taken back.
  const changeable =
    draft && (comment.id || review.pending.value.some((p) => p.id === comment.request && !p.sent));
  return (
    <div class="comment" data-agent={comment.agent}>
      <header>
        <strong title={new Date(comment.at).toLocaleString()}>{authorOf(review, comment)}</strong>
        {draft && (
          <span class="comment-mark" data-tone="draft">
            Draft
          </span>
        )}
        {changeable && (
          <span class="comment-buttons">
            <button type="button" class="comment-action" onClick={() => edit(review, thread, comment)}>
              Edit
            </button>
            {(comment !== thread.comments[0] || thread.comments.length === 1) && (
              <button type="button" class="comment-action" {...once(() => remove(review, thread, comment))}>
                Delete
              </button>
            )}
          </span>
        )}
      </header>
      <Body body={comment} quote={thread.quote} />
      {comment.id && thread.apart.includes(comment.id) && <Include review={review} id={comment.id} />}
    </div>
  );
}

function Include({ review: { included }, id }: { review: SurfaceReview; id: string }) {
  const toggle = () => {
    included.value = included.value.includes(id)
      ? included.value.filter((other) => other !== id)
      : [...included.value, id];
  };
  return (
    <p class="comment-apart">
      Written for an earlier version.
      <label>
        <input type="checkbox" checked={included.value.includes(id)} onChange={toggle} /> Include
      </label>
    </p>
  );
}
