// What would hold up the page is shown more plainly, or refused.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./easel.js";
import { stack, text } from "./nodes.js";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const section = (i) => `## Part ${i}\n\nSome **bold** and \`code\`.\n\n- one\n- two\n\n`;
const change = (i) => `--- a/f${i}.go\n+++ b/f${i}.go\n@@ -1 +1 @@\n-a := 1\n+a := 2\n`;

test("markdown that is too much to format is shown whole, as plain text", async ({ easel, page }) => {
  for (const [reason, source] of [
    ["too long", times(20_000, section).join("")],
    ["too much markup", "_sym_ ".repeat(15_000)],
    ["nested too deeply", `${">".repeat(5000)} x`],
    ["too many", "***\n".repeat(40_000)],
    ["nested too deeply", `${"- ".repeat(5000)} x`],
    ["too many", `${"|a".repeat(1000)}\n${"|-".repeat(1000)}\n${"b\n".repeat(5000)}`],
  ]) {
    await easel.show("s", text(source));
    await expect(page.getByText("Shown as plain text")).toContainText(reason);
    expect((await page.locator(".markup").textContent()) === source).toBe(true);
  }
});

test("an embedded bitmap does not count towards markdown's length", async ({ easel, page }) => {
  await easel.show("s", text(`**Before** ![plot](data:image/png;base64,${"A".repeat(300_000)})`));
  await expect(page.locator(".markdown img")).toHaveAttribute("alt", "plot");
});

test("many texts are all formatted, a few at a time", async ({ easel, page }) => {
  await easel.show("s", text("Empty"));
  await expect(page.getByText("Empty")).toBeVisible();
  const firstDrawn = await page.evaluateHandle(() => {
    const count = () => document.querySelectorAll(".markdown strong").length;
    const watch = (done) => new MutationObserver(() => count() && done(count()));
    return {
      count: new Promise((done) => watch(done).observe(document, { childList: true, subtree: true })),
    };
  });
  await easel.render("s", stack(...times(40, (i) => text(`**${i}** ${"word ".repeat(2000)}`))));
  await expect(page.locator(".markdown strong")).toHaveCount(40);
  expect(await firstDrawn.evaluate(({ count }) => count)).toBeLessThan(40);
});

test("code with a very long word has no colours, and a diff of very many files is drawn in part", async ({
  easel,
  page,
}) => {
  const word = `int ${"a".repeat(50_000)};`;
  await easel.show("s", { type: "text", variant: "code", language: "java", content: word });
  await expect(page.getByText("Shown without colours")).toBeVisible();
  await expect(page.locator(".code-block")).toHaveText(word);

  const diff = times(3000, change).join("");
  await easel.render("s", { type: "diff", diff });
  await expect(page.getByText("3,000 files changed")).toBeVisible();
  await page.getByRole("group", { name: "Changes" }).press("End");
  await expect(page.locator('[data-path="f2999.go"]')).toHaveText(["a := 1", "a := 2"]);
  expect(await page.locator(".diff *").count()).toBeLessThan(2000);
});

test("an SVG of too many elements is refused, wherever it comes from", async ({ easel, page }) => {
  const svg = (inside) => `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${inside}</svg>`;
  const url = (markup) => `data:image/svg+xml;base64,${btoa(markup)}`;
  const groups = svg("<g/>".repeat(100_000));
  const copies = svg(times(40, (i) => `<g id="a${i}">${`<use href="#a${i - 1}"/>`.repeat(10)}</g>`).join(""));
  writeFileSync(join(easel.project, "groups.svg"), groups);
  for (const component of [
    { type: "image", src: "groups.svg" },
    { type: "image", src: url(groups) },
    { type: "image", src: copies },
    text(`![](${url(copies)})`),
    { type: "list", items: [`![](${url(copies)})`] },
  ]) {
    const refusal = await easel.refused("render_ui", { surface_id: "s", component });
    expect(JSON.stringify(refusal)).toMatch(/limit_exceeded.*more than 50000 elements/);
  }

  // The file may grow after it was drawn.
  writeFileSync(join(easel.project, "grows.svg"), svg('<g id="a"><use href="#a"/></g>'));
  const drawn = await easel.render("s", { type: "image", src: "grows.svg" });
  writeFileSync(join(easel.project, "grows.svg"), groups);
  await page.goto(drawn.page);
  await expect(page.getByText("This image cannot be shown")).toContainText("more than 50000 elements");
});

test("a huge graph is shown as its text, and a huge cell is cut", async ({ easel, page }) => {
  const nodes = (name) => times(100, (i) => name + i).join(" & ");
  const diagram = { type: "diagram", mermaid: `flowchart LR\n${nodes("a")} --> ${nodes("b")}` };
  await easel.show("s", stack(diagram, { type: "table", rows: [{ a: "word ".repeat(500_000) }] }));
  await expect(page.getByText("This diagram could not be drawn")).toContainText("limit");
  await expect(page.getByRole("cell")).toHaveText(/^[word ]{3000,4000}…$/);
});
