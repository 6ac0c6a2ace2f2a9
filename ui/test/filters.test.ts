import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { SavedRows } from "../src/export/tables";
import { wordsOf } from "../src/filters/clause";
import type { Transport } from "../src/session/transport";
import { Views } from "../src/session/views";
import type { Clause, RowQuery, SavedTable, ViewChange } from "../src/wire";

test("a chip says what its filter does", () => {
  const cases: [Omit<Clause, "column">, string][] = [
    [{ values: ["a", ""] }, "is a, (blank)"],
    [{ values: [..."abcdef"], exclude: true }, "is not a, b, c or 3 more"],
    [{ contains: "x", exclude: true }, "does not contain “x”"],
    [{ from: "10", before: "20" }, "is 10 to under 20"],
    [{ from: "0" }, "is 0 or more"],
    [{ to: "2026-02-01" }, "is 2026-02-01 or earlier"],
    [{ from: "2026-02-01", before: "2026-03-01" }, "is 2026-02-01 to 2026-02-28"],
    [{ from: "2026-02-01", before: "2026-02-02" }, "is 2026-02-01"],
    [
      { from: "2026-02-01T09:00:00", before: "2026-02-01T10:00:00" },
      "is 2026-02-01 09:00 to before 2026-02-01 10:00",
    ],
  ];
  for (const [clause, words] of cases)
    assert.equal(Object.values(wordsOf({ ...clause, column: "c" })).join(" "), words);
});

test("a view outlasts a lost connection, yields to other tabs, and goes back if it is refused", async () => {
  const asked: ViewChange[] = [];
  const refusals: string[] = [];
  let failure: Error | undefined = new Error("not running");
  const ask = async (change: ViewChange) => {
    asked.push(change);
    if (failure) throw failure;
  };
  const views = new Views({ ask } as unknown as Transport, (reason) => refusals.push(reason));
  const by = (column: string) => ({ filters: [{ column }] });

  views.change("s", by("mine"));
  await settled();
  failure = undefined;
  views.reset({ s: by("stored"), other: by("stored") });
  views.take({ surface: "s", view: by("overtaken") });
  await settled();
  assert.deepEqual([views.get("s"), views.get("other")], [by("mine"), by("stored")]);
  assert.deepEqual(
    asked.map(({ view }) => view),
    [by("mine"), by("mine")],
  );

  views.take({ surface: "s", view: by("theirs"), by: "another tab" });
  views.take(asked[0] as ViewChange);
  assert.deepEqual(views.get("s"), by("theirs"));

  failure = new Error("too many", { cause: "limit_exceeded" });
  views.change("s", by("huge"));
  await settled();
  assert.deepEqual([views.get("s"), refusals], [by("theirs"), ["too many"]]);

  failure = new Error("ended", { cause: "session_ended" });
  views.change("s", by("read only"));
  await settled();
  assert.deepEqual([views.get("s"), refusals], [by("read only"), ["too many"]]);
});

test("an export sorts by the server's orders, and filters and copies the columns that are shown", () => {
  const rows = [
    ["Café", "2"],
    ["-", ""],
    ["=x", "10"],
    ["tea", "soon Straße --force"],
    ["cafe au lait", "2"],
  ];
  const saved = {
    window: { columns: [{ key: "name" }, { key: "n" }], rows },
    letters: { ß: "ss" },
    orders: [
      { ranks: [], tails: [] },
      { ranks: [0, 3, 1, 2, 0], tails: [2, 3] },
    ],
  } as unknown as SavedTable;
  const table = new SavedRows(saved, [{ key: "name", label: "Name" }]);
  const names = (query: Partial<RowQuery>) =>
    table.window({ surface: "", key: "", start: 0, count: 9, ...query }).rows.map(([name]) => name);

  assert.deepEqual(names({ sort: { key: "n", descending: false } }), [
    "Café",
    "cafe au lait",
    "=x",
    "tea",
    "-",
  ]);
  assert.deepEqual(names({ sort: { key: "n", descending: true } }), [
    "=x",
    "Café",
    "cafe au lait",
    "tea",
    "-",
  ]);
  assert.deepEqual(names({ filter: "CAFÉ -lait" }), ["Café"]);
  assert.deepEqual(names({ filter: '"au lait" 2' }), ["cafe au lait"]);
  assert.deepEqual(names({ filter: "strasse --force" }), ["tea"]);
  assert.deepEqual(names({ filter: "soon", hidden: ["n"] }), []);
  assert.equal(
    table.text({ surface: "", key: "", format: "tsv", hidden: ["n"] }),
    "Name\nCafé\n-\n'=x\ntea\ncafe au lait",
  );
});
