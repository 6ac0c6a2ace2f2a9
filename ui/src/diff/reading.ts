// How the user is reading one diff. It outlives the diff's elements and its versions.

import { signal } from "@preact/signals";
import type { Transport } from "../session/transport";
import { storedSignal } from "../stored-signal";
import type { DiffTarget } from "../wire";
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

/** The same for every diff, wherever there is room. */
export const prefersSplit = storedSignal("localStorage", "diff-split", false);

/** A row, and how far below the scroller's top it is. */
export interface Place {
  layout: Layout;
  position: Position;
  spot?: Spot;
  inset: number;
}

/** Somewhere to scroll to: a file's start, or one of its lines, counted as the server does. */
export interface Goal {
  entry: Entry;
  line?: number;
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
  /** The id of the file at the top. */
  readonly current = signal<string>();
  readonly goal = signal<Goal>();
  /** Undefined at the very top. */
  place?: Place;

  isFolded = ({ id, file }: Entry): boolean => this.#folded.value.get(id) ?? !!file.folded;

  fold({ id }: Entry, folded: boolean): void {
    this.#folded.value = new Map(this.#folded.value).set(id, folded);
  }

  unfold({ id }: Entry, range: LineRange): void {
    const all = this.#unfolded.value;
    this.#unfolded.value = new Map(all).set(id, withRange(all.get(id) ?? [], range));
  }

  /** Scrolls somewhere, and undoes whatever hides it. */
  go(goal: Goal): void {
    if (this.listed([goal.entry]).length === 0) this.filter.value = "";
    if (this.isFolded(goal.entry)) this.fold(goal.entry, false);
    this.current.value = goal.entry.id;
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

  layOut({ summary, entries }: Content, split: boolean): Layout {
    const listed = entries.length > 1 ? this.listed(entries) : entries;
    return layOut(summary, listed, { split, isFolded: this.isFolded, unfolded: this.#unfolded.value });
  }

  /**
   * Fetches the diff, as it is now or at a `version`, with the lines at the user's place, so that it is never drawn
   * blank. An unchanged one is `last`.
   */
  async load(ask: Transport["ask"], target: DiffTarget, last?: Content, version?: string): Promise<Content> {
    const view = { ...target, ignoreSpace: this.ignoreSpace.peek() };
    const summary = await (version
      ? ask({ type: "diff_at", ...view, version })
      : ask({ type: "diff", ...view }));
    if (last?.held.version === summary.version && last.held.ignoreSpace === view.ignoreSpace) {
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
