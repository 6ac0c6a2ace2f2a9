// A batch in the timeline.

import "./sent.css";
import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useSession } from "../session/session";
import type { MessageEntry } from "../wire";
import { Body } from "./body";
import { jump } from "./jump";
import { nameOf, wordsOf } from "./list";

/** How many comments it shows at first. */
const FEW = 4;

/**
 * The note and the comments of a message, each of which leads to its thread. A message that has no threads, as one that
 * was withdrawn has not, shows `children`.
 */
export function SentBatch({ entry, children }: { entry: MessageEntry; children: ComponentChildren }) {
  const review = useSession().reviews.of(entry.source?.surface ?? "");
  const [whole, setWhole] = useState(false);
  const { seq, details = [] } = entry;
  const sent = useComputed(() =>
    review.threads.value.flatMap((thread) =>
      thread.comments.filter((comment) => comment.seq === seq).map((comment) => ({ thread, comment })),
    ),
  ).value;
  if (sent.length === 0) return <>{children}</>;
  const note = details[0]?.label === "Note" && details[0].value;
  const shown = whole || review.readOnly || sent.length <= FEW + 1 ? sent : sent.slice(0, FEW);

  return (
    <div class="review-sent">
      {note && <Body body={{ text: note }} />}
      <ol>
        {shown.map(({ thread, comment }) => {
          const [where, words] = [nameOf(thread.origins?.[0], thread), wordsOf(thread)];
          const heading = (
            <>
              {(where || !words) && <span class="thread-where">{where || "Thread"}</span>}
              {words && <q dir="auto">{words}</q>}
            </>
          );
          return (
            <li key={comment.id}>
              {review.readOnly ? (
                <span class="thread-heading">{heading}</span>
              ) : (
                <button
                  type="button"
                  class="thread-heading"
                  title="Go there"
                  onClick={() => jump(review, thread)}
                >
                  {heading}
                </button>
              )}
              <Body body={comment} quote={thread.quote} />
            </li>
          );
        })}
      </ol>
      {shown !== sent && (
        <button type="button" class="button-link" onClick={() => setWhole(true)}>
          Show {sent.length - FEW} more
        </button>
      )}
    </div>
  );
}
