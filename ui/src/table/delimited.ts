// Rows as text for a spreadsheet. internal/dataset/export.go does the same for the rows that the server holds.

import { type Cell, cellText } from "./values";

export type Format = "csv" | "tsv";

const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?\.?\d[\d.,]*(?:e[-+]?\d+)?%?$/u;

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function delimited(rows: (readonly Cell[])[], format: Format): string {
  const [delimiter, lineEnd, special] =
    format === "csv" ? [",", "\r\n", /[,\r\n"]/] : ["\t", "\n", /[\t\r\n"]/];
  function field(cell: Cell): string {
    const text = cellText(cell);
    const inert = FORMULA_START.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
    return special.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  }
  return rows.map((row) => row.map(field).join(delimiter)).join(lineEnd) + (format === "csv" ? lineEnd : "");
}
