// A2UI's Lit renderer and basic catalog. It has no table, so a row is a Row of Texts over the data model.

import { basicCatalog } from "@a2ui/lit/v0_9";
import { MessageProcessor } from "@a2ui/web_core/v0_9";

const message = (type, body) => ({ version: "v0.9", [type]: { surfaceId: "s", ...body } });

function cardComponents(groups) {
  const components = [];
  const add = (component, fields) =>
    `c${components.push({ id: `c${components.length + 1}`, component, ...fields })}`;
  const item = ({ kind, text }) =>
    kind === "button"
      ? add("Button", { child: add("Text", { text }), action: { event: { name: "press" } } })
      : add("Text", { text, variant: kind === "heading" ? "h3" : "body" });
  const child = add("Column", {
    children: groups.map((items) => add("Column", { children: items.map(item) })),
  });
  return [{ id: "root", component: "Card", child }, ...components];
}

function tableComponents(width) {
  const cells = Array.from({ length: width }, (_, i) => ({
    id: `c${i}`,
    component: "Text",
    text: { path: `c${i}` },
  }));
  return [
    { id: "root", component: "Column", children: { componentId: "row", path: "/rows" } },
    { id: "row", component: "Row", children: cells.map(({ id }) => id) },
    ...cells,
  ];
}

export function encode({ groups, rows, cell }) {
  if (cell)
    return [message("updateDataModel", { path: `/rows/${cell.row}/c${cell.column}`, value: cell.text })];
  const named = (row) => Object.fromEntries(row.map((text, i) => [`c${i}`, text]));
  return [
    message("createSurface", { catalogId: basicCatalog.id }),
    ...(rows ? [message("updateDataModel", { path: "/", value: { rows: rows.map(named) } })] : []),
    message("updateComponents", {
      components: groups ? cardComponents(groups) : tableComponents(rows[0].length),
    }),
  ];
}

const processor = new MessageProcessor([basicCatalog]);
processor.onSurfaceCreated((surface) => {
  document.body.append(Object.assign(document.createElement("a2ui-surface"), { surface }));
});

export const draw = (messages) => processor.processMessages(messages);
