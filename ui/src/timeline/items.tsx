import { computed, type ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import { LogLine } from "../canvas/log-line";
import { ChatRow } from "../chat/entry";
import { DialogView } from "../dialog/entry";
import { ClosedReview, closedReviews } from "../review/entry";
import type { SurfaceReview } from "../review/state";
import { same } from "../same";
import type { Session } from "../session/session";
import { SurfaceView } from "../surface/surface";
import type { ChatEntry, Entry, Surface } from "../wire";
import { Message } from "./message";

/** One row of the timeline. */
export interface Item {
  key: string;
  seq: number;
  /** It asks something of the user, so a folded timeline points it out. */
  urgent: boolean;
  /** It may hold a frame, which would reload if the row moved from one page to another. */
  alone?: boolean;
  content: VNode;
}

/** A closed surface's review. */
interface Closed {
  seq: number;
  closed: SurfaceReview;
}

type Source = Entry | Surface | Closed;

/** A session's entries and inline surfaces, in order. */
export function itemsOf(session: Session): ReadonlySignal<Item[]> {
  // Preact skips a node that it has drawn before, so reusing items makes a long timeline cheap to extend.
  const made = new WeakMap<Source, { item: Item; from: Source[] }>();
  const item = (run: Source[]) => {
    const first = run[0] as Source;
    let known = made.get(first);
    if (!known || !same(known.from, run)) {
      known = {
        item:
          "kind" in first
            ? entryItem(first, run)
            : "closed" in first
              ? closedItem(first)
              : surfaceItem(first),
        from: run,
      };
      made.set(first, known);
    }
    return known.item;
  };
  const chatting = computed(() => !!session.chat.value);
  // A draw on the canvas leaves this list as it was, and so the timeline alone.
  let shown: Surface[] = [];
  const inline = computed(() => {
    const now = [...session.surfaces.value.values()].filter(({ target }) => target === "inline");
    if (!same(shown, now)) shown = now;
    return shown;
  });
  const reviews = closedReviews(session);
  const sources = new WeakMap<SurfaceReview, Closed>();
  const closed = computed(() =>
    reviews.value.map((review) => {
      // The server has no place for one that is only a box in this browser.
      const seq = review.info.peek()?.seq ?? session.entries.peek().at(-1)?.seq ?? 0;
      const source = sources.get(review) ?? { seq, closed: review };
      sources.set(review, source);
      return source;
    }),
  );

  return computed(() => {
    const place = chatting.value ? placeInChat : ({ seq }: Source) => seq;
    const runs: Source[][] = [];
    for (const source of [...session.entries.value, ...inline.value, ...closed.value].sort(
      (a, b) => place(a) - place(b),
    )) {
      if (isSilent(source)) continue;
      const run = runs.at(-1);
      if (run && isStep(source) && isStep(run[0] as Source)) run.push(source);
      else runs.push([source]);
    }
    return runs.map(item);
  });
}

/** A chat reads in the order that the agent lived it: a message stays last until it is taken, and then stays there. */
function placeInChat(source: Source): number {
  if (!("origin" in source)) return source.seq;
  if (source.state === "waiting") return Number.MAX_SAFE_INTEGER;
  return ((source.state === "delivered" && source.after) || source.seq) + 0.5;
}

/** What a display tool did is on the page already. */
function isSilent(source: Source): boolean {
  return (
    "kind" in source && source.kind === "tool" && !!source.data.display && source.data.status !== "failed"
  );
}

/** Steps fold away together. An edit that was made, and a question that is open, stay in view. */
function isStep(source: Source): boolean {
  if (!("kind" in source)) return false;
  if (source.kind === "tool") {
    return source.data.status !== "completed" || !source.data.content?.some(({ type }) => type === "diff");
  }
  return source.kind === "thought" || (source.kind === "permission" && !source.live);
}

function row(key: string, seq: number, urgent: boolean, body: VNode): Item {
  const content = (
    <div key={key} class="timeline-item">
      {body}
    </div>
  );
  return { key, seq, urgent, content };
}

function entryItem(entry: Entry, run: Source[]): Item {
  const key = `entry:${entry.seq}`;
  switch (entry.kind) {
    case "message":
      return row(key, entry.seq, entry.state === "held", <Message entry={entry} />);
    case "notice":
      return row(key, entry.seq, entry.level !== "info", <LogLine entry={entry} />);
    case "dialog":
      return row(key, entry.seq, !!entry.live, <DialogView entry={entry} />);
    default:
      return row(
        key,
        entry.seq,
        !isStep(entry),
        <ChatRow of={isStep(entry) ? (run as ChatEntry[]) : entry} />,
      );
  }
}

function closedItem({ seq, closed }: Closed): Item {
  return { ...row(`review:${closed.id}`, seq, false, <ClosedReview review={closed} />), alone: true };
}

function surfaceItem(surface: Surface): Item {
  const body = (
    // biome-ignore lint/a11y/useSemanticElements: a surface is not a set of fields
    <div class="inline-surface" role="group" aria-label={surface.title} data-root={surface.root.type}>
      <SurfaceView surface={surface} />
    </div>
  );
  return { ...row(`surface:${surface.id}`, surface.seq, true, body), alone: true };
}
