import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "../src/markdown/compare";
import { read } from "../src/markdown/read";
import { type Child, textOf } from "../src/markdown/tree";

const partsOf = (source: string) => read(source, { breaks: false, firstLine: 1 }).parts;
const compared = (old: string, now: string) => compare(partsOf(old), partsOf(now));

/** The text, with `[-removed-]` and `{+added+}`, and a bar after each block that holds no other. */
function sketch(children: Child[]): string {
  const draw = (child: Child): string => {
    if (typeof child === "string") return child;
    const inside = sketch(child.children);
    const end = child.span && !inside.includes("|") ? "|" : "";
    return (
      { added: `{+${inside}+}`, removed: `[-${inside}-]`, edited: inside }[child.change ?? "edited"] + end
    );
  };
  return children.map(draw).join("");
}

test("changes are marked in the smallest part that holds them", () => {
  for (const [old, now, want] of [
    ["One two\nthree.", "One\ntwo three.", "One\ntwo three.|"],
    ["Ship it on **a Friday**.", "Ship it on **a Monday**.", "Ship it on a [-Friday-]{+Monday+}.|"],
    ["Keep this.\n\nOld idea.", "Fresh start.\n\nKeep this.", "{+Fresh start.+}|Keep this.|[-Old idea.-]|"],
    ["1. Copy\n2. Drop", "1. Back up\n\n2. Copy\n\n3. Drop", "{+Back up|+}Copy|Drop|"],
    ["See [the docs](a.md) now.", "See [the docs](b.md) now.", "See [-the docs-]{+the docs+} now.|"],
    ["|a|b|\n|-|-|\n|x y|1|", "|a|b|\n|-|-|\n|x y|2|", "ab|x y[-1-]{+2+}|"],
    ["```\nif a:\n  b\n```", "```\nif a:\n    b\n```", "if a:\n[-  b\n-]{+    b\n+}|"],
    ["# Risks\n\nNone.", "# Rollback\n\nRestore.", "[-Risks-]|{+Rollback+}|[-None.-]|{+Restore.+}|"],
    ["星期五发布新版本。", "星期一发布新版本。", "星期[-五-]{+一+}发布新版本。|"],
  ] as const)
    assert.equal(sketch(compared(old, now)), want);
});

test("each block knows its lines in the earlier text", () => {
  const [list] = compared("1. Copy rows\n2. Wait\n3. Drop table", "1. Copy rows\n2. Drop table");
  assert.deepEqual(
    typeof list === "object" &&
      list.children.map((item) => typeof item === "object" && [item.change, item.was?.line]),
    [
      [undefined, 1],
      ["removed", 2],
      [undefined, 3],
    ],
  );
});

test("both texts can be read back from any comparison", () => {
  let seed = 15;
  const random = (n: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const words = ["a", "copy", "the", "rows", "**now**", "`x`", "[link](u)", "$y$", "drop,", "表"];
  const phrase = () => Array.from({ length: 1 + random(6) }, () => words[random(words.length)]).join(" ");
  const shapes = ["%", "## %", "- %\n- %", "1. %\n   - %", "> %", "|%|%|\n|-|-|\n|%|%|", "```\n%\n%\n```"];
  const block = () => (shapes[random(shapes.length)] as string).replace(/%/g, phrase);
  const side = (children: Child[], without: string): string =>
    children
      .map((child) =>
        typeof child === "string" ? child : child.change === without ? "" : side(child.children, without),
      )
      .join("");
  const squeezed = (text: string) => text.replace(/\s/g, "");

  for (let round = 0; round < 300; round++) {
    const blocks = Array.from({ length: random(6) }, block);
    const edits = blocks.flatMap(
      (one) => [[one], [], [block(), one], [one.replace(/copy|rows|the/, phrase)]][random(4)] ?? [],
    );
    const [old, now] = [blocks.join("\n\n"), edits.join("\n\n")];
    const merged = compared(old, now);
    const message = JSON.stringify([old, now]);
    assert.equal(squeezed(side(merged, "added")), squeezed(partsOf(old).map(textOf).join("")), message);
    assert.equal(squeezed(side(merged, "removed")), squeezed(partsOf(now).map(textOf).join("")), message);
  }
});
