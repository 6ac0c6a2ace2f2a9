import type { Ref } from "preact";
import { useEffect, useId } from "preact/hooks";
import { plural } from "../count";
import { Icon } from "../icon";
import { once } from "../once";
import type { Verdict } from "../wire";
import { batchOf, GIVEN, VERDICTS } from "./batch";
import { isComposing } from "./box";
import type { Box } from "./boxes";
import { resume } from "./jump";
import { Since } from "./since";
import type { SurfaceReview } from "./state";

interface Props {
  review: SurfaceReview;
  listed: boolean;
  /** The revision that the user saw when the press began. */
  seen?: { revision: number };
  element?: Ref<HTMLDivElement>;
}

/** The way to the list, where the review stands, and the buttons that send it. */
export function Bar({ review, listed, seen, element }: Props) {
  const batch = batchOf(review);
  const why = useId();
  const surface = review.surface.value;
  const open = review.threads.value.filter(({ resolved }) => !resolved).length;
  const last = review.rounds.value.at(-1);
  const asks = !!surface?.review;
  const barred = asks && !!surface.plan && !review.session.owner.value;
  const count = batch.count.value;
  const given =
    last?.revision === surface?.revision && count === 0 && !batch.note ? last?.verdict : undefined;
  const usual = !asks ? "comment" : count > 0 || barred ? "changes" : "approve";

  const button = (verdict: Verdict) => (
    <button
      type="button"
      class={verdict === usual && !given ? "button button-primary" : "button"}
      title={verdict === "comment" ? "Asks for answers, not edits (Ctrl-Shift-Enter)" : undefined}
      disabled={!batch.canSend(verdict)}
      aria-describedby={verdict === "approve" && barred ? why : undefined}
      {...once(() => batch.send(verdict, seen?.revision))}
    >
      {verdict === given && verdict !== "comment" && <Icon name="check" size={14} />}
      {VERDICTS[verdict]}
    </button>
  );

  return (
    // biome-ignore lint/a11y/useSemanticElements: it is not a set of fields
    <div ref={element} class="review-bar" role="group" aria-label="Review" data-review-ui>
      <div class="review-state">
        <button
          type="button"
          class="review-toggle"
          aria-expanded={listed}
          onClick={() => {
            review.listed.value = !listed;
          }}
        >
          <Icon name="comment" />
          {open > 0 ? plural(open, open < review.threads.value.length ? "open thread" : "thread") : "Threads"}
        </button>
        <Status review={review} />
        {surface && last && !review.readOnly && <Since review={review} last={last} />}
        {surface && !review.readOnly && (
          <button
            type="button"
            class="button-icon review-help"
            aria-label="Keys"
            title="Keys (?)"
            onClick={() => {
              review.helping.value = true;
            }}
          >
            ?
          </button>
        )}
      </div>
      {!review.readOnly && (asks || count > 0 || !!batch.note) && (
        <div class="review-send">
          {(asks || !!batch.note) && <Note review={review} />}
          <span>
            {button("comment")}
            {asks && button("changes")}
            {asks && button("approve")}
          </span>
        </div>
      )}
      {barred && !review.readOnly && (
        <p id={why} class="review-why">
          Only the owner's link can approve a plan. Run <code>easel open</code> in the project to get it.
        </p>
      )}
    </div>
  );
}

function Status({ review }: { review: SurfaceReview }) {
  const { session, boxes } = review;
  const batch = batchOf(review);
  const sending = batch.sending.value;
  const last = review.rounds.value.at(-1);
  const surface = review.surface.value;
  const state = batch.message.value?.state;
  const deleted = review.deleted.value;
  const [count, left] = [batch.count.value, batch.left.value.length];
  const unfinished = batch.unfinished.filter((box) => boxes.wanted.value !== box.id);
  const answered = review.threads.value.filter(
    ({ resolved, addressed, comments }) => !resolved && (addressed || comments.at(-1)?.agent),
  );
  const parts: string[] = [];
  let tone: string | undefined;

  if (sending) {
    parts.push(
      session.transport.status.value === "online"
        ? "Sending…"
        : `${sending.summary}: sends when Easel is back`,
    );
  } else {
    const stands = last && (!surface?.review || last.revision === surface.revision);
    if (state === "held") {
      parts.push("The agent does not have your review. Send it from the timeline");
      tone = "changes";
    } else if (stands && count === 0) {
      parts.push(`${GIVEN[last.verdict]}${state === "waiting" ? ", waiting for the agent" : ""}`);
      tone = last.verdict;
    } else if (last && surface?.review) parts.push(`Round ${last.number + (stands ? 0 : 1)}`);
    if (answered.length > 0) parts.push(`${answered.length} answered`);
    if (count > 0) parts.push(`${count} to send`);
    if (left > 0) parts.push(`${left} left out`);
    if (parts.length + unfinished.length === 0 && review.threads.value.length === 0)
      parts.push("Select text to comment on it");
  }
  return (
    <p class="review-status" role="status" data-tone={tone} data-unfinished={unfinished.length > 0}>
      {tone === "approve" && <Icon name="check" size={14} />}
      <span>
        {review.readOnly && !tone ? "" : parts.join(" · ")}
        {!sending && unfinished.length > 0 && (
          <>
            {parts.length > 0 && " · "}
            <button type="button" class="button-link" onClick={() => resume(review, unfinished[0] as Box)}>
              {unfinished.length} not added yet
            </button>
          </>
        )}
      </span>
      {sending && !sending.sent && (
        <button type="button" class="button-link" {...once(() => session.outbox.cancel(sending.id))}>
          Withdraw
        </button>
      )}
      {deleted && (
        <button
          type="button"
          class="button-link"
          onClick={() => {
            review.deleted.value = undefined;
            session.request(deleted, "Undo delete");
          }}
        >
          Undo delete
        </button>
      )}
    </p>
  );
}

function Note({ review }: { review: SurfaceReview }) {
  const batch = batchOf(review);
  // What was typed just before a reload has not reached the server.
  useEffect(() => void batch.saveNote(), []);
  return (
    <textarea
      class="input"
      aria-label="Note"
      placeholder="Add a note"
      dir="auto"
      rows={batch.note.split("\n", 6).length}
      value={batch.note}
      onInput={(event) => {
        batch.note = event.currentTarget.value;
      }}
      onKeyDown={(event) => {
        if (event.key === "Escape" && !isComposing(event)) event.currentTarget.blur();
      }}
    />
  );
}
