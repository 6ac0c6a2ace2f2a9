// The threads and open boxes that stand under a line.

import { lazy } from "../lazy";
import type { Box } from "../review/boxes";
import type { Placed, SurfaceReview } from "../review/state";
import type { Discussion } from "../review/threads";
import type { Spot } from "../wire";

export const loadBox = () => import("../review/box");
const CommentBox = lazy(async () => (await loadBox()).CommentBox, { optional: true });
const ThreadCard = lazy(async () => (await import("../review/thread")).ThreadCard);

/** A thread or an open box at one spot. It stays the same object until that changes. */
export interface Note {
  key: string;
  spot: Spot;
  thread?: Discussion;
  box?: Box;
}

const known = new WeakMap<Placed | Box, Note>();

function noteOf(item: Placed | Box): Note {
  const note =
    known.get(item) ??
    ("place" in item
      ? { key: item.thread.key, spot: item.place, thread: item.thread }
      : { key: item.id, spot: item.spots.at(-1) as Spot, box: item });
  known.set(item, note);
  return note;
}

/** A component's threads in reading order, and then its boxes. Calling it subscribes to them. */
export function notesIn(review: SurfaceReview | undefined, key: string): Note[] {
  return review ? [...review.placedIn(key).value, ...review.boxesIn(key).value].map(noteOf) : [];
}

/** What the user is pointing at: the lines that are being chosen, and the key of the thread that they are on. */
export interface Attention {
  chosen?: Spot;
  current?: string;
}

/** How a line is set off, given a test for the spots that it is in. */
export function shadeOf(
  notes: readonly Note[],
  { chosen, current }: Attention,
  isIn: (spot: Spot) => boolean,
): "chosen" | "commented" | undefined {
  const here = notes.filter(({ spot }) => isIn(spot));
  if ((chosen && isIn(chosen)) || here.some(({ box, key }) => box || key === current)) return "chosen";
  return here.some(({ thread }) => !thread?.resolved) ? "commented" : undefined;
}

export const lastLine = ({ line = 0, endLine }: Spot) => endLine ?? line;

export const hasLine = (spot: Spot, line = 0) => !!spot.line && spot.line <= line && line <= lastLine(spot);

/** Notes that are `away` from their lines say which those are, and quote them. */
export function Notes({ notes, away }: { notes: readonly Note[]; away?: boolean }) {
  return (
    <div class="line-notes" data-review-ui>
      {notes.map(({ key, spot, thread, box }) => (
        <div key={key} data-note={key}>
          {!!spot.line && (away || lastLine(spot) > spot.line) && (
            <p class="line-range">
              {lastLine(spot) > spot.line ? `Lines ${spot.line} to ${lastLine(spot)}` : `Line ${spot.line}`}
              {away && thread?.quote && <q dir="auto">{thread.quote}</q>}
            </p>
          )}
          {box ? <CommentBox box={box} /> : thread && <ThreadCard thread={thread} />}
        </div>
      ))}
    </div>
  );
}
