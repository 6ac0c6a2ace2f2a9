// Selected text among lines that each have an element of their own.

import type { SelectedText } from "../wire";

/** How many of a line's characters come before a point, if it is in that line. */
export function pointIn(line: Element, node: Node, offset: number): number | undefined {
  if (!line.contains(node)) return undefined;
  const before = new Range();
  before.setStart(line, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

function partOf(range: Range, line: Element): [start: number, end: number] {
  return [
    pointIn(line, range.startContainer, range.startOffset) ?? 0,
    pointIn(line, range.endContainer, range.endOffset) ?? line.textContent.length,
  ];
}

/** The lines of a selection, without those at its ends of which it has no character, as after a triple click. */
export function selectedLines<E extends Element>(range: Range, lines: Iterable<E>): E[] {
  const touched = [...lines].filter((line) => range.intersectsNode(line));
  const hasText = (line: E) => line.textContent.slice(...partOf(range, line)).trim() !== "";
  return touched.slice(Math.max(touched.findIndex(hasText), 0), touched.findLastIndex(hasText) + 1);
}

/** Splits the text of some lines at the ends of a selection. */
export function selectionIn(range: Range, lines: Element[]): Required<SelectedText> {
  const whole = lines.map((line) => line.textContent).join("\n");
  const [first, last] = [lines[0] as Element, lines.at(-1) as Element];
  const [start] = partOf(range, first);
  const end = whole.length - last.textContent.length + partOf(range, last)[1];
  return { before: whole.slice(0, start), text: whole.slice(start, end), after: whole.slice(end) };
}
