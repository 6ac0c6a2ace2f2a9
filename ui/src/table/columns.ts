import type { Column } from "../components.gen";
import type { Row } from "./rows";
import { amount, cellText, fits } from "./values";

/** How a column is drawn. */
export interface ColumnLayout extends Column {
  numeric: boolean;
  /** In pixels: the width that would show its cells whole, and the least that it may be given. */
  width: number;
  minWidth: number;
}

// Estimates in pixels, on the generous side: a cell that does not fit is cut with an ellipsis.
const CHARACTER = 8.4;
const WIDE_CHARACTERS = /[\u2e80-\uffef]/g;
const PADDING = 32;
const SORT_ARROW = 14;
const TEXT_MIN_WIDTH = 200;
const MAX_WIDTH = 640;

function widthOf(text: string): number {
  const start = text.slice(0, MAX_WIDTH / CHARACTER);
  return Math.ceil(start.replace(WIDE_CHARACTERS, "00").length * CHARACTER) + PADDING;
}

/** Sizes columns from a sample and not from the rows in view, so that they hold still while scrolling. */
export function layOut(columns: Column[], sample: Row[]): ColumnLayout[] {
  return columns.map((column, i) => {
    const cells = sample.map((row) => row[i] ?? null);
    const numeric = fits(amount, cells);
    const width = Math.max(
      widthOf(column.label) + SORT_ARROW,
      ...cells.map((cell) => widthOf(cellText(cell))),
    );
    return { ...column, numeric, width, minWidth: numeric ? width : Math.min(width, TEXT_MIN_WIDTH) };
  });
}
