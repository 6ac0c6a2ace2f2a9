// Threads as the user sees them: the server's, with what still waits in the outbox laid over them.

import { same } from "../same";
import type { Pending } from "../session/outbox";
import type { CommentBody, Place, RequestOf, ReviewComment, Spot, Standing, Thread } from "../wire";

export interface Discussion extends Thread {
  /** It stays the same when the server takes the first comment, and gives the thread its id. */
  key: string;
  /** Where it is now. One that is outdated, or about the whole surface, has none. */
  places: readonly Place[];
  outdated: boolean;
  /** Where it comes among the others, if it is outdated. */
  order?: number[];
  /** The path that its file has now, if it is outdated and that is another. */
  renamed?: string;
  /** The ids of its drafts that go only if the user includes them. */
  apart: readonly string[];
  /** The server does not have it yet. */
  pending: boolean;
}

export const isDraft = (comment: ReviewComment) => !comment.agent && !comment.seq;

/** What a pin shows: the number in its id, by which the agent knows it too. */
export const numberOf = ({ id, pending }: Discussion) => (pending ? "" : id.slice(1));

export function bodyOf({ text, suggestion, images }: CommentBody): CommentBody {
  return { text, suggestion, images };
}

/** Compares threads by reading order. */
function byOrder(a: Discussion, b: Discussion): number {
  const [first, second] = [orderOf(a), orderOf(b)];
  const at = first.findIndex((n, i) => n !== second[i]);
  if (at < 0 || at >= second.length) return first.length - second.length;
  return (first[at] as number) - (second[at] as number);
}

const orderOf = ({ order, places, origins }: Discussion) => order ?? (places[0] ?? origins?.[0])?.order ?? [];

/** Guesses the order of a new comment from its neighbours, until the server says. */
function orderAmong(threads: readonly Discussion[], { key, path, line = 0 }: Spot): number[] {
  const near = threads.flatMap(({ places }) => places).filter((p) => p.key === key && p.path === path);
  const before = near.findLast((place) => (place.line ?? 0) <= line);
  return before?.order ?? near[0]?.order.slice(0, -1) ?? [Number.MAX_SAFE_INTEGER];
}

/** The id of the comment that a request is about. */
function subjectOf({ request }: Pending): string | undefined {
  return "comment" in request ? request.comment : "replyTo" in request ? request.replyTo : undefined;
}

function changed(thread: Thread, { id, request }: Pending): Thread {
  const { comments } = thread;
  switch (request.type) {
    case "comment":
      if (comments.some((c) => c.request === id)) return thread;
      return { ...thread, resolved: false, comments: [...comments, unstored(id, request)] };
    case "comment_edit": {
      const edit = (c: ReviewComment) => (c.id === request.comment ? { ...c, ...bodyOf(request) } : c);
      return { ...thread, comments: comments.map(edit) };
    }
    case "comment_delete":
      return { ...thread, comments: comments.filter((c) => c.id !== request.comment) };
    case "comment_resolve":
      return { ...thread, resolved: request.resolved };
    default:
      return thread;
  }
}

function unstored(id: string, request: RequestOf<"comment">): ReviewComment {
  return { ...bodyOf(request), at: Date.now(), request: id };
}

export interface Sources {
  stored: Iterable<Thread>;
  /** The surface's requests in the outbox. */
  pending: readonly Pending[];
  standings: Readonly<Record<string, Standing>>;
  /** A thread from before this revision has no place until it has a standing. */
  reworded: number;
}

/** Returns a function that lists a surface's threads in reading order, and keeps each that has not changed. */
export function threadLister(): (sources: Sources) => Discussion[] {
  let made = new Map<string, { from: unknown[]; thread: Discussion }>();
  return ({ stored, pending, standings, reworded }) => {
    const before = made;
    made = new Map();
    const list: Discussion[] = [];
    const add = (key: string, from: unknown[], make: () => Discussion) => {
      const old = before.get(key);
      const known = old && same(old.from, from) ? old : { from, thread: make() };
      made.set(key, known);
      if (known.thread.comments.length > 0) list.push(known.thread);
    };

    for (const thread of stored) {
      const [first] = thread.comments;
      const key = first?.request ?? thread.id;
      const standing = standings[thread.id];
      const adrift = !standing && (first?.revision ?? 0) < reworded;
      const changes = pending.filter((p) => thread.comments.some(({ id }) => id && id === subjectOf(p)));
      add(key, [thread, standing, adrift, ...changes.map(({ id }) => id)], () => ({
        ...changes.reduce(changed, thread),
        key,
        places: (standing ? standing.places : adrift ? [] : thread.origins) ?? [],
        outdated: !!standing?.outdated,
        order: standing?.order,
        renamed: standing?.renamed,
        apart: standing?.apart ?? [],
        pending: false,
      }));
    }
    list.sort(byOrder);

    for (const { id, request } of pending) {
      if (request.type !== "comment" || request.replyTo || made.has(id)) continue;
      add(id, [], () => {
        const places = request.spots?.map((spot) => ({ ...spot, order: orderAmong(list, spot) })) ?? [];
        const quote = places.flatMap(({ selection }) => selection?.text ?? []).join("\n\n");
        const thread = { surface: request.surface, id, origins: places, quote };
        const comments = [unstored(id, request)];
        return { ...thread, comments, key: id, places, outdated: false, apart: [], pending: true };
      });
    }
    return list.sort(byOrder);
  };
}
