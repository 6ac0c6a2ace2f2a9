// Finding the rows of a layout among the elements that are drawn.

import { HEIGHTS, type Layout, type Position } from "./layout";

/** A block's rows, without the comments between them. */
export function rowsOfBlock(block: Element): Element[] {
  return block.matches(".diff-lines")
    ? [...block.children].filter((row) => !row.matches(".diff-under"))
    : [block];
}

export function elementAt(scroller: HTMLElement, { index, row }: Position): Element | undefined {
  const block = scroller.querySelector(`.diff-file > [data-index="${index}"]`);
  return block ? rowsOfBlock(block)[row] : undefined;
}

/** The row that an element is in, or that its comments stand under. */
export function positionOfRow(element: Element): Position | undefined {
  const block = element.closest<HTMLElement>(".diff-file > [data-index]");
  if (!block) return undefined;
  const own = element.closest(".diff-lines > *");
  const row = own?.matches(".diff-under") ? own.previousElementSibling : own;
  return { index: Number(block.dataset.index), row: row ? rowsOfBlock(block).indexOf(row) : 0 };
}

/** How far below the scroller's top its headers cover it. */
export const coveredIn = ({ headers }: Layout) => (headers ? HEIGHTS.header : 0) + 1;

/** The first row that no header covers, if it is drawn. */
export function rowAtTop(scroller: HTMLElement, layout: Layout): Position | undefined {
  const y = scroller.getBoundingClientRect().top + coveredIn(layout);
  const block = [...scroller.querySelectorAll<HTMLElement>(".diff-file > [data-index]")].find((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top <= y && y < bottom;
  });
  if (!block) return undefined;
  const row = rowsOfBlock(block).findLastIndex((row) => row.getBoundingClientRect().top <= y);
  return { index: Number(block.dataset.index), row: Math.max(row, 0) };
}

/**
 * Comments change their own height, as when a picture loads or a reply comes. This scrolls by as much as those above
 * the view have grown since `heights` was noted, so that the lines in view stand still.
 */
export function absorbGrowth(scroller: HTMLElement, heights: Map<Element, number>): void {
  const { top } = scroller.getBoundingClientRect();
  let grown = 0;
  for (const [element, height] of heights) {
    const now = element.getBoundingClientRect();
    if (element.isConnected && now.top - grown + height <= top) grown += now.height - height;
  }
  heights.clear();
  if (Math.abs(grown) >= 1) scroller.scrollTop += grown;
}

export function heightsOfComments(scroller: HTMLElement): Map<Element, number> {
  const all = scroller.querySelectorAll(".diff-under");
  return new Map([...all].map((element) => [element, element.getBoundingClientRect().height]));
}
