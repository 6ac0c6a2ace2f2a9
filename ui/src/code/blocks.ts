/** A block has at least this many lines or characters, and at most twice as many and one more line. */
const LINES = 100;
const CHARACTERS = 20_000;

export interface Block {
  /** The index of its first line. */
  start: number;
  lines: string[];
}

/**
 * Cuts code into blocks that can be drawn apart. Where it can, it cuts before an unindented line that follows an empty
 * one. That is seldom inside a comment or a string, so that blocks can be coloured apart too.
 */
export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let size = 0;
  for (const [start, line] of text.split("\n").entries()) {
    const block = blocks.at(-1);
    const full = Math.max((block?.lines.length ?? 0) / LINES, size / CHARACTERS);
    if (!block || full >= 2 || (full >= 1 && block.lines.at(-1) === "" && /^\S/.test(line))) {
      blocks.push({ start, lines: [line] });
      size = 0;
    } else block.lines.push(line);
    size += line.length;
  }
  return blocks;
}
