// What the page tells the server about what is on the screen, and the code that it loads to draw it.

import { expect, test } from "./easel.js";
import { button, buttonIn, INLINE, log, panel, stack, text } from "./nodes.js";

const everything = stack(
  text("Some **bold** words"),
  { type: "text", variant: "code", language: "go", content: "func main() {}" },
  { type: "chart", kind: "bar", x: "day", y: "runs", rows: [{ day: "Monday", runs: 3 }] },
  { type: "diagram", mermaid: "graph TD; Start --> Finish" },
  { type: "diff", path: "a.txt", old: "before\n", new: "after\n" },
);

async function expectEverything(page) {
  await expect(panel(page).locator("strong", { hasText: "bold" })).toBeVisible();
  await expect(panel(page).locator(".hljs-keyword")).toHaveText("func");
  await expect(panel(page).locator(".chart svg").getByText("Monday")).toBeVisible();
  await expect(panel(page).locator(".diagram svg").getByText("Finish")).toBeVisible({ timeout: 20_000 });
  await expect(panel(page).getByText("after", { exact: true })).toBeVisible();
}

async function open(easel) {
  await easel.show("s", text("Ready"));
  await expect.poll(async () => (await easel.render("s", text("Ready"))).painted).toBe(true);
}

for (const [what, files] of Object.entries({
  "any file": /\/assets\//,
  "a shared file": /\/assets\/.*chunk/,
  "a library": /\/assets\/.*(echarts|mermaid|hljs)/,
})) {
  test(`${what} that failed to load comes by itself, and nothing is painted until then`, async ({
    easel,
    page,
  }) => {
    await open(easel);
    await page.evaluate(() => document.body.classList.add("same-page"));
    await page.route(files, (route) => route.abort());
    expect((await easel.render("s", everything)).painted).toBe(false);
    const notice = page.getByText("Part of the page has not loaded");
    await expect(notice).toBeVisible();

    await page.unroute(files);
    await expectEverything(page);
    await expect(notice).toBeHidden();
    await expect.poll(async () => (await easel.render("s", everything)).painted).toBe(true);
    await expect(page.locator("body.same-page")).toBeAttached();
  });
}

test("what was first needed while Easel was down loads once it is back", async ({ easel, page }) => {
  await open(easel);
  await easel.kill();
  await expect(page.getByText("Reconnecting to Easel")).toBeVisible();
  await page.locator("[aria-haspopup=dialog]").first().click();
  await easel.render("s", text("Back"));
  await expect(page.getByRole("dialog", { name: "Canvases and extensions" })).toBeVisible();
});

test("markdown that replaces other markdown still waits for its code", async ({ easel, page }) => {
  await open(easel);
  await page.route(/\/assets\//, (route) => route.abort());
  await easel.render("s", stack(text("**One**")));
  await expect.poll(async () => (await easel.render("s", text("Plain"))).painted).toBe(true);
  expect((await easel.render("s", stack(text("**Two**")))).painted).toBe(false);
});

test("a revision is painted although an earlier one never was", async ({ easel, page }) => {
  await open(easel);
  await page.route(/\/assets\//, (route) => route.abort());
  expect((await easel.render("s", everything.children[2])).painted).toBe(false);
  await expect.poll(async () => (await easel.render("s", text("Plain"))).painted).toBe(true);
});

test("a problem is told with every revision that still has it, and with no other", async ({ easel }) => {
  await open(easel);
  const broken = { type: "html", id: "app", html: "<script>missing()</script>" };
  const draw = async (...children) =>
    JSON.stringify((await easel.render("s", stack(...children))).problems ?? []);
  await expect.poll(() => draw(broken)).toContain("missing is not defined");
  await expect.poll(() => draw(broken, text("More"))).toContain("missing is not defined");

  const mended = stack({ ...broken, html: "<p>Fine</p>" });
  await expect
    .poll(async () => {
      const { painted, problems } = await easel.render("s", mended);
      expect(problems).toBeUndefined();
      return painted;
    })
    .toBe(true);
});

test("a click answers the revision that the user saw when pressing", async ({ easel, page }) => {
  const question = (words) => stack(text(words), button("Yes", "confirm"));
  await easel.show("q", question("Delete staging?"), INLINE);
  await buttonIn(page, "Yes").hover();
  await page.mouse.down();
  await easel.render("q", question("Delete production?"), INLINE);
  await expect(page.getByText("Delete production?")).toBeVisible();
  await page.mouse.up();
  await expect(buttonIn(log(page), "Discard")).toBeVisible();
});
