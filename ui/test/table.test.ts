import assert from "node:assert/strict";
import { test } from "node:test";
import { sortedOrder } from "../src/table/order";
import { amount, type Cell, isBlank } from "../src/table/values";

const sorted = (cells: Cell[], descending = false) =>
  sortedOrder(cells, cells, descending).map((i) => cells[i]);

const ASCENDING: Record<string, Cell[]> = {
  numbers: [-3, "−2", 0, "0.5", 9, "10", "1e3"],
  money: ["-$5", "$9.99", "$1,200", "$3m", "$1.5B"],
  sizes: ["900 B", "1 kB", "1 KiB", "30 MB", "4.2 GB"],
  durations: ["900ms", "59s", "11m 04s", "2h", "3 days"],
  "names with numbers": ["file2", "File3", "file10", "file011"],
  "ids beyond a float": ["9007199254740992", "9007199254740993", "19007199254740992"],
  "written dates": ["Dec 5, 2025", "Feb 1, 2026", "2026-03-01", "Apr 9, 2026"],
  "dates with the day first": ["02/01/2026", "13/01/2026", "01/02/2026"],
  "dates with the month first": ["01/02/2026", "01/13/2026", "02/01/2026"],
};
for (const [name, cells] of Object.entries(ASCENDING)) {
  test(`${name} sort as a person reads them`, () => {
    assert.deepEqual(sorted(cells.toReversed()), cells);
    assert.deepEqual(sorted(cells, true), cells.toReversed());
  });
}

test("amounts come before text and blanks last, in both directions", () => {
  const cells = [null, "pending", 2, "n/a", 10, 1, 3];
  assert.deepEqual(sorted(cells), [1, 2, 3, 10, "pending", null, "n/a"]);
  assert.deepEqual(sorted(cells, true), [10, 3, 2, 1, "pending", null, "n/a"]);
});

test("equal cells keep their order in both directions", () => {
  for (const cells of [
    [2, 1, "2", 1],
    ["b", "a", "b", "a"],
  ]) {
    assert.deepEqual(sortedOrder(cells, cells, false), [1, 3, 0, 2]);
    assert.deepEqual(sortedOrder(cells, cells, true), [0, 2, 1, 3]);
  }
});

test("a comma groups digits or marks decimals, and other text is no amount", () => {
  assert.deepEqual(["1,234", "1.234,5", "0,125", "12%"].map(amount), [1234, 1234.5, 0.125, 12]);
  for (const cell of ["build 7", "1.2.3", "", true, null])
    assert.ok(Number.isNaN(amount(cell)), String(cell));
});

test("zero, false and a name such as None are not blank", () => {
  assert.deepEqual([0, false, "None", " ", "—", null].filter(isBlank), [" ", "—", null]);
});
