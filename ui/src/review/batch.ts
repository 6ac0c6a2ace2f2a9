// What goes to the agent at the next press of a button: the drafts and the note.

import { computed } from "@preact/signals";
import { storedSignal } from "../stored-signal";
import type { MessageEntry, Verdict } from "../wire";
import { type Box, isBlank } from "./boxes";
import { resume } from "./jump";
import type { SurfaceReview } from "./state";
import { isDraft } from "./threads";

/** How long the typing must pause before the server is told the note. */
const NOTE_MS = 600;

const UNFINISHED = "Your review has not been sent. Add or cancel this comment first.";

export const VERDICTS: Record<Verdict, string> = {
  comment: "Send comments",
  changes: "Request changes",
  approve: "Approve",
};

export const GIVEN: Record<Verdict, string> = {
  comment: "Comments sent",
  changes: "Changes requested",
  approve: "Approved",
};

export class Batch {
  /** The note, while it is ahead of the outbox and the server. */
  readonly #typed;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly review: SurfaceReview) {
    const name = `note:${review.session.info.id}:${review.id}`;
    this.#typed = storedSignal<string | undefined>("sessionStorage", name, undefined);
  }

  /** The batch that the server has yet to take. */
  readonly sending = computed(() =>
    this.review.pending.value.find(({ request }) => request.type === "review_send"),
  );
  /** The ids of the drafts that are apart, and stay behind. */
  readonly left = computed(() =>
    this.review.threads.value.flatMap(({ apart, comments }) =>
      apart.filter(
        (id) => !this.review.included.value.includes(id) && comments.some((c) => c.id === id && isDraft(c)),
      ),
    ),
  );
  /** How many drafts would go. */
  readonly count = computed(
    () =>
      this.review.threads.value.flatMap(({ comments }) => comments.filter(isDraft)).length -
      this.left.value.length,
  );
  /** The message of the latest round. */
  readonly message = computed(() => {
    const seq = this.review.rounds.value.at(-1)?.seq;
    return seq
      ? (this.review.session.entries.value.findLast((entry) => entry.seq === seq) as MessageEntry | undefined)
      : undefined;
  });

  /** The boxes in which a comment has been begun, but not added. */
  get unfinished(): Box[] {
    const { openBoxes, boxes } = this.review;
    return openBoxes.value.filter((box) => !isBlank(boxes.body(box)));
  }

  get note(): string {
    return this.#typed.value ?? this.#told;
  }

  set note(text: string) {
    this.#typed.value = text;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.saveNote(), NOTE_MS);
  }

  /** The note that the server will have once it has taken the outbox. */
  get #told(): string {
    for (const { request } of this.review.pending.value.toReversed()) {
      if (request.type === "review_note") return request.note;
      if (request.type === "review_send") return "";
    }
    return this.review.info.value?.note ?? "";
  }

  async saveNote(): Promise<void> {
    const { id: surface, session } = this.review;
    const note = this.#typed.value;
    this.#typed.value = undefined;
    if (note === undefined || note === this.#told) return;
    if (!(await session.outbox.send({ type: "review_note", surface, note }, "Note")))
      this.#typed.value ??= note;
  }

  canSend(verdict: Verdict): boolean {
    const { surface, session } = this.review;
    if (this.sending.value) return false;
    if (verdict === "comment") return this.count.value > 0 || !!this.note.trim();
    return !!surface.value?.review && !(verdict === "approve" && surface.value.plan && !session.owner.value);
  }

  /** `revision` is the one that the user was looking at. A comment that is still being written stops the batch. */
  async send(verdict: Verdict, revision = this.review.view.revision): Promise<void> {
    if (!this.canSend(verdict)) return;
    const { review, note } = this;
    const [unfinished] = this.unfinished;
    if (unfinished) {
      review.boxes.change(unfinished, { problem: UNFINISHED });
      return resume(review, unfinished);
    }
    const include = [...review.included.value];
    // The server then has the note, whatever becomes of the batch.
    this.saveNote();
    review.deleted.value = undefined;
    const request = { type: "review_send" as const, ...review.view, revision, verdict, note, include };
    if (!(await review.session.request(request, VERDICTS[verdict]))) return;
    review.included.value = [];
    review.since.value = undefined;
  }
}

export function batchOf(review: SurfaceReview): Batch {
  review.batch ??= new Batch(review);
  return review.batch;
}
