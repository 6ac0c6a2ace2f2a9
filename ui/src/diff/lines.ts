// The numbers and the rows of a file's lines. All of it follows from the summary, before any text is fetched.

import type { DiffFile, DiffHunk } from "../wire";

export type Side = "old" | "new";

/** Unchanged lines, then removed lines, then added lines, with where they start. */
interface Run {
  same: number;
  removed: number;
  added: number;
  old: number;
  new: number;
  /** How many of the stretch's lines come before it, and how many rows they make in the split view. */
  offset: number;
  splitRow: number;
}

/** A hunk, or the unchanged lines before or after one. */
export interface Stretch {
  /** Its file's index in the summary. */
  file: number;
  /** Tells it from its file's other stretches, and stays the same when those change. */
  name: string;
  oldStart: number;
  newStart: number;
  runs: Run[];
  /** How many lines it has, which is its rows in the unified view. */
  length: number;
  splitRows: number;
  /** Where a hunk starts among the lines of all its file's hunks. Unchanged lines between hunks have none. */
  first?: number;
  unnumbered?: boolean;
  /** For unchanged lines, the heading of the hunk after them. */
  heading?: string;
}

/** One line of a stretch. */
export interface Cell {
  kind: "same" | "removed" | "added";
  offset: number;
  old?: number;
  new?: number;
}

/** One cell in the unified view. In the split view the old side and the new, of which one may be blank. */
export type Row = (Cell | undefined)[];

/** A line, named by the old side, which stays as it is while the new side is edited. */
export interface OldLine {
  old: number;
  /** Set for an added line: its index among those that are added in the place of line `old`. */
  added?: number;
}

const known = new WeakMap<DiffFile, Stretch[]>();

/** A file's hunks and the unchanged lines around them, in order. */
export function stretchesOf(file: DiffFile, index: number): Stretch[] {
  const stretches = known.get(file) ?? divide(file, index);
  known.set(file, stretches);
  return stretches;
}

function divide({ hunks, newLines }: DiffFile, file: number): Stretch[] {
  const stretches: Stretch[] = [];
  const next = { old: 1, new: 1, line: 0 };
  const unchanged = (count: number) =>
    stretchOf(file, { oldStart: next.old, newStart: next.new, runs: [[Math.max(count, 0), 0, 0]] });
  for (const hunk of hunks) {
    const { heading, unnumbered } = hunk;
    const before = unchanged(unnumbered ? 0 : hunk.newStart - next.new);
    if (before.length > 0 || next.line > 0 || (unnumbered && heading)) stretches.push({ ...before, heading });
    const stretch = { ...stretchOf(file, hunk), first: next.line, unnumbered };
    stretches.push(stretch);
    const last = stretch.runs.at(-1);
    if (!last) continue;
    next.old = last.old + last.same + last.removed;
    next.new = last.new + last.same + last.added;
    next.line += stretch.length;
  }
  if (newLines && newLines >= next.new) stretches.push(unchanged(newLines - next.new + 1));
  // A patch can give two hunks the same numbers.
  const names = new Set<string>();
  for (const [index, stretch] of stretches.entries()) {
    const name = `${stretch.first === undefined ? "same" : "hunk"} ${stretch.oldStart}`;
    stretch.name = names.has(name) ? `${name} ${index}` : name;
    names.add(name);
  }
  return stretches;
}

function stretchOf(file: number, { oldStart, newStart, runs: counts }: DiffHunk): Stretch {
  const at = { old: oldStart, new: newStart, offset: 0, splitRow: 0 };
  const runs = counts.map(([same, removed, added]) => {
    const run = { same, removed, added, old: at.old, new: at.new, offset: at.offset, splitRow: at.splitRow };
    at.old += same + removed;
    at.new += same + added;
    at.offset += same + removed + added;
    at.splitRow += same + Math.max(removed, added);
    return run;
  });
  return { file, name: "", oldStart, newStart, runs, length: at.offset, splitRows: at.splitRow };
}

function cellOf(run: Run, index: number): Cell {
  const offset = run.offset + index;
  if (index < run.same) return { kind: "same", offset, old: run.old + index, new: run.new + index };
  if (index < run.same + run.removed) return { kind: "removed", offset, old: run.old + index };
  return { kind: "added", offset, new: run.new + index - run.removed };
}

function splitRowOf(run: Run, index: number): Row {
  if (index < run.same) return [cellOf(run, index), cellOf(run, index)];
  return [
    index < run.same + run.removed ? cellOf(run, index) : undefined,
    index < run.same + run.added ? cellOf(run, index + run.removed) : undefined,
  ];
}

export function rowsOf({ runs }: Stretch, split: boolean, from: number, to: number): Row[] {
  const start = (run?: Run) => (split ? run?.splitRow : run?.offset) ?? Infinity;
  const rows: Row[] = [];
  let at = runs.findLastIndex((run) => start(run) <= from);
  for (let row = from; row < to; row++) {
    while (start(runs[at + 1]) <= row) at++;
    const run = runs[at] as Run;
    rows.push(split ? splitRowOf(run, row - run.splitRow) : [cellOf(run, row - run.offset)]);
  }
  return rows;
}

function runAt({ runs }: Stretch, offset: number): Run {
  return runs.findLast((run) => run.offset <= offset) as Run;
}

export function cellAt(stretch: Stretch, offset: number): Cell {
  const run = runAt(stretch, offset);
  return cellOf(run, offset - run.offset);
}

/** Where the line with a number on one side is, if the diff has it. */
export function findLine(stretches: Stretch[], side: Side, number: number): [Stretch, number] | undefined {
  for (const stretch of stretches) {
    const run = stretch.runs.findLast((run) => run[side] <= number);
    if (!run) continue;
    const index = number - run[side];
    if (index >= run.same + (side === "old" ? run.removed : run.added)) continue;
    return [stretch, run.offset + index + (side === "new" && index >= run.same ? run.removed : 0)];
  }
  return undefined;
}

/** The row that shows one of a stretch's lines. */
export function rowAt(stretch: Stretch, split: boolean, offset: number): number {
  if (!split) return offset;
  const run = runAt(stretch, offset);
  const index = offset - run.offset;
  return run.splitRow + (index < run.same + run.removed ? index : index - run.removed);
}

export function oldLineAt(stretch: Stretch, offset: number): OldLine {
  const run = runAt(stretch, offset);
  const added = offset - run.offset - run.same - run.removed;
  return added < 0 ? { old: run.old + offset - run.offset } : { old: run.old + run.same, added };
}

/** The inverse of {@link oldLineAt}. If the line is gone, it gives one nearby. */
export function findOldLine(stretches: Stretch[], { old, added }: OldLine): [Stretch, number] | undefined {
  if (added !== undefined) {
    for (const stretch of stretches) {
      const run = stretch.runs.find((run) => run.added > 0 && run.old + run.same === old);
      if (run) return [stretch, run.offset + run.same + run.removed + Math.min(added, run.added - 1)];
    }
  }
  const stretch = stretches.findLast(({ oldStart, length }) => length > 0 && oldStart <= old);
  const run = stretch?.runs.findLast((run) => run.old <= old);
  if (!stretch || !run) return undefined;
  return [stretch, Math.min(run.offset + old - run.old, stretch.length - 1)];
}
