import type { Column } from "../components.gen";
import { grouped, linkOf } from "./formats";

interface Placed extends Column {
  /** Where its cell is in a row. */
  at: number;
  /** What the source's row of units has for it. */
  unit?: string;
}

/** How a column is drawn. */
export interface ColumnLayout extends Placed {
  numeric: boolean;
  /** Its file writes one and a half as 1,5. */
  decimalComma?: boolean;
  /** In pixels: the width that would show its cells whole, and the least that it may be given. */
  width: number;
  minWidth: number;
  /** The width that the user gave it. */
  fixed?: number;
}

// Estimates in pixels, on the generous side: a cell that does not fit is cut with an ellipsis.
const CHARACTER = 8.4;
const WIDE_CHARACTERS = /[\u2e80-\uffef]/g;
const PADDING = 32;
const BADGE_PADDING = 12;
const HEADER_BUTTONS = 24;
const TEXT_MIN_WIDTH = 200;
const MAX_WIDTH = 640;

export function widthOf(text: string): number {
  const start = text.slice(0, MAX_WIDTH / CHARACTER);
  return Math.ceil(start.replace(WIDE_CHARACTERS, "00").length * CHARACTER) + PADDING;
}

/** The width of a cell as its column's format draws it. */
function drawnWidth(text: string, { format }: Column): number {
  if (format === "badge") return widthOf(text) + BADGE_PADDING;
  return widthOf(format === "link" ? linkOf(text).label : format === "number" ? grouped(text) : text);
}

/** Sizes a column from some of its cells and not from those in view, so that it holds still while scrolling. */
export function sized(column: Placed, hasNumbers: boolean, cells: string[]): ColumnLayout {
  const numeric = column.format ? column.format === "number" : hasNumbers;
  const width = Math.max(
    widthOf(column.label) + HEADER_BUTTONS,
    widthOf(column.unit ?? ""),
    ...cells.map((cell) => drawnWidth(cell, column)),
  );
  return { ...column, numeric, width, minWidth: numeric ? width : Math.min(width, TEXT_MIN_WIDTH) };
}
