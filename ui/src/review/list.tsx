import { computed, effect } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Place, Spot } from "../wire";
import { CommentBox } from "./box";
import { jump } from "./jump";
import { isInline } from "./places";
import type { SurfaceReview } from "./state";
import { Addressed, authorOf, ThreadCard } from "./thread";
import { type Discussion, isDraft, numberOf } from "./threads";

/** With more threads than this, the browser lays out only those in view. */
const MANY = 40;
const GROUP_LINES = 200;

/** A surface's threads in reading order, after the boxes that have no other place. */
export function List({ review, height }: { review: SurfaceReview; height?: number }) {
  const element = useRef<HTMLElement>(null);
  const threads = review.threads.value;
  // Preact skips a node that it has drawn before, so a change to one thread draws one row.
  const [rows] = useState(() => new WeakMap<Discussion, VNode>());
  const row = (thread: Discussion) => {
    const node = rows.get(thread) ?? <Row key={thread.key} review={review} thread={thread} />;
    rows.set(thread, node);
    return node;
  };

  useLayoutEffect(
    () =>
      effect(() => {
        const key = review.current.value;
        if (key) requestAnimationFrame(() => scrollTo(element.current, key));
      }),
    [review],
  );

  return (
    <section
      ref={element}
      class="review-list"
      aria-label="Comments"
      data-review-ui
      style={{ "--view": height && `${height}px` }}
    >
      <Loose review={review} />
      <div class="review-threads" data-many={threads.length > MANY}>
        {[...grouped(threads)].map(([key, group]) => (
          <ol key={key} style={{ "--count": group.length }}>
            {group.map(row)}
          </ol>
        ))}
      </div>
      {!review.readOnly && review.surface.value && (
        <button type="button" class="comment-action" onClick={() => review.comment([])}>
          Add a general remark
        </button>
      )}
    </section>
  );
}

/** Runs of threads that are near each other. A new row has the browser go over all its siblings, so they must be few. */
function grouped(threads: readonly Discussion[]): Map<string, Discussion[]> {
  const groups = new Map<string, Discussion[]>();
  let last: { near?: string; group: Discussion[] } = { group: [] };
  for (const thread of threads) {
    const { key, path, line = 0 } = thread.origins?.[0] ?? {};
    const near = threads.length > MANY ? JSON.stringify([key, path, Math.floor(line / GROUP_LINES)]) : "";
    if (near !== last.near) {
      last = { near, group: [] };
      groups.set(groups.has(near) ? thread.key : near, last.group);
    }
    last.group.push(thread);
  }
  return groups;
}

/** Scrolls the list alone, since the page is on its way to the thread's place. */
function scrollTo(list: HTMLElement | null, key: string): void {
  const row = list?.querySelector(`[data-thread="${CSS.escape(key)}"]`)?.getBoundingClientRect();
  if (!list || !row) return;
  const view = list.getBoundingClientRect();
  const [above, below] = [row.top - view.top - 12, row.bottom - view.bottom + 12];
  list.scrollBy({ top: above < 0 ? above : Math.min(Math.max(below, 0), above) });
}

/** The boxes that are drawn neither at a spot nor in a thread. */
export function looseBoxes(review: SurfaceReview) {
  return review.openBoxes.value.filter(
    (box) =>
      !review.isAtSpot(box) &&
      !(
        box.thread &&
        review.threads.value.some(
          ({ id, comments }) => id === box.thread && (!box.edits || comments.some((c) => c.id === box.edits)),
        )
      ),
  );
}

function Loose({ review }: { review: SurfaceReview }) {
  return looseBoxes(review).map((box) => (
    <div key={box.id} class="review-loose">
      <p class="thread-heading">
        <span class="thread-where">{nameOf(box.spots[0])}</span>
        {box.quote && <q dir="auto">{box.quote}</q>}
      </p>
      <CommentBox box={box} />
    </div>
  ));
}

export function nameOf(spot: Spot | undefined, thread?: Discussion): string {
  if (!spot) return "General";
  const { path, line, endLine = line, side, pin, row, trail } = spot;
  const file = (thread?.renamed ?? path ?? trail?.at(-1))?.split("/").at(-1);
  const lines = line && endLine && endLine > line && endLine - line < 1e6 ? `${line}–${endLine}` : line;
  if (pin) return [`Pin ${thread ? numberOf(thread) : ""}`, file].filter(Boolean).join(" · ");
  if (file) return [file, lines && `:${lines}`, side === "old" && " (old)"].filter(Boolean).join("");
  return row ? rowName(spot, thread) : lines && !spot.selection ? `Line ${lines}` : "";
}

/** The server gives a row's number as its place in the reading order. */
function rowName(spot: Spot, thread?: Discussion): string {
  return thread && !thread.pending ? `Row ${(spot as Place).order[1] ?? ""}` : "Row";
}

/** What a thread is about, as the page drew it if that is known. */
export function wordsOf({ origins = [], quote }: Discussion): string | undefined {
  const [spot] = origins;
  if (spot?.pin) return spot.pin.element;
  if (spot?.row) return cellsOf(quote);
  return (origins.length === 1 && spot?.selection?.text) || quote;
}

/** A row's JSON without its punctuation. It is not parsed, since it may be cut short, and numbers must keep their digits. */
function cellsOf(json = ""): string {
  const token = /"((?:[^"\\]|\\.)*)"|[{}]|([:,])/g;
  return json.replace(
    token,
    (_, text?: string, sign?: string) => text?.replace(/\\(["\\])/g, "$1") ?? (sign ? `${sign} ` : ""),
  );
}

function Row({ review, thread }: { review: SurfaceReview; thread: Discussion }) {
  const { key, places, origins, outdated, comments } = thread;
  const [place] = places;
  // A component that draws its own threads may not be showing this one's file.
  const inline = useMemo(() => computed(() => isInline(review, place)), [place]).value;
  const isCurrent = useMemo(() => computed(() => review.current.value === key), [key]).value;
  const spot = place ?? origins?.[0];
  const words = wordsOf(thread);
  const closed = useMemo(() => computed(() => !review.surface.value), []).value;

  const heading = (
    <>
      <span class="thread-where" title={thread.renamed ?? spot?.path}>
        {nameOf(spot, thread)}
      </span>
      {outdated && !closed && <span class="comment-mark">Outdated</span>}
      {words && <q dir="auto">{words}</q>}
    </>
  );
  if (!inline) {
    const top = place ? (
      <button type="button" class="thread-heading" title="Go there" onClick={() => jump(review, thread)}>
        {heading}
        {!words && !nameOf(spot, thread) && "Go there"}
      </button>
    ) : (
      <p class="thread-heading">{heading}</p>
    );
    return (
      <li>
        <ThreadCard thread={thread} heading={top} />
      </li>
    );
  }

  const last = comments.at(-1);
  return (
    <li>
      <button
        type="button"
        class="thread thread-brief"
        data-thread={key}
        aria-current={isCurrent || undefined}
        onClick={() => jump(review, thread)}
      >
        <span class="thread-heading">
          <span class="thread-where" title={thread.renamed ?? spot?.path}>
            {nameOf(spot, thread)}
          </span>
          {outdated && <span class="comment-mark">Outdated</span>}
          {comments.some(isDraft) && (
            <span class="comment-mark" data-tone="draft">
              Draft
            </span>
          )}
          {thread.resolved ? (
            <span class="comment-mark" data-tone="done">
              Resolved
            </span>
          ) : (
            thread.addressed && <Addressed />
          )}
        </span>
        <span dir="auto">{comments[0]?.text || (comments[0]?.images ? "A picture" : "A suggestion")}</span>
        {last && comments.length > 1 && !thread.resolved && (
          <span dir="auto" class="text-caption">
            {authorOf(review, last)}: {last.text}
          </span>
        )}
      </button>
    </li>
  );
}
