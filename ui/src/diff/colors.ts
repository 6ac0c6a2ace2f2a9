// How a line's text is divided: by its syntax, its changed words and what a search found in it.

import type { VNode } from "preact";
import type { highlight } from "../code/highlight";
import type { DiffLine } from "../wire";
import { rowsOf, type Stretch } from "./lines";

export interface Token {
  text: string;
  /** The highlighter's class names. */
  scope?: string;
}

/** The tokens of each line of a piece. A line that has none stays plain. */
export type Colours = (Token[] | undefined)[];

/** Highlights the text before and the text after apart, since their lines make no sense mixed. */
export function colour(
  { stretch, from, lines = [] }: { stretch: Stretch; from: number; lines?: DiffLine[] },
  path: string,
  run: typeof highlight,
): Colours {
  const language = path.split(/[./\\]/).at(-1) ?? "";
  const cells = rowsOf(stretch, false, from, from + lines.length).flatMap(([cell]) => cell ?? []);
  const colours: Colours = [];
  for (const side of cells.some(({ kind }) => kind === "removed")
    ? (["old", "new"] as const)
    : (["new"] as const)) {
    const own = cells.filter((cell) => cell[side] !== undefined).map(({ offset }) => offset - from);
    const nodes = run(own.map((index) => lines[index]?.text).join("\n"), language);
    if (!Array.isArray(nodes)) continue;
    for (const [at, index] of own.entries()) {
      const tokens = nodes[at]?.map((node) => tokenOf(node as string | Span));
      // Markup cannot hold every character, and the marks count on the text as it is.
      if (tokens?.map(({ text }) => text).join("") === lines[index]?.text) colours[index] = tokens;
    }
  }
  return colours;
}

type Span = VNode<{ class: string }>;

function tokenOf(node: string | Span): Token {
  return typeof node === "string"
    ? { text: node }
    : { text: String(node.props.children), scope: node.props.class };
}

export interface Part extends Token {
  /** Where it starts in the line. */
  start: number;
  changed: boolean;
  found: boolean;
}

/** Cuts tokens wherever a changed or a found stretch starts or ends. Both lists have starts and ends by turns. */
export function partsOf(tokens: Token[], changed: number[], found: number[]): Part[] {
  const parts: Part[] = [];
  let [start, c, f] = [0, 0, 0];
  for (const { text, scope } of tokens) {
    const [first, end] = [start, start + text.length];
    while (start < end) {
      while ((changed[c] ?? Infinity) <= start) c++;
      while ((found[f] ?? Infinity) <= start) f++;
      const stop = Math.min(end, changed[c] ?? end, found[f] ?? end);
      parts.push({
        text: text.slice(start - first, stop - first),
        scope,
        start,
        changed: c % 2 > 0,
        found: f % 2 > 0,
      });
      start = stop;
    }
  }
  return parts;
}
