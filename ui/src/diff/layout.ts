// A diff as one list of blocks, of which only those in view are drawn.

import type { DiffFile, DiffSummary } from "../wire";
import {
  findOldLine,
  type OldLine,
  oldLineAt,
  type Row,
  rowAt,
  rowsOf,
  type Stretch,
  stretchesOf,
} from "./lines";

/** As in rows.css and file.css. Lines that wrap are higher. */
export const HEIGHTS = { row: 20, header: 36, gap: 28, picture: 240 };

const BLOCK_ROWS = 25;

/** A file of the diff. */
export interface Entry {
  file: DiffFile;
  /** In the summary. */
  index: number;
  /** Names it in every version. Its path alone would not, since a series of commits can repeat one. */
  id: string;
}

/** Rows of a stretch: drawn as "lines", or folded away as a "gap". */
export interface RowsBlock {
  kind: "lines" | "gap";
  key: string;
  entry: Entry;
  stretch: Stretch;
  split: boolean;
  from: number;
  to: number;
}

export type Block =
  | RowsBlock
  | { kind: "header" | "comments" | "about"; key: string; entry: Entry }
  | { kind: "notes"; key: string; entry?: undefined };

export interface Layout {
  blocks: Block[];
  /** The index of each listed file's first block, by its id. */
  starts: Map<string, number>;
  /** Whether files have headers among the blocks. A diff of one file has its header above them. */
  headers: boolean;
}

/** Numbers of old lines: the first, and the one after the last. */
export type LineRange = [from: number, to: number];

export interface Choices {
  split: boolean;
  isFolded(entry: Entry): boolean;
  /** The unchanged lines that the user has unfolded, by a file's id. */
  unfolded: ReadonlyMap<string, LineRange[]>;
  /** The ids of the files that have comments at their top. */
  commented?: ReadonlySet<string>;
}

export function entriesOf({ files }: DiffSummary): Entry[] {
  const seen = new Map<string, number>();
  return files.map((file, index) => {
    const count = seen.get(file.path) ?? 0;
    seen.set(file.path, count + 1);
    return { file, index, id: `${count} ${file.path}` };
  });
}

/** Lays out the `listed` files of a diff. */
export function layOut({ files, notes }: DiffSummary, listed: Entry[], choices: Choices): Layout {
  const blocks: Block[] = notes?.length ? [{ kind: "notes", key: "notes" }] : [];
  const starts = new Map<string, number>();
  const headers = files.length > 1;
  for (const entry of listed) {
    const { file, id } = entry;
    starts.set(id, blocks.length);
    if (headers) blocks.push({ kind: "header", key: `header ${id}`, entry });
    if (choices.isFolded(entry)) continue;
    if (choices.commented?.has(id)) blocks.push({ kind: "comments", key: `comments ${id}`, entry });
    if (file.hunks.length === 0 || file.image || file.notes?.length)
      blocks.push({ kind: "about", key: `about ${id}`, entry });
    for (const stretch of stretchesOf(file, entry.index)) addStretch(blocks, entry, stretch, choices);
  }
  return { blocks, starts, headers };
}

function addStretch(blocks: Block[], entry: Entry, stretch: Stretch, { split, unfolded }: Choices): void {
  const { oldStart, length, first } = stretch;
  const name = `${entry.id} ${stretch.name}`;
  let gaps = 0;
  const gap = (from: number, to: number) =>
    blocks.push({ kind: "gap", key: `gap ${name} ${gaps++}`, entry, stretch, split, from, to });
  const lines = (start: number, end: number) => {
    for (let from = start, to = 0; from < end; from = to) {
      to = Math.min(from - (from % BLOCK_ROWS) + BLOCK_ROWS, end);
      blocks.push({ kind: "lines", key: `lines ${name} ${split} ${from}`, entry, stretch, split, from, to });
    }
  };

  if (first !== undefined) {
    lines(0, split ? stretch.splitRows : length);
    return;
  }
  let done = 0;
  for (const range of (entry.file.newLines && unfolded.get(entry.id)) || []) {
    const [from, to] = [Math.max(range[0] - oldStart, done), Math.min(range[1] - oldStart, length)];
    if (from >= to) continue;
    if (from > done) gap(done, from);
    lines(from, to);
    done = to;
  }
  if (done < length || length === 0) gap(done, length);
}

/** Adds a range to others, which are in order and apart. */
export function withRange(ranges: LineRange[], [from, to]: LineRange): LineRange[] {
  const touching = ranges.filter((range) => range[1] >= from && range[0] <= to).flat();
  return [
    ...ranges.filter((range) => range[1] < from),
    [Math.min(from, ...touching), Math.max(to, ...touching)],
    ...ranges.filter((range) => range[0] > to),
  ];
}

export function rowsIn({ stretch, split, from, to }: RowsBlock): Row[] {
  return rowsOf(stretch, split, from, to);
}

export function estimatedHeight(block: Block): number {
  if (block.kind === "lines") return (block.to - block.from) * HEIGHTS.row;
  if (block.kind === "gap") return HEIGHTS.gap;
  return block.kind === "about" && block.entry.file.image ? HEIGHTS.picture : HEIGHTS.header;
}

/** A row of a block. A block without lines counts as one row. */
export interface Position {
  index: number;
  row: number;
}

/** A place that can be found again in another layout, or in another version of the diff. */
export interface Spot {
  /** A file's id. */
  id: string;
  line?: OldLine;
}

export function spotAt({ blocks }: Layout, { index, row }: Position): Spot | undefined {
  const block = blocks[index];
  if (!block?.entry) return undefined;
  const { id } = block.entry;
  if (!("stretch" in block) || block.stretch.length === 0) return { id };
  const [left, right] = rowsOf(block.stretch, block.split, block.from + row, block.from + row + 1)[0] ?? [];
  return { id, line: oldLineAt(block.stretch, (left ?? right)?.offset ?? 0) };
}

/** Where a spot is, or else its file's start. A file that is not listed has neither. */
export function locate(layout: Layout, { id, line }: Spot): Position | undefined {
  const entry = layout.blocks[layout.starts.get(id) ?? -1]?.entry;
  if (!entry) return undefined;
  return positionOf(layout, entry, line && findOldLine(stretchesOf(entry.file, entry.index), line));
}

/** Where a line is that is counted as the server does: among the lines of all its file's hunks. */
export function locateLine(layout: Layout, entry: Entry, line: number): Position | undefined {
  const hunk = stretchesOf(entry.file, entry.index).findLast(({ first = Infinity }) => first <= line);
  return positionOf(layout, entry, hunk && [hunk, line - (hunk.first ?? 0)]);
}

/** Where a line of a stretch is, or else its file's start. */
export function positionOf(
  { blocks, starts }: Layout,
  { id }: Entry,
  line?: [Stretch, number],
): Position | undefined {
  const start = starts.get(id);
  if (start === undefined) return undefined;
  let row: number | undefined;
  for (let index = start; line && blocks[index]?.entry?.id === id; index++) {
    const block = blocks[index] as Block;
    if (!("stretch" in block) || block.stretch !== line[0]) continue;
    row ??= rowAt(block.stretch, block.split, line[1]);
    if (row < block.to) return { index, row: block.kind === "gap" ? 0 : row - block.from };
  }
  return { index: start, row: 0 };
}

/** The first line of the nearest change after or before a row. Folded files are passed over. */
export function nextChange({ blocks }: Layout, from: Position, by: 1 | -1) {
  for (let index = from.index; blocks[index]; index += by) {
    const block = blocks[index] as Block;
    if (block.kind !== "lines") continue;
    const { entry, stretch, split } = block;
    const starts = stretch.runs
      .filter(({ removed, added }) => removed + added > 0)
      .map((run) => ({ offset: run.offset + run.same, row: (split ? run.splitRow : run.offset) + run.same }))
      .filter(({ row }) => row >= block.from && row < block.to)
      .filter(({ row }) => index !== from.index || (row - block.from - from.row) * by > 0);
    const start = starts.at(by > 0 ? 0 : -1);
    if (start) return { entry, row: [stretch, start.offset] as [Stretch, number] };
  }
  return undefined;
}
