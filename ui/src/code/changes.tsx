import type { VNode } from "preact";
import type { EarlierText } from "../wire";

/** What has happened to a listing's lines since a round, by their present numbers. */
export interface LineChanges {
  added: Set<number>;
  /** Draws the lines that followed one. */
  removedAfter(line: number): VNode | undefined;
  touches(line: number): boolean;
}

export function lineChanges({ text, firstLine, changes }: EarlierText): LineChanges {
  const old = text.split("\n");
  const added = new Set<number>();
  const removed = new Map<number, VNode>();
  for (const { oldLine, oldCount, newLine, newCount } of changes) {
    for (let i = 0; i < newCount; i++) added.add(newLine + i);
    if (oldCount === 0) continue;
    const lines = old.slice(oldLine - firstLine, oldLine - firstLine + oldCount);
    removed.set(
      newLine - 1,
      <del key={`removed ${oldLine}`} class="listing-removed" data-change="removed">
        {lines.map((line, i) => (
          <span data-old-line={oldLine + i}>{`${line}\n`}</span>
        ))}
      </del>,
    );
  }
  return {
    added,
    removedAfter: (line) => removed.get(line),
    touches: (line) => added.has(line) || removed.has(line) || removed.has(line - 1),
  };
}
