// Between the lines of a diff and the spots that comments are at.

import type { Spot } from "../wire";
import type { Content } from "./content";
import type { Entry } from "./layout";
import { type Cell, cellAt, findLine, type Side, type Stretch, stretchesOf } from "./lines";

/** One line, as it was pointed at. */
export interface Line {
  entry: Entry;
  side: Side;
  stretch: Stretch;
  offset: number;
}

/** What of a diff's content says where things are. */
export type Version = Pick<Content, "entries" | "held">;

export function lineAt(entry: Entry, side: Side, number: number): Line | undefined {
  const found = findLine(stretchesOf(entry.file, entry.index), side, number);
  return found && { entry, side, stretch: found[0], offset: found[1] };
}

/** The spot of a whole file, or of one of its sides. */
export function spotOfFile({ held }: Version, { file }: Entry, side?: Side): Spot {
  const spot = { key: held.key ?? "", version: held.version, path: file.path, repeat: file.repeat, side };
  // The old side is then the file as it was reviewed, under the name that it had.
  return side === "old" && file.compared
    ? { ...spot, path: file.oldPath ?? file.path, since: held.since }
    : spot;
}

/**
 * The lines from one to another. A comment is on one side: the side that was pointed at first if both lines are on it,
 * else the other if both are on that, and else the new side, with whatever of it lies between them.
 */
export function spotBetween(version: Version, anchor: Line, head: Line): Spot | undefined {
  const { entry } = anchor;
  if (entry !== head.entry) return undefined;
  const ends = [anchor, head].map(({ stretch, offset }) => cellAt(stretch, offset));
  const sides: Side[] = anchor.side === "old" ? ["old", "new"] : ["new", "old"];
  const side = sides.find((side) => ends.every((cell) => cell[side] !== undefined));
  const numbers = side ? ends.map((cell) => cell[side] as number) : newLinesBetween(ends, anchor, head);
  return {
    ...spotOfFile(version, entry, side ?? "new"),
    line: Math.min(...numbers),
    endLine: Math.max(...numbers),
  };
}

/** One of the ends was added, and the other removed. */
function newLinesBetween(ends: Cell[], anchor: Line, head: Line): number[] {
  const added = (ends[0]?.new ?? ends[1]?.new) as number;
  const { stretch, offset } = ends[0]?.new === undefined ? anchor : head;
  const run = stretch.runs.findLast((run) => run.offset <= offset);
  const next = run ? run.new + run.same : added;
  return [added, next > added ? next - 1 : next];
}

/** Returns a function that gives the file that a spot is in, unless this view of the diff lacks the spot. */
export function entryFinder({ entries, held }: Version): (spot: Spot) => Entry | undefined {
  const name = (path = "", repeat = 0) => `${repeat} ${path}`;
  const now = new Map(entries.map((entry) => [name(entry.file.path, entry.file.repeat), entry]));
  const compared = entries.filter(({ file }) => file.compared);
  const reviewed = new Map(compared.map((e) => [name(e.file.oldPath ?? e.file.path, e.file.repeat), e]));
  return ({ path, repeat, side, since }) => {
    if (!side && !path) return undefined;
    const entry = now.get(name(path, repeat));
    if (since) return since === held.since ? (reviewed.get(name(path, repeat)) ?? entry) : undefined;
    return side === "old" && entry?.file.compared ? undefined : entry;
  };
}

/** The line that a spot's thread stands under. Without one, it stands at the top of its file. */
export function lastLineOf(entry: Entry, { side, line, endLine = line, since }: Spot): Line | undefined {
  return side && endLine && (!since || entry.file.compared) ? lineAt(entry, side, endLine) : undefined;
}

/** The text of a spot on the new side, if the page has all of it. */
export function textOf(content: Content, entry: Entry, { side, line = 0, endLine = 0 }: Spot) {
  const texts: string[] = [];
  for (let number = line; number <= endLine; number++) {
    const at = side === "new" && lineAt(entry, side, number);
    const loaded = at && content.lineAt(at.stretch, at.offset);
    if (!loaded || loaded.cut) return undefined;
    texts.push(loaded.text);
  }
  return texts.join("\n");
}
