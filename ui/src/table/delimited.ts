// Rows that the page holds, as text for a spreadsheet: those of an export, and a chart's numbers. All others come from
// internal/dataset/export.go, which has the same rule.

export type Format = "csv" | "tsv";

const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
const SIGNS_ALONE = /^\s*[-+]+\s*$/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?\.?\d[\d.,]*(?:e[-+]?\d+)?%?$/u;

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function delimited(rows: string[][], format: Format): string {
  const [delimiter, lineEnd, special] =
    format === "csv" ? [",", "\r\n", /[,\r\n"]/] : ["\t", "\n", /[\t\r\n"]/];
  function field(text: string): string {
    const runs = FORMULA_START.test(text) && !SIGNED_NUMBER.test(text) && !SIGNS_ALONE.test(text);
    const inert = runs ? `'${text}` : text;
    return special.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  }
  return rows.map((row) => row.map(field).join(delimiter)).join(lineEnd) + (format === "csv" ? lineEnd : "");
}
