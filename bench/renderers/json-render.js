// json-render with the plainest components that can show the work. Its table is one component.

import { defineCatalog } from "@json-render/core";
import { defineRegistry, JSONUIProvider, Renderer } from "@json-render/react";
import { schema } from "@json-render/react/schema";
import { createElement as h } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { z } from "zod";

const box = { props: z.object({}) };
const words = { props: z.object({ text: z.string() }) };
const table = { props: z.object({ rows: z.array(z.array(z.string())) }) };
const catalog = defineCatalog(schema, {
  components: { card: box, group: box, heading: words, text: words, button: words, table },
  actions: {},
});

const row = (cells, key) => h("tr", { key }, ...cells.map((text) => h("td", null, text)));
const { registry } = defineRegistry(catalog, {
  components: {
    card: ({ children }) => h("section", null, children),
    group: ({ children }) => h("div", null, children),
    heading: ({ props }) => h("h3", null, props.text),
    text: ({ props }) => h("p", null, props.text),
    button: ({ props, emit }) => h("button", { type: "button", onClick: () => emit("press") }, props.text),
    table: ({ props }) => h("table", null, h("tbody", null, props.rows.map(row))),
  },
});

export function encode({ groups, rows }) {
  const elements = {};
  const add = (type, props, children = []) => {
    const key = `e${Object.keys(elements).length}`;
    elements[key] = { type, props, children };
    return key;
  };
  const group = (items) =>
    add(
      "group",
      {},
      items.map(({ kind, text }) => add(kind, { text })),
    );
  return { root: groups ? add("card", {}, groups.map(group)) : add("table", { rows }), elements };
}

const root = createRoot(document.body.appendChild(document.createElement("div")));

export function draw(spec) {
  const { success, error } = catalog.validate(spec);
  if (!success) throw error;
  flushSync(() => root.render(h(JSONUIProvider, { registry }, h(Renderer, { spec, registry }))));
}
