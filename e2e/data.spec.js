import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./easel.js";

test.use({ locale: "en-US", permissions: ["clipboard-read", "clipboard-write"] });

const column = (page, n) => page.locator(`tbody td:nth-child(${n})`);
const cell = (page, name) => page.getByRole("cell", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const checkbox = (page, name) => page.getByRole("checkbox", { name: `Select ${name}`, exact: true });
const scroller = (page) => page.getByRole("group", { name: /rows$/ });

async function downloaded(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "CSV").press("Enter")]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

test("a table follows its file as it grows, is replaced, goes and comes back", async ({ easel, page }) => {
  const path = join(easel.project, "runs.csv");
  writeFileSync(path, "job;day;seconds\r\n007;01/02/2026;10,5\r\n=cmd();03/02/2026;9\r\n");
  const { sources } = await easel.show("runs", { type: "table", title: "Runs / all", source: "runs.csv" });
  expect(sources).toMatchObject([{ rows: 2, ambiguities: [{ option: "date_order" }] }]);
  await expect(page.getByText("2 rows · live from runs.csv")).toBeVisible();
  await page.getByText("more than one way").click();
  await expect(page.getByText("could start with the day or the month")).toBeVisible();
  await button(page, "seconds").click();
  await expect(column(page, 1)).toHaveText(["=cmd()", "007"]);
  await expectAccessible(page);

  appendFileSync(path, "lint;25/02/2026;9,75\r\nhalf;26/0");
  await expect(column(page, 1)).toHaveText(["=cmd()", "lint", "007"]);
  await expect(page.getByText("more than one way")).toHaveCount(0);
  await expect(page.getByText("last line unfinished")).toBeVisible();
  appendFileSync(path, "2/2026;100\r\n");
  await expect(column(page, 3)).toHaveText(["9", "9,75", "10,5", "100"]);
  expect(await downloaded(page)).toEqual([
    "Runs-all.csv",
    '\ufeffjob,day,seconds\r\n\'=cmd(),03/02/2026,9\r\nlint,25/02/2026,"9,75"\r\n007,01/02/2026,"10,5"\r\nhalf,26/02/2026,100\r\n',
  ]);

  writeFileSync(`${path}.new`, "seconds,owner\n5,Zoë\n4,Al\n");
  renameSync(`${path}.new`, path);
  await expect(column(page, 2)).toHaveText(["Al", "Zoë"]);

  rmSync(path);
  await expect(page.getByText("runs.csv is gone")).toBeVisible();
  await expect(column(page, 2)).toHaveText(["Al", "Zoë"]);
  await expectAccessible(page);
  writeFileSync(path, "seconds,owner\n1,Bo\n");
  await expect(column(page, 2)).toHaveText(["Bo"]);
  await expect(page.getByText("is gone")).toHaveCount(0);

  await easel.kill();
  appendFileSync(path, "2,Cy\n");
  await easel.call("read_ui");
  await expect(column(page, 2)).toHaveText(["Bo", "Cy"]);
});

test("every one of a million rows can be reached, sorted, filtered and copied", async ({ easel, page }) => {
  const path = join(easel.project, "big.csv");
  const rows = Array.from({ length: 1e6 }, (_, i) => `r${i},${(i * 7919) % 1e6}\n`);
  writeFileSync(path, `name,score\n${rows.join("")}`);
  await easel.show("big", { type: "table", source: path });
  await expect(page.getByRole("table")).toHaveAttribute("aria-rowcount", "1000001");

  const topRow = () =>
    scroller(page).evaluate((element) => {
      const { left, top } = element.getBoundingClientRect();
      const text = document.elementFromPoint(left + 20, top + 45).textContent;
      return text ? Number(text.slice(1)) : undefined;
    });
  await scroller(page).evaluate((element) => element.scrollTo({ top: element.scrollHeight / 2 }));
  await expect.poll(topRow).toBeGreaterThan(499_000);
  const middle = await topRow();
  expect(middle).toBeLessThan(501_000);
  // Far enough for the scrollbar to be moved under the rows.
  await scroller(page).evaluate(async (element) => {
    for (let step = 0; step < 40; step++) {
      const scrolled = new Promise((done) => element.addEventListener("scroll", done, { once: true }));
      element.scrollBy({ top: 40 * 35 });
      await scrolled;
      await new Promise(requestAnimationFrame);
    }
  });
  await expect.poll(topRow).toBe(middle + 1600);

  await scroller(page).press("End");
  await expect(cell(page, "r999999")).toBeInViewport({ ratio: 0.9 });
  appendFileSync(path, "latest,-1\n");
  await expect(cell(page, "latest")).toBeInViewport({ ratio: 0.9 });
  expect(await page.getByRole("row").count()).toBeLessThan(50);

  await button(page, "score").click();
  await expect(cell(page, "latest")).toBeInViewport();
  await expect(column(page, 1).nth(1)).toHaveText("r0");
  await page.getByRole("searchbox").fill("R9999");
  await expect(page.getByText("111 of 1,000,001 rows")).toBeVisible();
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.trim().split("\n")).toHaveLength(112);
});

test("rows are acted on one at a time or as a selection, which read_ui tells of", async ({ easel, page }) => {
  const rows = ["ledger", "export", "pricing", "tokens"].map((name, i) => ({ name, seconds: 40 - i }));
  const row_actions = [{ label: "Profile", action: "profile" }];
  const table = {
    type: "table",
    id: "slow",
    columns: ["name", "seconds"],
    rows,
    row_actions,
    selectable: true,
  };
  await easel.show("ci", table);
  await button(page, "seconds").click();
  await button(page, "Profile export").dblclick();
  expect(await easel.wait()).toBe(
    '[canvas: profile] {"rows":[{"name":"export","seconds":39}]}\n' +
      '{"surface_id":"ci","button_label":"Profile","table_id":"slow","row_numbers":[2]}',
  );

  await checkbox(page, "tokens").press("Space");
  await checkbox(page, "export").click({ modifiers: ["Shift"] });
  await page.reload();
  await expect(page.getByText("3 selected")).toBeVisible();
  await expectAccessible(page);
  const { selections } = await easel.call("read_ui", { surface_id: "ci" });
  expect(selections).toEqual([{ id: "slow", count: 3, rows: rows.slice(1) }]);

  // The selection goes with the rows when they move, and lets go of one that changes.
  const moved = [rows[3], { name: "pricing", seconds: 1 }, rows[1]];
  await easel.call("update_ui", { surface_id: "ci", updates: [{ id: "slow", set: { rows: moved } }] });
  await expect(page.getByText("2 selected")).toBeVisible();
  await button(page, "Profile").click();
  expect(await easel.wait()).toContain(`[canvas: profile] ${JSON.stringify({ rows: [rows[3], rows[1]] })}\n`);
  await expect(page.getByText("No rows selected")).toBeVisible();

  writeFileSync(
    join(easel.project, "n.jsonl"),
    Array.from({ length: 600 }, (_, n) => `{"n":${n}}\n`).join(""),
  );
  await easel.render("ci", { type: "table", source: "n.jsonl", selectable: true });
  await expect(page.getByText("600 rows")).toBeVisible();
  await checkbox(page, "all rows").click();
  await expect(page.getByText("500 selected, the most")).toBeVisible();
  await page.locator(".table").getByRole("button", { name: "Send" }).click();
  expect(await easel.wait()).toMatch(/^\[canvas: select_rows] {"rows":\[{"n":0},.*,{"n":499}]}\n/);
});

test("columns have formats, and the smallest table can be saved as CSV", async ({ easel, page }) => {
  const columns = [
    { key: "n", format: "number" },
    { key: "state", format: "badge", colors: { odd: "info" } },
    { key: "url", format: "link" },
  ];
  const rows = [
    { n: "1234567.50", state: "failed", url: "[PR 7](https://example.com/7)" },
    { n: "007", state: "odd", url: "javascript:alert(1)" },
    { n: -5, state: "constructor", url: '=HYPERLINK("a","b")' },
  ];
  await easel.show("formats", { type: "table", columns, rows });
  await expect(column(page, 1)).toHaveText(["1,234,567.50", "007", "-5"]);
  await expect(page.locator("td .badge")).toHaveClass([/error/, /info/, /default/]);
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["PR 7"]);
  await expect(page.getByRole("link", { name: "PR 7" })).toHaveAttribute("href", "https://example.com/7");
  await expectAccessible(page);
  expect((await downloaded(page))[1].split("\r\n")).toEqual([
    "\ufeffn,state,url",
    "1234567.50,failed,[PR 7](https://example.com/7)",
    "007,odd,javascript:alert(1)",
    `-5,constructor,"'=HYPERLINK(""a"",""b"")"`,
    "",
  ]);
});
