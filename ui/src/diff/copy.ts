// Copying from a diff gives the code alone, with the lines between the selection's ends that are not drawn.

import { writeClipboard } from "../clipboard";
import type { Content } from "./content";
import { type Layout, type RowsBlock, rowsIn } from "./layout";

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

  const anchor =
    selection.anchorNode instanceof Element ? selection.anchorNode : selection.anchorNode?.parentElement;
  const column = anchor?.closest(".diff-pair > *")?.previousElementSibling === null ? 0 : 1;
  const drawn = scroller.querySelectorAll(
    `.diff-lines > .diff-line > *, .diff-pair > :nth-child(${column + 1}) > *`,
  );
  const selected = [...drawn].filter((code) => range.intersectsNode(code));
  const [first, last] = [selected[0], selected.at(-1)];
  if (!first || !last) return;
  const start = pointIn(first, range.startContainer, range.startOffset) ?? 0;
  const end = pointIn(last, range.endContainer, range.endOffset);

  const [from, to] = [positionOf(first), positionOf(last)];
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

/** How many of a line's characters come before a point, if it is in that line. */
function pointIn(code: Element, node: Node, offset: number): number | undefined {
  if (!code.contains(node)) return undefined;
  const before = new Range();
  before.setStart(code, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

function positionOf(code: Element) {
  const row = code.closest(".diff-lines > *") as Element;
  const block = row.parentElement as HTMLElement;
  return { index: Number(block.dataset.index), row: [...block.children].indexOf(row) };
}
