// Reading a diff.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, expectAccessible, test } from "./easel.js";
import { button, buttonIn, INLINE, stack, tab, text } from "./nodes.js";
import { changes, fileTitle, lineOf, numbered, repository } from "./repository.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"], viewport: { width: 1700, height: 800 } });

const WORKTREE = { type: "diff", git: "worktree" };
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const item = (page, name) => page.getByRole("treeitem", { name });
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
const scrollBy = (page, top) => changes(page).evaluate((element, top) => element.scrollBy({ top }), top);
const png = (page, width) => page.screenshot({ clip: { x: 0, y: 0, width, height: 30 } });

/** Files of 300 lines, of which every other has changed. */
function rewritten(easel, ...paths) {
  const all = (line) => Object.fromEntries(paths.map((path) => [path, numbered(300, (n) => line(path, n))]));
  const repo = repository(
    easel,
    all((path, n) => `${path} holds ${n}`),
  );
  const edited = all((path, n) => `${path} ${n % 2 ? "holds" : "keeps"} ${n}`);
  repo.write(edited);
  return { ...repo, edited };
}

test("the tree follows the scroll, jumps, filters and folds away, by pointer and keys", async ({
  easel,
  page,
}) => {
  rewritten(easel, "api/v1/a.txt", "api/v1/b.txt", "docs/c.txt");
  await easel.show("s", WORKTREE);
  await expect(page.getByText("3 files changed")).toHaveText(
    /^3 files changed \+450 −450\s*uncommitted changes$/,
  );
  await expect(page.getByRole("treeitem")).toHaveText([
    /^api\/v1/,
    "a.txt +150 −150",
    /^b.txt/,
    /^docs/,
    /^c.txt/,
  ]);
  await expect(item(page, "a.txt")).toHaveAttribute("aria-selected", "true");

  await scrollBy(page, 12_000);
  await expect(item(page, "b.txt")).toHaveAttribute("aria-selected", "true");
  const top = await topOf(changes(page));
  await expect.poll(() => topOf(fileTitle(page, "b.txt"))).toBe(top);
  await fileTitle(page, "b.txt").click();
  await expect(lineOf(page, "docs/c.txt", 1)).toBeInViewport();
  expect(await topOf(fileTitle(page, "b.txt"))).toBe(top);

  await item(page, "a.txt").click();
  await expect(lineOf(page, "api/v1/a.txt", 1)).toBeInViewport();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(lineOf(page, "api/v1/b.txt", 1)).toBeInViewport();
  for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(page.getByRole("treeitem")).toHaveCount(3);
  await expectAccessible(page);

  const filter = page.getByRole("searchbox", { name: "Filter files" });
  await filter.fill("DOCS c");
  await expect(page.locator(".diff-title")).toHaveText([/c\.txt/]);
  await expect(page.getByText("1 shown")).toBeVisible();
  await filter.fill("nothing");
  await expect(page.getByText("No file matches the filter.")).toBeVisible();
  await filter.fill("");

  await page.setViewportSize({ width: 420, height: 800 });
  await expect(page.getByRole("tree")).toBeHidden();
  await buttonIn(page, "Files").click();
  await item(page, "c.txt").click();
  await expect(page.getByRole("tree")).toBeHidden();
  await expect(lineOf(page, "docs/c.txt", 1)).toBeInViewport();
  await expect(changes(page)).toBeFocused();
});

test("split is remembered, marks words, wraps, and copies one side's code", async ({ easel, page }) => {
  const long = `// ${"word ".repeat(100)}`;
  const { write } = repository(easel, { "a.go": "package a\n\nconst tries = 3\nvar gone int\n" });
  write({ "a.go": `package a\n\nconst tries = 5\n${long}\nvar last int` });
  await easel.show("s", WORKTREE);
  await expect(lineOf(page, "a.go", 3).locator(".hljs-keyword")).toHaveText("const");
  await expect(lineOf(page, "a.go", 3).locator(".diff-word")).toHaveText("5");
  await expect(lineOf(page, "a.go", 5).locator("ins")).toHaveAttribute(
    "data-remark",
    "no newline at the end",
  );
  await expect(page.getByRole("tree")).toHaveCount(0);
  expect((await lineOf(page, "a.go", 4).boundingBox()).height).toBeGreaterThan(30);
  await expectAccessible(page);

  await buttonIn(page, "Split").click();
  await page.reload();
  const [before, after] = [lineOf(page, "a.go", 3, "old"), lineOf(page, "a.go", 3)];
  await expect(after.locator(".hljs-keyword")).toBeVisible();
  expect(await topOf(before)).toBe(await topOf(after));
  for (const [side, last, code] of [
    ["old", 4, "package a\n\nconst tries = 3\nvar gone int"],
    ["new", 3, "package a\n\nconst tries = 5"],
  ]) {
    await lineOf(page, "a.go", 1, side)
      .locator("> :last-child")
      .click({ position: { x: 23, y: 10 } });
    await lineOf(page, "a.go", last, side).click({ modifiers: ["Shift"], position: { x: 400, y: 10 } });
    await page.keyboard.press("ControlOrMeta+c");
    expect(await clipboard(page)).toBe(code);
  }
  await buttonIn(page, "Theme").click();
  await expectAccessible(page);

  await page.setViewportSize({ width: 420, height: 800 });
  await expect(buttonIn(page, "Split")).toBeHidden();
  expect(await topOf(before)).toBeLessThan(await topOf(after));
});

test("a selection is copied whole, with the lines that were never drawn", async ({ easel, page }) => {
  const content = numbered(3000, (n) => `line ${n}`);
  repository(easel, {}).write({ "a.txt": content });
  await easel.show("s", WORKTREE);
  if ((await fileTitle(page, "a.txt").getAttribute("aria-expanded")) === "false")
    await fileTitle(page, "a.txt").click();
  await expect(lineOf(page, "a.txt", 1)).toHaveText("line 1");
  await lineOf(page, "a.txt", 1)
    .locator("ins")
    .click({ position: { x: 23, y: 10 } });
  await page.keyboard.press("End");
  await expect(lineOf(page, "a.txt", 3000)).toHaveText("line 3000");
  await lineOf(page, "a.txt", 3000).click({ modifiers: ["Shift"] });
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(() => clipboard(page)).toBe(content.trimEnd());
});

test("context unfolds up, down and whole, and whitespace hides", async ({ easel, page }) => {
  const { write } = repository(easel, { "a.txt": numbered(200, (n) => `line ${n}`) });
  write({ "a.txt": numbered(200, (n) => ({ 50: "fifty", 150: "  line 150" })[n] ?? `line ${n}`) });
  await easel.show("s", WORKTREE);
  await buttonIn(page, "Unfold 20 lines up").first().click();
  await expect(lineOf(page, "a.txt", 27)).toHaveText("line 27");
  await expect(lineOf(page, "a.txt", 26)).toHaveCount(0);
  await buttonIn(page, "Unfold 20 lines down").first().press("Enter");
  await expect(buttonIn(page, "Unfold 73 unchanged lines")).toBeAttached();
  await page.keyboard.press("Enter");
  await expect(lineOf(page, "a.txt", 93)).toHaveText("line 93");
  await buttonIn(page, "Unfold 26 unchanged lines").press("Enter");
  await expect(lineOf(page, "a.txt", 1)).toHaveText("line 1");
  await expect(changes(page)).toBeFocused();

  await expect(fileTitle(page, "a.txt")).toContainText("+2 −2");
  await buttonIn(page, "Hide whitespace").click();
  await expect(fileTitle(page, "a.txt")).toContainText("+1 −1");
  await expect(lineOf(page, "a.txt", 1)).toHaveText("line 1");
});

test("renames, modes, binaries, pictures, lock files and private files", async ({ easel, page }) => {
  const { git, write } = repository(easel, {
    ".env": "KEY=old\n",
    "data.bin": "\0a",
    "gone.txt": "bye\n",
    "logo.png": await png(page, 40),
    "old.txt": numbered(20, (n) => `kept ${n}`),
    "package-lock.json": "{}\n",
    "run.sh": "true\n",
  });
  write({
    ".env": "KEY=hunter2\n",
    "data.bin": "\0b",
    "logo.png": await png(page, 60),
    "package-lock.json": "[1]\n",
  });
  git("mv", "old.txt", "new.txt");
  git("rm", "-q", "gone.txt");
  git("add", "-A");
  git("update-index", "--chmod=+x", "run.sh");
  await easel.show("s", { type: "diff", git: "staged" });
  await expect(fileTitle(page, "new.txt")).toContainText("renamed from old.txt");
  await expect(fileTitle(page, "run.sh")).toContainText("mode 100644 → 100755");
  await expect(fileTitle(page, "gone.txt")).toContainText("deleted");
  await expect(page.getByText("Binary file, not shown.")).toBeVisible();
  await expect(page.getByRole("img", { name: "Before: logo.png" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.getByRole("img", { name: "After: logo.png" })).toHaveJSProperty("naturalWidth", 60);
  await expect(fileTitle(page, "lock file")).toHaveAttribute("aria-expanded", "false");
  await fileTitle(page, "lock file").press("Enter");
  await expect(lineOf(page, "package-lock.json", 1)).toHaveText("[1]");
  await expect(page.getByText("This file is private")).toBeAttached();
  await expect(buttonIn(page, "Reveal")).toHaveCount(0);
  await expect(changes(page)).not.toContainText("hunter2");
  await expectAccessible(page);

  await page.goto("about:blank");
  await page.goto(await easel.ownerLink());
  await buttonIn(page, "Reveal").click();
  await expect(lineOf(page, ".env", 1)).toHaveText("KEY=hunter2");
});

test("an empty diff says so, and a patch's other text is shown", async ({ easel, page }) => {
  const { git, write } = repository(easel, { "a.txt": "one\n" });
  await easel.show("s", WORKTREE);
  await expect(page.getByText("No changes.")).toBeVisible();
  write({ "a.txt": "two\n" });
  git("commit", "-qam", "Count <b>higher</b>");
  write({ "fix.patch": git("format-patch", "-1", "--stdout") });
  await easel.render("s", { type: "diff", source: "fix.patch" });
  await expect(changes(page)).toContainText("Count <b>higher</b>");
  await expect(page.getByRole("insertion")).toHaveText("two");
});

test("find goes through the whole diff, folded and filtered files too", async ({ easel, page }) => {
  const { write, edited } = rewritten(easel, "a.txt", "b.txt");
  write({
    "a.txt": edited["a.txt"].replace("keeps 250", "😀 Needle"),
    "b.txt": edited["b.txt"].replace("keeps 200", `${"hay ".repeat(2000)}needle`),
    "yarn.lock": "a needle\n",
  });
  await easel.show("s", WORKTREE);
  await page.getByRole("searchbox", { name: "Filter files" }).fill("a.txt");
  await page.keyboard.press("ControlOrMeta+f");
  const box = page.getByRole("searchbox", { name: "Find in the diff" });
  await expect(box).toBeFocused();
  await box.fill("needle");
  const expectMatch = async (count, path, line) => {
    await expect(page.locator(".diff-find").getByRole("status")).toHaveText(count);
    await expect(lineOf(page, path, line).locator("mark[data-current]")).toHaveText(/^needle$/i);
    await expect(page.locator("mark[data-current]")).toBeInViewport();
  };
  await expectMatch("1 of 3", "a.txt", 250);
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.press("Enter");
  await expectMatch("2 of 3", "b.txt", 200);
  await box.press("Enter");
  await expectMatch("3 of 3", "yarn.lock", 1);
  await expectAccessible(page);
  await box.press("Enter");
  await box.press("Shift+Enter");
  await expectMatch("3 of 3", "yarn.lock", 1);
  await buttonIn(page, "Match case").click();
  await expectMatch("1 of 2", "b.txt", 200);
  await box.fill("thimble");
  await expect(page.getByText("No matches")).toBeVisible();
  await box.press("Escape");
  await expect(box).toBeHidden();
  await expect(changes(page)).toBeFocused();
});

test("a followed diff keeps its place and folds, and waits while there is a selection", async ({
  easel,
  page,
}) => {
  const { write, edited } = rewritten(easel, "b.txt", "c.txt", "d.txt");
  await easel.show("s", WORKTREE, { title: "Work" });
  await fileTitle(page, "b.txt").click();
  await scrollBy(page, 3000);
  const line = page.getByRole("insertion").filter({ hasText: /^c.txt keeps 110$/ });
  await expect(line).toBeInViewport();
  const top = await topOf(line);

  write({ "a.txt": numbered(90, (n) => `new ${n}`), "c.txt": `${"more\n".repeat(40)}${edited["c.txt"]}` });
  await expect(lineOf(page, "c.txt", 150)).toHaveText("c.txt keeps 110");
  expect(await topOf(line)).toBe(top);

  await easel.render("other", text("Elsewhere"), { title: "Other" });
  await tab(page, "Other").click();
  await tab(page, "Work").click();
  await expect.poll(() => topOf(line)).toBe(top);
  await easel.render("s", stack(WORKTREE), { title: "Work" });
  await expect.poll(() => topOf(line)).toBe(top);

  await line.dblclick({ position: { x: 30, y: 10 } });
  write({ "c.txt": edited["c.txt"] });
  await expect(buttonIn(page, "Refresh")).toBeVisible();
  await expect(lineOf(page, "c.txt", 150)).toHaveText("c.txt keeps 110");
  await buttonIn(page, "Refresh").click();
  await expect(lineOf(page, "c.txt", 110)).toHaveText("c.txt keeps 110");
  await item(page, "a.txt").click();
  await expect(fileTitle(page, "b.txt")).toHaveAttribute("aria-expanded", "false");
});

test("a diff in a question changes only on Refresh", async ({ easel, page }) => {
  const { write } = repository(easel, { "a.txt": "one\nend\n" });
  write({ "a.txt": "two\n end\n" });
  await easel.show("q", stack(WORKTREE, button("Ship", "ship")), INLINE);
  await expect(page.getByRole("insertion")).toHaveText(["two", "end"]);
  write({ "a.txt": "three\n end\n" });
  await expect(buttonIn(page, "Refresh")).toBeVisible();
  await buttonIn(page, "Hide whitespace").click();
  await expect(page.getByRole("insertion")).toHaveCount(1);
  await expect(page.getByRole("insertion")).toHaveText("two");
  await buttonIn(page, "Refresh").click();
  await expect(page.getByRole("insertion")).toHaveText("three");
});

test("50,000 lines are drawn and fetched only where the user looks, and painted waits for them", async ({
  easel,
  page,
}) => {
  const files = Array.from({ length: 250 }, (_, i) => [
    `src/f${1000 + i}.go`,
    numbered(200, (n) => `var v${n} = ${i}`),
  ]);
  repository(easel, {}).write(Object.fromEntries(files));
  let fetched = 0;
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      for (const { count } of JSON.parse(payload).spans ?? []) fetched += count;
    }),
  );
  await easel.show("s", text("Ready"));
  await expect.poll(async () => (await easel.render("s", WORKTREE)).painted).toBe(true);
  expect(await lineOf(page, "src/f1000.go", 1).innerHTML()).toContain("hljs-keyword");

  await changes(page).press("End");
  await expect(lineOf(page, "src/f1249.go", 200)).toHaveText("var v200 = 249");
  await expect(lineOf(page, "src/f1249.go", 200)).toBeInViewport();
  await expect(item(page, "f1249.go")).toBeInViewport();
  expect(await page.locator(".diff-line").count()).toBeLessThan(200);
  expect(fetched).toBeLessThan(2000);
});

test("scrolling fast through lines that wrap draws no block over and over", async ({ easel, page }) => {
  const files = Array.from({ length: 60 }, (_, i) => [
    `f${100 + i}.txt`,
    numbered(80, (n) => `${n} ${"wraps ".repeat(60)}`),
  ]);
  repository(easel, {}).write(Object.fromEntries(files));
  await easel.show("s", WORKTREE);
  await expect(lineOf(page, "f100.txt", 1)).toBeVisible();
  const mostDraws = await changes(page).evaluate(async (scroller) => {
    const draws = {};
    new MutationObserver((records) => {
      for (const { dataset } of records.flatMap(({ addedNodes }) => [...addedNodes]))
        if (dataset?.index) draws[dataset.index] = (draws[dataset.index] ?? 0) + 1;
    }).observe(scroller, { childList: true, subtree: true });
    for (let frame = 0; frame < 60; frame++) {
      scroller.scrollTop += 3 * scroller.clientHeight;
      await new Promise(requestAnimationFrame);
    }
    return Math.max(...Object.values(draws));
  });
  expect(mostDraws).toBeLessThanOrEqual(2);
});

test("an export has the lines, the pictures and find, and no private file", async ({ easel, page }) => {
  const { write } = rewritten(easel, "a.txt", "b.txt");
  write({ ".env": "KEY=hunter2\n", "a.png": await png(page, 40) });
  await easel.show("s", WORKTREE);
  const [download] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "Export").click()]);
  const file = join(easel.root, "diff.html");
  await download.saveAs(file);
  await easel.stop();

  await page.goto(pathToFileURL(file).href);
  await expect(page.getByRole("img", { name: "After: a.png" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.getByText("This file is private")).toBeVisible();
  expect(await page.content()).not.toContain("hunter2");
  await buttonIn(page, "Find").click();
  await page.keyboard.type("B.txt keeps 280");
  await expect(lineOf(page, "b.txt", 280).locator("mark").first()).toBeInViewport();
  await expectAccessible(page);
});
