// Exploring data without a turn of the model: filters, linked charts, columns, rows and edits.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, expectAccessible, test } from "./easel.js";
import { button, buttonIn, stack } from "./nodes.js";
import { dashboard, eachSale, writeSales } from "./sales.js";

test.use({ locale: "en-US" });

const plot = (page, name) => page.getByRole("application", { name, exact: true });
const figure = (page, title) => page.getByRole("figure").filter({ hasText: title });
const bars = (page, name) => plot(page, name).locator('path[fill="#4147d5"]');
const chips = (page) => page.locator(".chip-text");
const column = (page, n) => page.locator(`tbody td:nth-child(${n})`);
const number = (n) => n.toLocaleString("en-US");

/** Drags across an element, between two shares of its width. */
async function drag(page, element, from, to) {
  const { x, y, width, height } = await element.boundingBox();
  await page.mouse.move(x + width * from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + height / 2, { steps: 2 });
  await page.mouse.up();
}

test("one short call gives a dashboard of a million rows, whose numbers hold under every filter", async ({
  easel,
  page,
}) => {
  const ROWS = 1e6;
  writeSales(join(easel.project, "sales.csv"), ROWS);
  const call = { surface_id: "sales", component: dashboard("sales.csv") };
  // Tokenizers take more than one of these at a time, or else a word.
  expect(JSON.stringify(call).match(/[a-z]+|[^a-z]{1,3}/gi).length).toBeLessThan(300);
  await easel.show(call.surface_id, call.component);

  /** Checks the metric and the table against the sales themselves. */
  async function expectOnly(passes) {
    let [count, cents, first] = [0, 0];
    eachSale(ROWS, (sale) => {
      if (passes(sale)) [count, cents, first] = [count + 1, cents + sale.cents, first ?? sale.order];
    });
    await expect(page.locator(".metric-value")).toHaveText(number(cents / 100));
    await expect(
      page.getByText(`${count === ROWS ? "" : `${number(count)} of `}1,000,000 rows`),
    ).toBeVisible();
    await expect(page.locator("[data-row] td").first()).toHaveText(String(first));
  }
  await expectOnly(() => true);

  await page.getByRole("group", { name: "region" }).getByRole("checkbox", { name: "south" }).check();
  await expectOnly(({ region }) => region === "south");
  await drag(page, plot(page, "By month"), 0.01, 0.4);
  await expect(chips(page).nth(1)).toHaveText(/^day is 2026-01-01 to 2026-0[45]-3[01]$/);
  const last = (await chips(page).nth(1).textContent()).slice(-10);
  await page.getByRole("spinbutton", { name: "amount from" }).fill("100.5");
  const early = ({ region, day, cents }) => region === "south" && day <= last && cents >= 10_050;
  await expectOnly(early);

  await bars(page, "By product").first().click();
  const product = (await chips(page).nth(3).textContent()).replace("product is ", "");
  await expectOnly((sale) => early(sale) && sale.product === product);
  await buttonIn(page, "Exclude").last().click();
  await page.reload();
  await expectOnly((sale) => early(sale) && sale.product !== product);
  await expectAccessible(page);

  // A chart is spared its own filter, and no other.
  const sums = {};
  eachSale(ROWS, (sale) => {
    if (early(sale)) sums[sale.product] = (sums[sale.product] ?? 0) + sale.cents;
  });
  await buttonIn(figure(page, "By product"), "Data").click();
  const cells = figure(page, "By product").getByRole("cell");
  await expect(cells).toHaveCount(12);
  const shown = await cells.allTextContents();
  for (const [name, cents] of Object.entries(sums))
    expect(shown[shown.indexOf(name) + 1]).toBe(number(cents / 100));

  const { filters } = await easel.call("read_ui", { surface_id: "sales" });
  expect(filters).toHaveLength(4);
  await buttonIn(page, "Clear filters").click();
  await expectOnly(() => true);
});

test("bars keep their place in time, and every kind filters by pointer and keyboard", async ({
  easel,
  page,
}) => {
  const path = join(easel.project, "runs.csv");
  const rows = ["01T23:30-02:00,lint,10", "03T08:00Z,lint,14", "03T09:00Z,test,31", "06T08:00Z,test,38"];
  writeFileSync(path, `at,job,ms\n${rows.map((row) => `2026-03-${row}\n`).join("")}`);
  const chart = (title, more) => ({ type: "chart", title, source: "runs.csv", filter: true, ...more });
  await easel.show(
    "runs",
    stack(
      { type: "metric", label: "Total", source: "runs.csv", y: "ms", aggregate: "sum" },
      {
        type: "columns",
        children: [
          chart("Days", { kind: "bar", x: "at", bucket: "day", aggregate: "count" }),
          chart("Spread", { kind: "histogram", x: "ms", bucket: 10 }),
          chart("Map", { kind: "heatmap", x: "at", bucket: "day", series: "job", y: "ms", aggregate: "sum" }),
        ],
      },
      { type: "table", rows: [{ owner: "ci" }] },
      button("Why?", "why"),
    ),
  );
  const total = page.locator(".metric-value");
  await expect(total).toHaveText("93");
  await expect(figure(page, "Days")).toContainText("Times are in UTC.");
  await expect(bars(page, "Days")).toHaveCount(3);
  const [second, third, sixth] = await bars(page, "Days").evaluateAll((all) =>
    all.map((bar) => bar.getBoundingClientRect().x),
  );
  expect((sixth - third) / (third - second)).toBeCloseTo(3, 1);
  await expectAccessible(page);

  for (const key of ["ArrowRight", "Enter"]) await plot(page, "Spread").press(key);
  await expect(chips(page)).toHaveText(["ms is 10 to under 20"]);
  await expect(total).toHaveText("24");
  await expect(page.getByText("Not filtered by ms")).toBeVisible();
  appendFileSync(path, "2026-03-06T09:00Z,lint,19\n2026-03-06T10:00Z,lint,20\n");
  await expect(total).toHaveText("43");
  await buttonIn(page, "Why?").click();
  expect(await easel.wait()).toMatch(/"filters":.*ms/);
  await buttonIn(page, "Remove the filter on ms").click();

  await plot(page, "Map").getByText("31", { exact: true }).click();
  await expect(chips(page)).toHaveText(["at is 2026-03-03", "job is test"]);
  await expect(total).toHaveText("31");

  // A filter goes with the chart that set it.
  await easel.render("runs", {
    type: "metric",
    label: "Total",
    source: "runs.csv",
    y: "ms",
    aggregate: "sum",
  });
  await expect(total).toHaveText("132");
  await expect(chips(page)).toHaveCount(0);
});

test("columns are inspected, hidden and resized, a row opens in full, and an export keeps it all", async ({
  easel,
  page,
}) => {
  const long = "word ".repeat(1000).trim();
  const lines = Array.from(
    { length: 12 },
    (_, i) => `job${i},${i % 3 ? "ok" : "failed"},${i === 5 ? "" : 12 - i},${i ? "" : long}\n`,
  );
  writeFileSync(join(easel.project, "jobs.csv"), `name,state,seconds,log\n${lines.join("")}`);
  await easel.show("jobs", {
    type: "table",
    source: "jobs.csv",
    columns: ["name", "state", "seconds"],
    selectable: true,
  });
  for (const name of ["job0", "job1"])
    await page.getByRole("checkbox", { name: `Select ${name}`, exact: true }).check();

  await buttonIn(page, "Distribution of seconds").click();
  await expect(page.getByRole("dialog", { name: "seconds" })).toContainText(/Missing 1Distinct 11Min 1/);
  await buttonIn(page, "Distribution of state").click();
  const dialog = page.getByRole("dialog", { name: "state" });
  await dialog.getByRole("checkbox", { name: "failed 4" }).check();
  await expect(column(page, 2)).toHaveText(["job0", "job3", "job6", "job9"]);
  await expect(page.getByText("2 selected, 1 hidden by the filter")).toBeVisible();
  await expect(dialog.getByRole("checkbox", { name: "ok 8" })).toBeVisible();
  await expectAccessible(page);
  await buttonIn(dialog, "Hide column").click();
  await buttonIn(page, "Untick hidden").click();
  await expect(page.getByText("1 selected", { exact: true })).toBeVisible();

  const header = page.getByRole("columnheader", { name: "name", exact: true });
  await drag(page, header, 0.996, 0.5);
  const { width } = await header.boundingBox();
  await page.getByRole("columnheader", { name: "seconds" }).click();
  await page.getByRole("searchbox").fill("job seconds>3");
  await page.reload();
  await expect(page.locator("tbody tr")).toHaveText(["job66", "job39", "job012"]);
  expect((await header.boundingBox()).width).toBe(width);

  const opener = page.getByRole("button", { name: /^Open row/ });
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await opener.press(key);
  await expect(page.getByRole("dialog", { name: "Row 1" }).getByRole("definition")).toHaveText([
    "job0",
    "failed",
    "12",
    long,
  ]);
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();

  const [download] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "Export").click()]);
  await download.saveAs(join(easel.root, "jobs.html"));
  await page.goto(pathToFileURL(join(easel.root, "jobs.html")).href);
  await expect(chips(page)).toHaveText(["state is failed"]);
  await expect(page.getByText("seconds>3")).toBeVisible();
  await expect(buttonIn(page, "Clear filters")).toHaveCount(0);
  await buttonIn(page, "seconds").click();
  await expect(page.locator("tbody tr")).toHaveText(["job012", "job39", "job66"]);
  await page.getByRole("searchbox").fill("JOB3");
  const [csv] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "CSV").click()]);
  expect(readFileSync(await csv.path(), "utf8")).toBe("\ufeffname,seconds\r\njob3,9\r\n");
  await expectAccessible(page);
});

test("edits are drafts that outlast a reload and a changed row, and go as one message", async ({
  easel,
  page,
}) => {
  const path = join(easel.project, "prices.csv");
  const long = "word ".repeat(1000).trim();
  const content = (tea) => `item,price\ntea,${tea}\nmilk,2\nsalt,${long}\n`;
  writeFileSync(path, content(4));
  await easel.show("prices", {
    type: "table",
    source: path,
    columns: ["item", { key: "price", editable: true }],
  });
  async function type(row, text, key) {
    await column(page, 2).nth(row).click();
    await page.getByRole("textbox", { name: /^price of/ }).fill(text);
    if (key) await page.keyboard.press(key);
  }
  await type(0, "5", "Enter");
  await type(0, "typo", "Escape");
  await column(page, 2).nth(2).getByRole("button").press("Enter");
  await expect(page.getByRole("textbox", { name: "price of salt" })).toHaveValue(long);
  await page.keyboard.press("Escape");
  await type(1, "2.50");
  await page.reload();
  await expect(column(page, 2)).toHaveText(["5", "2.50", /^word/]);
  await expect(page.getByText("2 edits not sent")).toBeVisible();

  writeFileSync(path, content(40));
  await expect(page.getByText("tea, price: 5")).toBeVisible();
  await expectAccessible(page);
  await buttonIn(page, "Send edits").click();
  const message = await easel.wait();
  expect(message).toMatch(/milk.*2\.50|2\.50.*milk/);
  expect(message).not.toContain("tea");
  await expect(page.getByText("1 edit sent")).toBeVisible();
  await expect(column(page, 2)).toHaveText(["40", "2", /^word/]);
  expect(readFileSync(path, "utf8")).toBe(content(40));
});

test("a session that has ended can still be sorted and filtered", async ({ easel, other, page }) => {
  const rows = [3, 1, 2].map((n) => ({ n, kind: n % 2 ? "odd" : "even" }));
  await other.render("s", stack({ type: "filters", fields: ["kind"] }, { type: "table", rows }));
  await other.kill();
  await easel.render("mine", button("Go", "go"));
  await page.goto(await easel.ownerLink());
  await page.getByRole("button", { name: /Sessions/ }).click();
  await page.getByRole("link", { name: /billing/ }).click();
  await page.getByRole("columnheader", { name: "n", exact: true }).click();
  await page.getByRole("checkbox", { name: "odd" }).check();
  await expect(column(page, 1)).toHaveText(["1", "3"]);
  await expect(chips(page)).toHaveText(["kind is odd"]);
});
