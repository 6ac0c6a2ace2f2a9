// A diff's threads and boxes, sorted into its files.

import { computed, type ReadonlySignal } from "@preact/signals";
import { type Note, notesIn } from "../code/notes";
import type { SurfaceReview } from "../review/state";
import { same } from "../same";
import type { Spot } from "../wire";
import type { Entry, RowsBlock } from "./layout";
import { rowAt } from "./lines";
import { entryFinder, type Line, lastLineOf, type Version } from "./spots";

/** It stays the same object until one of the file's notes changes. */
export interface FileComments {
  all: Note[];
  /** Those about the whole file, or about lines that this view of it lacks. */
  top: Note[];
  /** The others, apart from pins, with the lines that they stand under. */
  inline: { note: Note; line: Line }[];
}

export type Comments = ReadonlyMap<string, FileComments>;

/** The comments of each file that has any, by its id. */
export function commentsOn(version: Version, review?: SurfaceReview): ReadonlySignal<Comments> {
  const entryOf = entryFinder(version);
  let last: Comments = new Map();
  return computed(() => {
    const notes = new Map<Entry, Note[]>();
    for (const note of notesIn(review, version.held.key ?? "")) {
      const entry = entryOf(note.spot);
      if (entry && !notes.get(entry)?.push(note)) notes.set(entry, [note]);
    }
    const kept = (entry: Entry, all: Note[]) => {
      const old = last.get(entry.id);
      return old && same(old.all, all) ? old : sorted(entry, all);
    };
    last = new Map([...notes].map(([entry, all]) => [entry.id, kept(entry, all)]));
    return last;
  });
}

function sorted(entry: Entry, all: Note[]): FileComments {
  const comments: FileComments = { all, top: [], inline: [] };
  for (const note of all.filter(({ spot }) => !spot.pin)) {
    const line = lastLineOf(entry, note.spot);
    if (line) comments.inline.push({ note, line });
    else comments.top.push(note);
  }
  return comments;
}

/** The notes under a block's rows, or that a gap hides. Rows count from the block's first. */
export function notesUnder({ stretch, split, from, to }: RowsBlock, comments?: FileComments) {
  return (comments?.inline ?? []).flatMap(({ note, line }) => {
    const row = line.stretch === stretch ? rowAt(stretch, split, line.offset) : -1;
    return row >= from && row < to ? { note, row: row - from } : [];
  });
}

export function threadsIn(notes: Note[] = []): Spot[] {
  return notes.flatMap(({ thread, spot }) => (thread ? spot : []));
}
