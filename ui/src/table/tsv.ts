import type { Row } from "./rows";
import { type Cell, cellText } from "./values";

const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?\.?\d[\d.,]*(?:e[-+]?\d+)?%?$/u;

function field(cell: Cell): string {
  const text = cellText(cell);
  const inert = FORMULA_START.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
  return /[\t\r\n"]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Tab-separated text for a spreadsheet. A cell that it would run as a formula gets a leading apostrophe. */
export function toTsv(rows: Row[]): string {
  return rows.map((row) => row.map(field).join("\t")).join("\n");
}
