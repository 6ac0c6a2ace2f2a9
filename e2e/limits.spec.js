// What would hold up the page is shown more plainly, or refused.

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

test("code with a very long word has no colours, and a diff of very many files is shown as written", async ({
  easel,
  page,
}) => {
  const word = `int ${"a".repeat(50_000)};`;
  await easel.show("s", { type: "text", variant: "code", language: "java", content: word });
  await expect(page.getByText("Shown without colours")).toBeVisible();
  await expect(page.locator(".code-block")).toHaveText(word);

  const diff = times(8000, change).join("");
  await easel.render("s", { type: "diff", diff });
  await expect(page.getByText("Shown as written, since it changes more than 500 files.")).toBeVisible();
  await expect.poll(async () => (await page.locator(".code-block").textContent()) === diff).toBe(true);
});
