// Comments on the lines of a diff, of code and of a log.

import { expect, expectAccessible, test } from "./easel.js";
import { stack } from "./nodes.js";
import { changes, fileTitle, lineOf, numbered, repository } from "./repository.js";
import { add, batchIn, button } from "./review.js";

test.use({ viewport: { width: 1900, height: 900 } });

const gutter = (page, ...line) => lineOf(page, ...line).getByRole("button");
const list = (page) => page.getByRole("region", { name: "Comments" });
const thread = (within, hasText) => within.getByRole("article").filter({ hasText });

async function goTo(page, name) {
  const filter = page.getByRole("searchbox", { name: "Filter files" });
  await filter.fill(name);
  await page.getByRole("treeitem", { name }).click();
  await filter.fill("");
}

test("a branch of 100 files goes through two rounds", async ({ easel, page }) => {
  const path = (n) => `src/f${String(n).padStart(3, "0")}.txt`;
  const file = (n, changed) =>
    numbered(40, (line) => `file ${n} ${changed?.includes(line) ? "tries" : "line"} ${line}`);
  const all = (changed) =>
    Object.fromEntries(Array.from({ length: 100 }, (_, n) => [path(n), file(n, changed)]));
  const { git, write } = repository(easel, all());
  git("checkout", "-qb", "retry");
  write(all([10, 11, 30]));
  git("commit", "-qam", "Retry");
  const draw = () => easel.show("pr", { type: "diff", git: "branch" }, { review: true });
  await draw();

  await expect(gutter(page, path(0), 10)).toHaveAccessibleName("Comment on line 10");
  await gutter(page, path(0), 10).click();
  await gutter(page, path(0), 12).click({ modifiers: ["Shift"] });
  await add(page, "Bound this.");
  await expect(thread(changes(page), "Bound this.")).toBeVisible();

  await button(page, "Split").click();
  await goTo(page, "f099.txt");
  await gutter(page, path(99), 30, "old").click();
  await add(page, "Why did this go?");
  await button(page, "Split").click();

  // By keyboard: the next file, its second change, and two lines from there.
  await goTo(page, "f049.txt");
  await changes(page).focus();
  await page.keyboard.press("]");
  await expect(page.getByRole("treeitem", { name: "f050.txt" })).toHaveAttribute("aria-selected", "true");
  for (const [key, line] of [
    ["n", 10],
    ["n", 30],
    ["p", 10],
    ["n", 30],
  ]) {
    await page.keyboard.press(key);
    await expect(gutter(page, path(50), line, "old")).toBeFocused();
  }
  for (const key of ["ArrowDown", "Shift+ArrowDown", "c"]) await page.keyboard.press(key);
  await add(page, "Name this.");
  await expectAccessible(page);

  const viewed = (n) =>
    page.locator(".diff-header", { hasText: path(n) }).getByRole("checkbox", { name: "Viewed" });
  await goTo(page, "f001.txt");
  await viewed(1).check();
  await viewed(2).check();
  await expect(page.getByText("2 of 100 viewed")).toBeVisible();
  await expect(fileTitle(page, path(1))).toHaveAttribute("aria-expanded", "false");

  await button(page, "Request changes").click();
  expect(batchIn(await easel.wait())).toEqual({
    verdict: "changes",
    comments: [
      {
        id: "c1",
        path: path(0),
        side: "new",
        line: 10,
        end_line: 12,
        quote: "file 0 tries 10\nfile 0 tries 11\nfile 0 line 12",
        text: "Bound this.",
      },
      {
        id: "c3",
        path: path(50),
        side: "new",
        line: 30,
        end_line: 31,
        quote: "file 50 tries 30\nfile 50 line 31",
        text: "Name this.",
      },
      { id: "c2", path: path(99), side: "old", line: 30, quote: "file 99 line 30", text: "Why did this go?" },
    ],
  });

  // The first comment's lines move, the second's are rewritten, and a viewed file changes.
  write({
    [path(0)]: `limit 3\n${file(0, [10, 11, 30])}`,
    [path(2)]: file(2, [10, 11, 20, 30]),
    [path(50)]: file(50, [10, 11]).replace("file 50 line 30\nfile 50 line 31", "attempts"),
  });
  git("commit", "-qam", "Answer the review");
  await draw();
  await easel.call("update_ui", { surface_id: "pr", replies: [{ comment: "c1", text: "Three at most." }] });
  await expect(page.getByText("1 of 100 viewed")).toBeVisible();
  await expect(viewed(1)).toBeChecked();
  await expect(viewed(2)).not.toBeChecked();
  await expect(thread(list(page), "Name this.")).toContainText("Outdated");

  await page.getByLabel("Since my last review").check();
  await expect(page.getByRole("treeitem")).toHaveText([/^src/, /^f000/, /^f002/, /^f050/]);
  await goTo(page, "f050.txt");
  await expect(lineOf(page, path(50), 30, "old")).toContainText("file 50 tries 30");
  await expect(thread(changes(page), "Name this.")).toBeInViewport();
  await expect(thread(page.getByRole("tabpanel"), "Name this.")).toHaveCount(1);
  await expect(list(page).getByRole("button", { name: /Outdated Name this/ })).toBeVisible();
  await expect(changes(page)).toBeInViewport({ ratio: 1 });
  await button(thread(changes(page), "Name this."), "Resolve").click();

  await list(page)
    .getByRole("button", { name: /f000\.txt:11–13/ })
    .click();
  await expect(thread(changes(page), "Three at most.")).toBeInViewport();
  await button(thread(changes(page), "Three at most."), "Reply").click();
  await add(page, "Good.");
  await page.reload();
  await button(page, "Approve").click();
  expect(batchIn(await easel.wait())).toMatchObject({
    verdict: "approve",
    comments: [{ reply_to: "c1", path: path(0), line: 11, end_line: 13, text: "Good." }],
  });
});

test("keys stay on their file, and a comment on an undone change keeps its quote", async ({
  easel,
  page,
}) => {
  const files = (last) => ({ "a.txt": numbered(90, (n) => `${last} ${n}`), "b.txt": last, "c.txt": last });
  const { git, write } = repository(easel, files("was"));
  write(files("now"));
  const draw = () => easel.show("pr", { type: "diff", git: "worktree" }, { review: true });
  await draw();
  const viewed = (name) => changes(page).locator(`[type=checkbox][aria-description="${name}"]`);

  // The last files cannot reach the top, where another file then is.
  await page.getByRole("treeitem", { name: "b.txt" }).click();
  await changes(page).focus();
  await page.keyboard.press("f");
  await add(page, "Why this file?");
  await expect(changes(page)).toBeFocused();
  for (const name of ["b.txt", "c.txt"]) {
    await page.keyboard.press("v");
    await expect(viewed(name)).toBeChecked();
    await page.keyboard.press("]");
  }
  await expect(page.getByText("2 of 3 viewed")).toBeVisible();

  await goTo(page, "a.txt");
  await viewed("a.txt").check();
  await viewed("c.txt").uncheck();
  await gutter(page, "c.txt", 1).click();
  await add(page, "Undo this.");
  await button(page, "Request changes").click();
  await easel.wait();
  git("checkout", "-q", "c.txt");
  await draw();
  await page.getByLabel("Since my last review").check();
  await expect(changes(page).locator("[data-note]", { hasText: "Undo this." })).toContainText("Line 1now");

  // With the focus still on that switch, the next review comes into view.
  await easel.show("next", { type: "text", content: "The next plan" }, { review: true });
  await expect(page.getByText("The next plan")).toBeVisible();
});

test("code and a log take comments on a range of lines", async ({ easel, page }) => {
  const code = { type: "text", variant: "code", id: "loop", content: "for {\n\ttry()\n}\nreturn" };
  const log = {
    type: "log",
    id: "build",
    content: "start\n\u001b[31mFAIL\u001b[0m TestRetry\ntimed out\nend",
  };
  await easel.show("s", stack(code, log));
  for (const [within, text] of [
    [page.locator(".listing"), "Bound this."],
    [page.locator(".log"), "Why?"],
  ]) {
    await button(within, "Comment on line 3").click();
    await button(within, "Comment on line 2").click({ modifiers: ["Shift"] });
    await add(page, text);
    await expect(thread(within, text)).toBeVisible();
  }
  await expectAccessible(page);

  await easel.render("s", stack({ ...code, content: `// Retry.\n${code.content}` }, log));
  await expect(page.locator(".listing").getByText("Lines 3 to 4")).toBeVisible();
  await button(page, "Send comments").click();
  expect(batchIn(await easel.wait()).comments).toEqual([
    { id: "c1", component: "loop", line: 3, end_line: 4, quote: "\ttry()\n}", text: "Bound this." },
    { id: "c2", component: "build", line: 2, end_line: 3, quote: "FAIL TestRetry\ntimed out", text: "Why?" },
  ]);
});
