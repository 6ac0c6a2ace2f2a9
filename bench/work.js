// What every renderer draws, and how Easel is asked for it.

/** A card of groups, each with a heading, four lines of text and a button: 1 + 7 × groups components. */
export function card(groups) {
  const kinds = ["heading", "text", "text", "text", "text", "button"];
  const group = (_, g) => kinds.map((kind, i) => ({ kind, text: `The ${kind} at ${g}.${i} of the card` }));
  const work = { groups: Array.from({ length: groups }, group) };
  return { ...work, shows: work.groups.at(-1).at(-1).text };
}

export function table(count) {
  const row = (_, i) => [
    `job-${i}`,
    `pkg/module${i % 97}`,
    i % 7 ? "passed" : "failed",
    `${(i * 37) % 1000} ms`,
    `run ${i}`,
  ];
  return { rows: Array.from({ length: count }, row), shows: "job-3" };
}

/** The table with one cell changed, in a row that is in view. */
export function withCellChanged({ rows }) {
  const cell = { row: 3, column: 2, text: "flaky" };
  return { cell, rows: rows.with(cell.row, rows[cell.row].with(cell.column, cell.text)), shows: cell.text };
}

const COLUMNS = ["job", "package", "state", "time", "run"];

export function component({ groups, rows }) {
  if (rows) {
    const named = (row) => Object.fromEntries(row.map((text, i) => [COLUMNS[i], text]));
    return { type: "table", columns: COLUMNS.map((key) => ({ key, label: key })), rows: rows.map(named) };
  }
  const item = ({ kind, text }) =>
    kind === "button"
      ? { type: "button", label: text, action: text }
      : { type: "text", content: text, variant: kind === "heading" ? "subheading" : "body" };
  return { type: "card", children: groups.map((items) => ({ type: "stack", children: items.map(item) })) };
}
