// Finds the source lines of marked's tokens. Their text has lost indentation, markers and some line breaks, but each
// has as many lines that are not blank as it had in the source, and they come in the source's order.

import { type AnyToken, FOOTNOTE_START } from "./syntax";

/** A block's first and last line that is not blank, which it carries as `data-line` and `data-end-line`. */
export interface Span {
  line: number;
  endLine: number;
}

const FILLED = /[^ \t]/;
const QUOTE_MARKER = /^[ \t]*>/;
const ITEM_MARKER = /^[ \t]*(?:[-+*]|\d+[.)])/;

/** The lines of a text, or of a block that holds others, without the markers of what it is in. */
export class Lines {
  #next = 0;

  constructor(
    private readonly lines: string[],
    private readonly first: number,
  ) {}

  /** Returns the lines of the next block. */
  take({ raw }: AnyToken): Span {
    const { lines } = this;
    let left = raw.split("\n").filter((line) => FILLED.test(line)).length;
    while (this.#next < lines.length - 1 && !FILLED.test(lines[this.#next] as string)) this.#next++;
    const start = Math.min(this.#next, lines.length - 1);
    for (; left > 0 && this.#next < lines.length; this.#next++) {
      if (FILLED.test(lines[this.#next] as string)) left--;
    }
    return { line: this.first + start, endLine: this.first + Math.max(start, this.#next - 1) };
  }

  /** Returns the lines inside a block that was taken. */
  inside({ type }: AnyToken, { line, endLine }: Span): Lines {
    const own = this.lines.slice(line - this.first, endLine - this.first + 1);
    if (type === "blockquote")
      return new Lines(
        own.map((text) => text.replace(QUOTE_MARKER, "")),
        line,
      );
    const start = own[0] ?? "";
    if (type === "list_item") own[0] = start.replace(ITEM_MARKER, "");
    if (type === "footnote") own[0] = start.trimStart().replace(FOOTNOTE_START, "");
    return new Lines(own, line);
  }
}

export function countBreaks(text: string): number {
  return text.split("\n").length - 1;
}
