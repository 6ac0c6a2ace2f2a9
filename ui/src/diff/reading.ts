// How the user is reading one diff. It outlives the diff's elements and its versions.

import { computed, signal, untracked } from "@preact/signals";
import type { SurfaceReview } from "../review/state";
import type { Transport } from "../session/transport";
import { storedSignal } from "../stored-signal";
import type { Spot as CommentSpot, DiffQuery, DiffTarget } from "../wire";
import { Content } from "./content";
import {
  type Entry,
  estimatedHeight,
  type Layout,
  type LineRange,
  layOut,
  locate,
  type Position,
  type Spot,
  withRange,
} from "./layout";
import { cellAt, type Stretch } from "./lines";
import { lineAt } from "./spots";

/** The same for every diff, wherever there is room. */
export const prefersSplit = storedSignal("localStorage", "diff-split", false);

/** How many lines unfold on each side of a comment. */
const AROUND = 3;

/** A row, and how far below the scroller's top it is. */
export interface Place {
  layout: Layout;
  position: Position;
  spot?: Spot;
  inset: number;
}

/** Somewhere to scroll to: a file's start, or one of its lines. */
export interface Goal {
  entry: Entry;
  /** A line as the server counts them, or else as an offset in a stretch. */
  line?: number;
  row?: [Stretch, number];
  /** The line gets the cursor. */
  focus?: boolean;
  /** A file's start that is in view stays where it is. */
  unlessInView?: boolean;
}

export class Reading {
  readonly ignoreSpace = signal(false);
  /** Changing it loads the diff anew. */
  readonly attempt = signal(0);
  readonly filter = signal("");
  /** Undefined until the user chooses, while the tree shows if there is room. */
  readonly showTree = signal<boolean>();
  readonly closedFolders = signal<ReadonlySet<string>>(new Set());
  /** The files that the user has folded or unfolded, by their ids. */
  readonly #folded = signal<ReadonlyMap<string, boolean>>(new Map());
  readonly #unfolded = signal<ReadonlyMap<string, LineRange[]>>(new Map());
  /** The id of the file at the top, or of the chosen one. The keys act on it. */
  readonly current = signal<string>();
  /** The id of the file that the user last went to or acted on, for as long as its start is in view. */
  chosen?: string;
  readonly goal = signal<Goal>();
  /** Undefined at the very top. */
  place?: Place;
  /** A thread's spot to go to, once the view that has it is loaded. */
  readonly sought = signal<{ spot: CommentSpot; done(): void }>();
  /** It changes only with the marks, so that a new comment lays nothing out anew. */
  readonly #marks = computed(() =>
    JSON.stringify([
      this.review?.info.value?.viewed,
      this.review?.pending.value
        .filter(({ request }) => request.type === "review_viewed")
        .map(({ id }) => id),
    ]),
  );

  constructor(readonly review?: SurfaceReview) {}

  isViewed = ({ file }: Entry): boolean => {
    this.#marks.value;
    return untracked(() => !!this.review?.isViewed(file.path, file.digest));
  };

  /** The mark then decides whether the file is folded, so that it opens again when it changes. */
  setViewed({ id, file }: Entry, viewed: boolean): void {
    const folded = new Map(this.#folded.value);
    folded.delete(id);
    this.review?.setViewed(file.path, file.digest, viewed);
    this.#folded.value = folded;
  }

  isFolded = (entry: Entry): boolean =>
    this.#folded.value.get(entry.id) ?? (!!entry.file.folded || this.isViewed(entry));

  fold({ id }: Entry, folded: boolean): void {
    this.#folded.value = new Map(this.#folded.value).set(id, folded);
  }

  unfold({ id }: Entry, range: LineRange): void {
    const all = this.#unfolded.value;
    this.#unfolded.value = new Map(all).set(id, withRange(all.get(id) ?? [], range));
  }

  /** Unfolds the unchanged lines of a spot, with a few around them, unless its ends are in hunks. */
  unfoldAround(entry: Entry, { side = "new", line = 0, endLine = line }: CommentSpot): void {
    const shown = this.#unfolded.peek().get(entry.id) ?? [];
    for (const at of [lineAt(entry, side, line), lineAt(entry, side, endLine)]) {
      const old = at && at.stretch.first === undefined && cellAt(at.stretch, at.offset).old;
      if (!at || !old || shown.some(([from, to]) => from <= old && old < to)) continue;
      const reach = endLine - line + AROUND;
      const isFirst = cellAt(at.stretch, at.offset)[side] === line;
      this.unfold(entry, isFirst ? [old - AROUND, old + reach + 1] : [old - reach, old + AROUND + 1]);
    }
  }

  /** Scrolls somewhere, and undoes whatever hides it. */
  go(goal: Goal): void {
    if (this.listed([goal.entry]).length === 0) this.filter.value = "";
    if (this.isFolded(goal.entry)) this.fold(goal.entry, false);
    this.scrollTo(goal);
  }

  choose({ id }: Entry): void {
    this.chosen = id;
    this.current.value = id;
  }

  scrollTo(goal: Goal): void {
    this.choose(goal.entry);
    this.goal.value = goal;
  }

  /** The files whose path has every word of the filter. */
  listed(entries: Entry[]): Entry[] {
    const words = this.filter.value.toLowerCase().match(/\S+/g);
    if (!words) return entries;
    return entries.filter(({ file: { path, oldPath = "" } }) =>
      words.every((word) => `${path} ${oldPath}`.toLowerCase().includes(word)),
    );
  }

  layOut({ summary, entries }: Content, split: boolean, commented?: ReadonlySet<string>): Layout {
    const listed = entries.length > 1 ? this.listed(entries) : entries;
    return layOut(summary, listed, {
      split,
      isFolded: this.isFolded,
      unfolded: this.#unfolded.value,
      commented,
    });
  }

  /**
   * Fetches the diff, as it is now or at a `version`, with the lines at the user's place, so that it is never drawn
   * blank. An unchanged one is `last`.
   */
  async load(ask: Transport["ask"], target: DiffTarget, last?: Content, version?: string): Promise<Content> {
    const view: DiffQuery = {
      ...target,
      ignoreSpace: this.ignoreSpace.peek(),
      since: this.review?.since.peek(),
    };
    const read = () =>
      version ? ask({ type: "diff_at", ...view, version }) : ask({ type: "diff", ...view });
    const summary = await read().catch((error: Error) => {
      if (!view.since || error.cause !== "version_gone") throw error;
      // A diff that was no part of that round is all new.
      view.since = undefined;
      return read();
    });
    if (
      last?.held.version === summary.version &&
      last.held.ignoreSpace === view.ignoreSpace &&
      last.held.since === view.since
    ) {
      last.failure.value = undefined;
      return last;
    }
    const content = new Content(ask, view, summary);
    const layout = this.layOut(content, prefersSplit.peek());
    const at = (this.place?.spot && locate(layout, this.place.spot)?.index) ?? 0;
    let room = innerHeight;
    const inView = layout.blocks.slice(Math.max(at - 1, 0), at + 100).filter((block) => {
      room -= estimatedHeight(block);
      return room > -innerHeight;
    });
    const pieces = content.piecesOf(inView);
    await content.load(pieces);
    if (last) content.colour(pieces, 30);
    return content;
  }
}
