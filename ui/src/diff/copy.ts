// Copying from a diff gives the code alone, with the lines between the selection's ends that are not drawn.

import { writeClipboard } from "../clipboard";
import { pointIn } from "../code/selection";
import type { Content } from "./content";
import { positionOfRow } from "./drawn";
import { type Layout, type Position, type RowsBlock, rowsIn } from "./layout";

/** In the split view, a selection stays on the side where it starts. */
export function chooseSide({ target, currentTarget, shiftKey, button }: PointerEvent): void {
  if (shiftKey || button !== 0) return;
  const line = (target as Element).closest(".diff-pair > *");
  if (!line) return;
  const { dataset } = currentTarget as HTMLElement;
  const side = line.previousElementSibling ? "new" : "old";
  // A selection on the other side spans this one unseen, and a press inside a selection starts no new one.
  if (dataset.selecting !== side) getSelection()?.removeAllRanges();
  dataset.selecting = side;
}

export function copy(event: ClipboardEvent, scroller: HTMLElement, layout: Layout, content: Content): void {
  const selection = getSelection();
  if (selection?.type !== "Range" || !scroller.contains(selection.anchorNode)) return;
  const range = selection.getRangeAt(0).cloneRange();
  range.setEnd(...endOf(selection));
  if (!scroller.contains(range.commonAncestorContainer)) return;

  const column = columnOf(selection);
  const drawn = scroller.querySelectorAll(
    `.diff-lines > .diff-line > :last-child, .diff-pair > :nth-child(${column + 1}) > :last-child`,
  );
  const selected = [...drawn].filter((code) => range.intersectsNode(code));
  const [first, last] = [selected[0], selected.at(-1)];
  if (!first || !last) return;
  const start = pointIn(first, range.startContainer, range.startOffset) ?? 0;
  const end = pointIn(last, range.endContainer, range.endOffset);

  const [from, to] = [first, last].map(positionOfRow) as [Position, Position];
  const blocks = layout.blocks
    .slice(from.index, to.index + 1)
    .filter((block): block is RowsBlock => block.kind === "lines");
  const text = () => {
    const lines = blocks.flatMap((block, at) =>
      rowsIn(block)
        .slice(at === 0 ? from.row : 0, at === blocks.length - 1 ? to.row + 1 : undefined)
        .flatMap((row) => row[block.split ? column : 0] ?? [])
        .map(({ offset }) => content.lineAt(block.stretch, offset)?.text ?? ""),
    );
    lines.push((lines.pop() ?? "").slice(0, end));
    return lines.join("\n").slice(start);
  };

  event.preventDefault();
  const pieces = content.piecesOf(blocks);
  if (pieces.every(({ lines }) => lines)) event.clipboardData?.setData("text/plain", text());
  else {
    writeClipboard(content.load(pieces).then(() => new Blob([text()]))).catch((error: Error) => {
      content.failure.value = new Error(`The selection was not copied. ${error.message}`);
    });
  }
}

/** Firefox divides a selection into several ranges, around what cannot be selected. */
function endOf(selection: Selection): [Node, number] {
  const { endContainer, endOffset } = selection.getRangeAt(selection.rangeCount - 1);
  return [endContainer, endOffset];
}

/** The column of the split view that a selection starts in. */
export function columnOf(selection: Selection | null): 0 | 1 {
  const node = selection?.anchorNode;
  const anchor = node instanceof Element ? node : node?.parentElement;
  return anchor?.closest(".diff-pair > *")?.previousElementSibling === null ? 0 : 1;
}
