import assert from "node:assert/strict";
import { test } from "node:test";
import { blocksOf } from "../src/code/blocks";

test("blocks hold every line once, and start where a declaration does", () => {
  const text = "func a() {\n\tone()\n\n\ttwo()\n}\n\n".repeat(200);
  const blocks = blocksOf(text);
  assert.equal(blocks.flatMap(({ lines }) => lines).join("\n"), text);
  assert.ok(blocks.length > 5);
  for (const { start, lines } of blocks) assert.deepEqual([start % 6, lines[0]], [0, "func a() {"]);
});

test("code with no such place is cut all the same", () => {
  assert.equal(blocksOf(" x\n".repeat(999)).length, 5);
  assert.equal(blocksOf(`${"x".repeat(50_000)}\n`.repeat(3)).length, 4);
});
