// The log component: what a build or a server writes, followed as it grows.

import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { binary, expect, expectAccessible, test } from "./easel.js";
import { buttonIn } from "./nodes.js";

const LOG = { type: "log", id: "build", source: "build.log" };
const numbered = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => `step ${from + i}\n`).join("");
const scroller = (page) => page.getByRole("group", { name: /lines$/ });
const rows = (page) => page.locator(".log-row");
const line = (page, n) => page.locator(`.log-row[data-line="${n}"]`);
const current = (page) => page.locator(".log-row[aria-current]");

/** Shows build.log with a text in it, and returns its path. */
async function show(easel, text) {
  const file = join(easel.project, "build.log");
  writeFileSync(file, text);
  await easel.show("ci", LOG);
  return file;
}

/** The number and the text of the first row in view. */
const topRow = (page) =>
  scroller(page).evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    const row = document.elementFromPoint(left + 100, top + 2).closest(".log-row");
    return row && { number: Number(row.dataset.line), text: row.textContent };
  });

test("colours are drawn under the policy, readably in light and dark, and copied as plain text", async ({
  easel,
  page,
  context,
}) => {
  const violations = [];
  page.on("console", (message) => message.type() === "error" && violations.push(message.text()));
  const codes = [30, 31, 32, 33, 34, 35, 36, 37, 90, 97, 2, 7, 41, 43, "37;47", "30;40", "7;33"];
  codes.push("38;5;16", "38;5;226", "38;5;231", "38;2;0;0;255", "38;2;250;250;250", "48;2;120;120;120");
  const swatches = codes.map((code) => `\x1b[${code}mabc\x1b[0m`).join(" ");
  await show(easel, `\x1b[1;31mred\nstill\x1b[0m <b>\n10%\r\x1b[K100%\r\n\n${swatches}\nerror: ${swatches}`);
  await expect(line(page, 2).getByText("still")).toHaveCSS("color", "rgb(180, 35, 24)");
  await expect(line(page, 2).getByText("still")).toHaveCSS("font-weight", "700");
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(line(page, 1).getByText("red")).toHaveCSS("color", "rgb(255, 154, 143)");
  await expectAccessible(page);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const plain = /^red\nstill <b>\n100%\n\nabc abc/;
  await buttonIn(page, "Copy").click();
  await expect(buttonIn(page, "Copied")).toBeVisible();
  expect(await clipboard()).toMatch(plain);
  const selected = await scroller(page).evaluate((element) => {
    getSelection().selectAllChildren(element);
    return getSelection().toString();
  });
  expect(selected).toMatch(plain);
  expect(violations).toEqual([]);
});

test("it stays at the end unless the user has scrolled away or is selecting", async ({ easel, page }) => {
  const file = await show(easel, numbered(1, 1000));
  await expect(line(page, 1000)).toBeInViewport();
  appendFileSync(file, numbered(1001, 1400));
  await expect(line(page, 1400)).toBeInViewport();

  await scroller(page).hover();
  await page.mouse.wheel(0, -600);
  await expect(buttonIn(page, "Jump to end")).toBeVisible();
  const before = await topRow(page);
  appendFileSync(file, numbered(1401, 2000));
  await expect(page.getByText("2,000 lines")).toBeVisible();
  expect(await topRow(page)).toEqual(before);
  await buttonIn(page, "Jump to end").click();
  await expect(line(page, 2000)).toBeInViewport();

  await line(page, 1995).click({ clickCount: 3 });
  appendFileSync(file, numbered(2001, 3000));
  await expect(page.getByText("3,000 lines")).toBeVisible();
  await expect(line(page, 1995)).toBeInViewport();
  expect(await page.evaluate(() => getSelection().toString().trim())).toBe("step 1995");
  await page.evaluate(() => getSelection().removeAllRanges());
  await expect(line(page, 3000)).toBeInViewport();
});

test("a small turn of the wheel leaves the end of a log that never rests", async ({ easel, page }) => {
  const file = await show(easel, numbered(1, 500));
  const writing = setInterval(() => appendFileSync(file, "more\n"), 10);
  try {
    await expect(rows(page).last()).toHaveText("more");
    await scroller(page).hover();
    await page.mouse.wheel(0, -5);
    await expect(buttonIn(page, "Jump to end")).toBeVisible();
  } finally {
    clearInterval(writing);
  }
});

test("a large log is reached everywhere by keys, wheel and scrollbar, with the right numbers", async ({
  easel,
  page,
}) => {
  await show(easel, numbered(1, 2_000_000));
  await expect(page.getByText("step 2000000")).toBeInViewport();
  await expect(line(page, 2_000_000)).toHaveText("step 2000000");

  await scroller(page).evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect.poll(async () => Math.round((await topRow(page))?.number / 200_000)).toBe(5);
  const middle = await topRow(page);
  expect(middle.text).toBe(`step ${middle.number}`);
  // Forty lines at a time, well past those that the page holds.
  await scroller(page).hover();
  for (let turn = 1; turn <= 6; turn++) {
    await page.mouse.wheel(0, -40 * 19);
    await expect.poll(async () => (await topRow(page))?.number).toBe(middle.number - 40 * turn);
  }
  expect(await rows(page).count()).toBeLessThan(400);

  await scroller(page).press("Home");
  await expect(line(page, 1)).toBeInViewport();
  await scroller(page).press("End");
  await expect(line(page, 2_000_000)).toBeInViewport();
});

test("Search and Next error cover the whole log", async ({ easel, page }) => {
  const first = "main.c:3:1: \x1b[31merror:\x1b[0m no Need\x1b[1mle\x1b[0m\n";
  const file = await show(
    easel,
    `${first}${numbered(2, 30_000)}FAIL needle\n0 errors\n${numbered(30_003, 60_000)}`,
  );
  await buttonIn(page, "Next error").click();
  await expect(current(page)).toHaveText("main.c:3:1: error: no Needle");
  await buttonIn(page, "Next error").press("Enter");
  await expect(line(page, 30_001)).toBeInViewport();
  await expect(page.getByText("2 of 2 error lines")).toBeVisible();

  const search = page.getByRole("searchbox", { name: "Search", exact: true });
  await search.fill("NEEDLE");
  await expect(page.getByText("2 of 2", { exact: true })).toBeVisible();
  await search.press("Enter");
  await expect(current(page).locator("mark")).toHaveText(["Need", "le"]);
  await expect(line(page, 1)).toBeInViewport();
  appendFileSync(file, "one more needle\n");
  await expect(page.getByText("1 of 3", { exact: true })).toBeVisible();
  await buttonIn(page, "Previous match").click();
  await expect(line(page, 60_001)).toBeInViewport();
  await expectAccessible(page);
  await search.fill("haystack");
  await expect(page.getByText("No matches")).toBeVisible();
});

test("a file is followed as it appears, rotates and goes, but not to a private one", async ({
  easel,
  page,
}) => {
  const file = join(easel.project, "build.log");
  await easel.show("ci", LOG);
  await expect(page.getByText("Waiting for build.log")).toBeVisible();
  writeFileSync(file, "first\n");
  await expect(rows(page)).toHaveText(["first"]);
  renameSync(file, `${file}.1`);
  await expect(page.getByText("build.log is gone")).toBeVisible();
  await expect(rows(page)).toHaveText(["first"]);
  writeFileSync(file, numbered(1, 500));
  await expect(line(page, 500)).toBeInViewport();
  await scroller(page).press("Home");
  await expect(line(page, 1)).toBeInViewport();
  writeFileSync(file, `again\n${numbered(2, 900)}`);
  await expect(line(page, 900)).toBeInViewport();
  await expect(page.getByText("The log has started again")).toBeVisible();

  writeFileSync(join(easel.project, ".env"), "KEY=hunter2\n");
  rmSync(file);
  symlinkSync(".env", file);
  await expect(page.locator(".log .table-trouble")).toContainText(/"build.log"/);
  await expect(rows(page)).toHaveCount(0);
});

test("a script appends to a log, and painted waits for the lines", async ({ easel, page }) => {
  await easel.show("ci", { type: "log", id: "build" });
  await expect(page.getByText("No output yet.")).toBeVisible();
  const appending = (append) => ({ surface_id: "ci", updates: [{ id: "build", append }] });
  const args = ["call", "update_ui", JSON.stringify(appending(["one", "two"]))];
  execFileSync(binary, args, { cwd: easel.project, env: easel.env });
  await easel.call("update_ui", appending("10%"));
  await expect(rows(page)).toHaveText(["one", "two", "10%"]);
  expect((await easel.call("update_ui", appending("\r100%"))).painted).toBe(true);
  expect(await rows(page).allTextContents()).toEqual(["one", "two", "100%"]);
  await easel.kill();
  await easel.call("update_ui", appending(["done"]));
  await expect(rows(page)).toHaveText(["one", "two", "100%", "done"]);
});

test("an export has the end, and says what is left out", async ({ easel, page }) => {
  await easel.render("ci", { type: "log", content: `${numbered(1, 6000)}\x1b]0;secret\x07\x1b[32mdone` });
  await easel.stop();
  const name = execFileSync(binary, ["export"], { cwd: easel.project, env: easel.env, encoding: "utf8" });
  const file = join(easel.project, name.trim());
  expect(readFileSync(file, "utf8")).not.toMatch(/0;secret|step 17\b/);
  await page.goto(pathToFileURL(file).href);
  await expect(page.getByText(/Only the last 5,000 lines are in this export/)).toBeVisible();
  await expect(line(page, 6001)).toBeInViewport();
  await scroller(page).press("Home");
  await expect(line(page, 1002)).toBeInViewport();
});
