// The page's copy of a session's reviews. It is all of reviewing that the first paint has. The Go side is internal/review.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { same } from "../same";
import type { Pending } from "../session/outbox";
import type { Session } from "../session/session";
import type {
  Place,
  RequestOf,
  Review,
  ReviewView,
  ServerEvent,
  Showing,
  Spot,
  Standing,
  Thread,
} from "../wire";
import type { Batch } from "./batch";
import { type Box, Boxes } from "./boxes";
import type { Key, Target } from "./hooks";
import { bodyOf, type Discussion, isDraft, threadLister } from "./threads";

export class Reviews {
  /** Set in an export, where nothing can be added or sent. */
  readOnly = false;
  readonly boxes: Boxes;
  /** What the server has of each, by its surface. */
  readonly stored = signal<ReadonlyMap<string, Review>>(new Map());
  readonly #bySurface = new Map<string, SurfaceReview>();

  constructor(private readonly session: Session) {
    this.boxes = new Boxes(session.info.id);
  }

  of(surface: string): SurfaceReview {
    const review = this.#bySurface.get(surface) ?? new SurfaceReview(surface, this.session);
    this.#bySurface.set(surface, review);
    return review;
  }

  apply(event: ServerEvent): void {
    if (event.type === "review") {
      this.stored.value = new Map(this.stored.value).set(event.review.surface, event.review);
      this.of(event.review.surface).awake.value = true;
    } else if (event.type === "thread") {
      this.of(event.thread.surface).take(event.thread);
    } else if (event.type === "snapshot") {
      for (const review of this.#bySurface.values()) review.expectAll();
      for (const { surface } of this.boxes.all.value) this.of(surface).awake.value = true;
      for (const { request } of this.session.outbox.pending.value)
        if (request.type === "comment") this.of(request.surface).awake.value = true;
    }
  }

  /** Puts the words of a comment that the server has not taken back in a box. */
  restore({ request }: Pending, problem?: string): void {
    if (request.type !== "comment" && request.type !== "comment_edit") return;
    const { surface } = request;
    const about = request.type === "comment" ? request : { revision: 0, spots: [], replyTo: request.comment };
    const thread = this.of(surface)
      .threads.peek()
      .find(({ comments }) => comments.some(({ id }) => id && id === about.replyTo));
    const isEdit = thread?.comments.some(
      (c) => "comment" in request && c.id === request.comment && isDraft(c),
    );
    const within = { thread: thread?.id, edits: isEdit ? about.replyTo : undefined };
    const spots = about.spots ?? [];
    const quote = thread?.quote ?? spots[0]?.selection?.text;
    const box = { surface, revision: about.revision, spots, quote, problem, ...within };
    this.boxes.open(box, bodyOf(request));
  }
}

/** A thread at one of its places. */
export interface Placed {
  thread: Discussion;
  place: Place;
}

/** What a component has registered. */
export interface Registered<T> {
  key: string;
  current: T;
}

/** A computed list that stays the same one while its items do. */
function steady<T>(compute: () => T[], equal = same<T>): ReadonlySignal<readonly T[]> {
  let last: T[] = [];
  return computed(() => {
    const next = compute();
    if (!equal(last, next)) last = next;
    return last;
  });
}

const alike = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** One surface's review. It outlasts the surface. */
export class SurfaceReview {
  /** Whether anything needs the rest of reviewing, which is then loaded. */
  readonly awake = signal(false);
  /** The number of the round that the user compares with. */
  readonly since = signal<number>();
  /** The key of the thread that the user is on. */
  readonly current = signal<string>();
  /** Whether the list is open, once the user has chosen. */
  readonly listed = signal<boolean>();
  /** Whether the list of keys is open. */
  readonly helping = signal(false);
  /** The ids of the drafts that are apart, and that the user wants to send. */
  readonly included = signal<readonly string[]>([]);
  /** What would bring back the comment that was deleted last. */
  readonly deleted = signal<RequestOf<"comment">>();
  readonly #frame = signal<HTMLElement>();
  batch?: Batch;
  readonly standings = signal<Readonly<Record<string, Standing>>>({});
  readonly targets = signal<readonly Registered<Target>[]>([]);
  readonly keys = new Set<Registered<Key[]>>();
  /** It is changed in place, so that a snapshot's threads cost no copy each. */
  readonly #stored = signal({ threads: new Map<string, Thread>() });
  /** The threads from before a reconnection that the server has not named again. */
  #doubtful = new Set<string>();
  readonly #list = threadLister();
  readonly #placed = new Map<string, ReadonlySignal<readonly Placed[]>>();
  readonly #boxes = new Map<string, ReadonlySignal<readonly Box[]>>();

  constructor(
    readonly id: string,
    readonly session: Session,
  ) {}

  /** Undefined once it is closed. */
  readonly surface = computed(() => this.session.surfaces.value.get(this.id));
  readonly info = computed(() => this.session.reviews.stored.value.get(this.id));
  readonly rounds = computed(() => this.info.value?.rounds ?? []);
  /** Its requests in the outbox. */
  readonly pending = steady(() =>
    this.session.outbox.pending.value.filter(
      ({ request }) =>
        /^(comment|review)/.test(request.type) && "surface" in request && request.surface === this.id,
    ),
  );
  /** In reading order. */
  readonly threads = steady(() => {
    if (!this.awake.value) return [];
    return this.#list({
      stored: this.#stored.value.threads.values(),
      pending: this.pending.value,
      standings: this.standings.value,
      reworded: this.surface.value?.reworded ?? 0,
    });
  });
  readonly openBoxes = steady(() => this.boxes.all.value.filter(({ surface }) => surface === this.id));
  readonly shown = steady<Showing>(
    () => this.targets.value.flatMap(({ key, current: { shown } }) => (shown ? { key, ...shown } : [])),
    alike,
  );
  readonly lost = steady(() => this.targets.value.flatMap(({ current }) => current.lost ?? []));

  /** The ref of the element that the surface is drawn in. */
  readonly attach = (element: HTMLElement | null) => {
    this.#frame.value = element ?? undefined;
    // The surface may have moved, and be drawn in another by now.
    return () => {
      if (this.#frame.peek() === element) this.#frame.value = undefined;
    };
  };

  get frame(): HTMLElement | undefined {
    return this.#frame.value;
  }

  get boxes(): Boxes {
    return this.session.reviews.boxes;
  }

  get readOnly(): boolean {
    return this.session.reviews.readOnly;
  }

  /** The surface as this page shows it. */
  get view(): ReviewView {
    const revision = this.surface.value?.revision ?? 0;
    return { surface: this.id, revision, shown: [...this.shown.value], lost: [...this.lost.value] };
  }

  /** Whether the user has written anything that the agent does not have. */
  get hasUnsent(): boolean {
    return this.openBoxes.value.length > 0 || this.threads.value.some((t) => t.comments.some(isDraft));
  }

  /** The threads in one component, as it is shown. */
  placedIn(key: string): ReadonlySignal<readonly Placed[]> {
    const made = new WeakMap<Discussion, Placed[]>();
    const placesOf = (thread: Discussion) => {
      const placed = made.get(thread) ?? thread.places.map((place) => ({ thread, place }));
      made.set(thread, placed);
      return placed.filter(({ place }) => place.key === key && (place.since || this.shows(place)));
    };
    const list = this.#placed.get(key) ?? steady(() => this.threads.value.flatMap(placesOf));
    this.#placed.set(key, list);
    return list;
  }

  /** The boxes for new comments that are drawn at a spot in one component. */
  boxesIn(key: string): ReadonlySignal<readonly Box[]> {
    const here = (box: Box) => box.spots.at(-1)?.key === key && this.isAtSpot(box);
    const list = this.#boxes.get(key) ?? steady(() => this.openBoxes.value.filter(here));
    this.#boxes.set(key, list);
    return list;
  }

  /** Whether a box is for a new comment, and what it points at is still shown as it was. */
  isInPlace({ spots, revision }: Box): boolean {
    const surface = this.surface.value;
    if (!surface || spots.length === 0) return false;
    const reworded = revision < Math.max(surface.reworded ?? 0, surface.opened ?? 0);
    return spots.every((spot) => (spot.version ? this.shows(spot) : !reworded || !!(spot.log || spot.row)));
  }

  /** Whether a box is drawn at its spots. */
  isAtSpot(box: Box): boolean {
    return !box.aside && this.isInPlace(box);
  }

  /** Whether a spot's document is not known to be shown in another version. */
  shows({ key, version, trail = [] }: Spot): boolean {
    const shown = this.shown.value.find((one) => one.key === key && same(one.trail ?? [], trail));
    return !version || !shown || shown.version === version;
  }

  /** What a component has registered. */
  targetsOf(key: string): Target[] {
    return this.targets.value.filter((target) => target.key === key).map(({ current }) => current);
  }

  /** Opens a box for a new comment. `quote` is the text there, if a replacement can be suggested for it. */
  comment(spots: Spot[], quote?: string): Box {
    this.awake.value = true;
    this.current.value = undefined;
    return this.boxes.open({ surface: this.id, revision: this.view.revision, spots, quote });
  }

  /** Opens a thread where it is. */
  select(thread: Discussion): void {
    this.current.value = thread.key;
  }

  /** Goes to the next or the previous thread. */
  async step(by: 1 | -1): Promise<void> {
    (await import("./layer")).step(this, by);
  }

  isViewed(path: string, digest: string): boolean {
    const is = (file: { path: string; digest: string }) => file.path === path && file.digest === digest;
    for (const { request } of this.pending.value.toReversed())
      if (request.type === "review_viewed" && is(request)) return request.checked;
    return !!this.info.value?.viewed?.some(is);
  }

  setViewed(path: string, digest: string, checked: boolean): void {
    this.session.request(
      { type: "review_viewed", surface: this.id, path, digest, checked },
      `Viewed ${path}`,
    );
  }

  take(thread: Thread): void {
    const { threads } = this.#stored.peek();
    this.#doubtful.delete(thread.id);
    this.awake.value = true;
    if (thread.deleted) threads.delete(thread.id);
    else if (alike(threads.get(thread.id), thread)) return;
    else threads.set(thread.id, thread);
    this.#stored.value = { threads };
  }

  /** The server names every thread after a snapshot. Until it has, they stay, so that a reconnection redraws nothing. */
  expectAll(): void {
    this.#doubtful = new Set(this.#stored.peek().threads.keys());
  }

  /** Takes the answer to "review_standings", which names every thread that there is. */
  settle(standings: Record<string, Standing>): void {
    const old = this.standings.peek();
    const kept = Object.entries(standings).map(([id, now]) => [id, alike(old[id], now) ? old[id] : now]);
    this.standings.value = Object.fromEntries(kept);
    for (const id of this.#doubtful)
      if (!standings[id]) this.take({ surface: this.id, id, comments: [], deleted: true });
  }
}
