import assert from "node:assert/strict";
import { test } from "node:test";
import { edited } from "../src/session/patch";

type Component = Parameters<typeof edited>[0];

const text = { type: "text", key: "text", content: "Building", variant: "caption" };
const table = { type: "table", key: "table" };
const stack = (key: string, ...children: object[]) => ({ type: "stack", key, children }) as Component;
const childrenOf = (node: Component) => (node as { children: Component[] }).children;
const tree = () => stack("root", text, stack("inner", table));

test("set replaces fields, null removes one, and the old tree is left as it was", () => {
  const before = tree();
  const after = edited(before, { key: "text", set: { content: "Built", variant: null } });
  assert.deepEqual(childrenOf(after)[0], { type: "text", key: "text", content: "Built" });
  assert.equal(childrenOf(after)[1], childrenOf(before)[1]);
  assert.deepEqual(text, { type: "text", key: "text", content: "Building", variant: "caption" });
});

test("append adds text after what the same edit sets, and rows only make the node a new one", () => {
  const appended = edited(tree(), { key: "text", set: { content: "Built" }, append: { content: " twice" } });
  assert.deepEqual(childrenOf(appended)[0], { ...text, content: "Built twice" });
  const grown = edited(table as Component, { key: "table", append: { rows: [["c"]] } });
  assert.deepEqual(grown, table);
  assert.notEqual(grown, table);
});

test("remove takes out one node at any depth", () => {
  assert.deepEqual(edited(tree(), { key: "table", remove: true }), stack("root", text, stack("inner")));
});

test("an edit of a node that is not there returns the same tree", () => {
  const before = tree();
  assert.equal(edited(before, { key: "gone", set: { content: "x" } }), before);
});
