// Adaptive Cards, which updates a card by drawing it again.

import { AdaptiveCard } from "adaptivecards";

// The table registers itself as it loads, but the package tells bundlers that nothing does.
export { Table } from "adaptivecards";

const block = (text, more) => ({ type: "TextBlock", text, ...more });

const item = ({ kind, text }) =>
  kind === "button"
    ? { type: "ActionSet", actions: [{ type: "Action.Submit", title: text }] }
    : block(text, kind === "heading" && { style: "heading" });

const table = (rows) => ({
  type: "Table",
  columns: rows[0].map(() => ({ width: 1 })),
  rows: rows.map((row) => ({
    type: "TableRow",
    cells: row.map((text) => ({ type: "TableCell", items: [block(text)] })),
  })),
});

export const encode = ({ groups, rows }) => ({
  type: "AdaptiveCard",
  version: "1.5",
  body: groups ? groups.map((items) => ({ type: "Container", items: items.map(item) })) : [table(rows)],
});

AdaptiveCard.onProcessMarkdown = () => {};

export function draw(json) {
  const card = new AdaptiveCard();
  card.parse(json);
  document.body.replaceChildren(card.render());
}
