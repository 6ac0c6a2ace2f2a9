import assert from "node:assert/strict";
import { test } from "node:test";
import { partsOf } from "../src/diff/colors";
import { treeRows } from "../src/diff/folders";
import {
  entriesOf,
  type LineRange,
  layOut,
  locate,
  locateLine,
  rowsIn,
  spotAt,
  withRange,
} from "../src/diff/layout";
import type { DiffFile, DiffHunk } from "../src/wire";

const fileOf = (path: string, hunks: DiffHunk[] = [], newLines?: number): DiffFile => ({
  path,
  status: "modified",
  digest: "",
  added: 0,
  removed: 0,
  hunks,
  newLines,
});
const summaryOf = (...files: DiffFile[]) => ({ version: "1", files, added: 0, removed: 0 });

function laidOut(file: DiffFile, split: boolean, unfolded: LineRange[] = []) {
  const summary = summaryOf(file);
  const choices = { split, isFolded: () => false, unfolded: new Map([[`0 ${file.path}`, unfolded]]) };
  return layOut(summary, entriesOf(summary), choices);
}

/** Each row as its cells' "old:new", and each gap as its length. */
const drawn = (...args: Parameters<typeof laidOut>) =>
  laidOut(...args).blocks.flatMap((block): (string | number)[] => {
    if (block.kind === "gap") return [block.to - block.from];
    if (block.kind !== "lines") return [];
    return rowsIn(block).map((row) =>
      row.map((cell) => (cell ? `${cell.old ?? ""}:${cell.new ?? ""}` : "_")).join(" "),
    );
  });

const edited = fileOf(
  "a.go",
  [
    {
      oldStart: 10,
      newStart: 10,
      runs: [
        [1, 2, 1],
        [1, 0, 2],
      ],
    },
  ],
  20,
);

test("rows have their numbers, in both views", () => {
  assert.deepEqual(drawn(edited, false), [9, "10:10", "11:", "12:", ":11", "13:12", ":13", ":14", 6]);
  assert.deepEqual(drawn(edited, true), [
    9,
    "10:10 10:10",
    "11: :11",
    "12: _",
    "13:12 13:12",
    "_ :13",
    "_ :14",
    6,
  ]);
});

test("unfolded lines take their place in a gap", () => {
  const rows = drawn(edited, false, [
    [1, 2],
    [9, 15],
  ]);
  assert.deepEqual([...rows.slice(0, 3), ...rows.slice(-2)], ["1:1", 7, "9:9", "14:15", 5]);
  assert.deepEqual(
    withRange(
      [
        [1, 3],
        [5, 7],
        [9, 10],
      ],
      [3, 5],
    ),
    [
      [1, 7],
      [9, 10],
    ],
  );
});

test("every row of any diff is found again, by its spot and by its line", () => {
  let seed = 14;
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 50; round++) {
    const hunks = [1, 1000, 2000].map((start): DiffHunk => {
      const runs = Array.from({ length: 1 + random(4) }, (_, i): DiffHunk["runs"][0] => [
        random(30) + Math.min(i, 1),
        random(2) * random(40),
        1 + random(40),
      ]);
      return { oldStart: start, newStart: start, runs };
    });
    for (const split of [false, true]) {
      const layout = laidOut(fileOf("a", hunks), split);
      assert.equal(new Set(layout.blocks.map(({ key }) => key)).size, layout.blocks.length);
      for (const [index, block] of layout.blocks.entries()) {
        if (block.kind !== "lines") continue;
        for (const [row, cells] of rowsIn(block).entries()) {
          assert.deepEqual(locate(layout, spotAt(layout, { index, row }) ?? { id: "" }), { index, row });
          for (const { offset } of cells.filter((cell) => cell !== undefined))
            assert.deepEqual(locateLine(layout, block.entry, (block.stretch.first ?? 0) + offset), {
              index,
              row,
            });
        }
      }
    }
  }
});

test("the tree joins folders that hold one folder, and keeps files of the same path apart", () => {
  const paths = ["a/b/c/one", "a/b/two", "a/b/two", "top", "/abs/file"];
  const entries = entriesOf(summaryOf(...paths.map((path) => fileOf(path))));
  const names = (...closed: string[]) =>
    treeRows(entries, new Set(closed)).map(({ level, name }) => `${level} ${name}`);
  assert.deepEqual(names(), ["1 a/b", "2 c", "3 one", "2 two", "2 two", "1 top", "1 /abs", "2 file"]);
  assert.deepEqual(names("/a/b/"), ["1 a/b", "1 top", "1 /abs", "2 file"]);
});

test("a line is cut wherever its syntax, a changed word or a match starts or ends", () => {
  const parts = partsOf([{ text: "const", scope: "keyword" }, { text: " n = 35" }], [10, 12], [3, 7, 11, 12]);
  assert.deepEqual(
    parts.map(({ text, changed, found }) => `${text}${changed ? "*" : ""}${found ? "!" : ""}`),
    ["con", "st!", " n!", " = ", "3*", "5*!"],
  );
});
