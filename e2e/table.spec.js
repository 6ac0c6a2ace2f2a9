import { expect, expectAccessible, test } from "./easel.js";

test.use({ locale: "en-US", permissions: ["clipboard-read", "clipboard-write"] });

function table(rows, more) {
  const columns = Object.keys(rows[0]).map((key) => ({ key, label: key }));
  return { type: "table", columns, rows, ...more };
}

function packages(count, note = () => "") {
  return Array.from({ length: count }, (_, i) => ({
    name: `pkg-${i}`,
    seconds: (i * 7919) % count,
    note: note(i),
  }));
}

const column = (page, n) => page.locator(`tbody td:nth-child(${n})`);
const sortBy = (page, name) => page.getByRole("columnheader", { name, exact: true }).click();
const scroller = (page) => page.getByRole("group", { name: /rows$/ });
const cell = (page, name) => page.getByRole("cell", { name, exact: true });

async function copied(page) {
  await page.getByRole("button", { name: "Copy" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  return (await page.evaluate(() => navigator.clipboard.readText())).replaceAll("\r\n", "\n").trimEnd();
}

test("Copy writes within the click, as Safari demands, or later where there is no ClipboardItem", async ({
  easel,
  page,
}) => {
  await easel.show("t", { type: "table", rows: Array.from({ length: 30 }, (_, n) => ({ n })) });
  await page.evaluate(() => {
    let clicking = false;
    addEventListener("click", () => (clicking = true), true);
    addEventListener("click", () => (clicking = false));
    for (const name of ["write", "writeText"]) {
      const write = navigator.clipboard[name].bind(navigator.clipboard);
      navigator.clipboard[name] = (data) =>
        (clicking && name === "write") || !window.ClipboardItem
          ? write(data)
          : Promise.reject(new Error("late"));
    }
  });
  expect(await copied(page)).toMatch(/^n\n0\n1\n/);

  await page.evaluate(() => delete window.ClipboardItem);
  await sortBy(page, "n");
  await sortBy(page, "n");
  expect(await copied(page)).toMatch(/^n\n29\n28\n/);
});

test("a small table is plain, and its cells are text", async ({ easel, page }) => {
  await easel.show(
    "t",
    table([
      { a: "<b>bold</b>", b: 0 },
      { a: null, b: false },
    ]),
  );
  await expect(page.getByRole("cell")).toHaveText(["<b>bold</b>", "0", "", "false"]);
  await expect(page.getByRole("searchbox")).toHaveCount(0);
  await expectAccessible(page);

  await easel.render("t", { type: "table", columns: [{ key: "a", label: "A" }], rows: [] });
  await expect(page.getByText("No rows.")).toBeVisible();
  await expectAccessible(page);
});

test("sorts values as a person would", async ({ easel, page }) => {
  const ascending = {
    number: [-10, "−0.3", 2, "10.50", "1,200"],
    money: ["-$5", "$9.99", "$1,200.50", "$3M", "$1.2B"],
    comma: ["0,125", "1,25", "1,5", "12", "1.234,56"],
    percent: ["-4%", "9%", "9.25%", "9.5%", "100%"],
    size: ["512 B", "2 kB", "900 MB", "1 GiB", "4.2 GB"],
    time: ["800ms", "9s", "2m", "11m 04s", "1h5m"],
    id: ["7", "9007199254740992", "9007199254740993", "9007199254740994", "19007199254740992"],
    iso: ["2025-12-31", "2026-01-02T01:00:00+09:00", "2026-01-01T20:00:00Z", "2026-02-01", "2026-10-01"],
    named: ["Dec 5, 2025", "Jan 20, 2026", "3 February 2026", "Apr 1, 2026", "Aug 9, 2026"],
    dayFirst: ["31/12/2025", "02/01/2026", "01/02/2026", "13/02/2026", "01/03/2026"],
    version: ["1.2.0", "1.9", "1.9.1", "1.10.0", "2.0.0"],
    text: ["apple", "Éclair", "file2", "File10", "zebra"],
  };
  const names = Object.keys(ascending);
  const rows = [3, 2, 4, 0, 1].map((i) =>
    Object.fromEntries(names.map((name) => [name, ascending[name][i]])),
  );
  await easel.show("t", table(rows));
  for (const [i, name] of names.entries()) {
    await sortBy(page, name);
    await expect(column(page, i + 1), name).toHaveText(ascending[name].map(String));
  }
});

test("sorting by keyboard is stable, keeps blanks last and can be undone", async ({ easel, page }) => {
  await easel.show("t", table([2, null, 1, 2, 1].map((score, i) => ({ name: "abcde"[i], score }))));
  const header = page.getByRole("columnheader", { name: "score" });
  for (const [direction, order] of [
    ["ascending", "ceadb"],
    ["descending", "adceb"],
    [null, "abcde"],
  ]) {
    await header.getByRole("button").first().press("Enter");
    await expect(column(page, 1)).toHaveText([...order]);
    expect(await header.getAttribute("aria-sort")).toBe(direction);
  }
});

test("200,000 rows: few are drawn, and all are sorted, filtered and copied", async ({ easel, page }) => {
  await easel.show("t", table(packages(200_000)));
  await expect(page.getByRole("table")).toHaveAttribute("aria-rowcount", "200001");
  await expectAccessible(page);

  await scroller(page).press("End");
  await expect(cell(page, "pkg-199999")).toBeInViewport({ ratio: 0.9 });
  await expect(page.getByRole("row").last()).toHaveAttribute("aria-rowindex", "200001");
  await expect(page.getByRole("columnheader", { name: "name" })).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(50);

  await sortBy(page, "seconds");
  await sortBy(page, "seconds");
  await expect(column(page, 2).first()).toHaveText("199999");
  expect((await copied(page)).split("\n")).toHaveLength(200_001);

  await page.getByRole("searchbox").fill("PKG-19999");
  await expect(page.getByText("11 of 200,000 rows")).toBeVisible();
  await page.getByRole("searchbox").fill("nothing");
  await expect(page.getByText("No rows match the filter.")).toBeVisible();
});

test("copies what is shown, and no formula", async ({ easel, page }) => {
  const values = ["=1+1", " @SUM(A1)", "-2+3", "+cmd|x", -5, "-", "+1.5%", 'a\t"b"\n=c', "Café"];
  await easel.show("t", table(values.map((value) => ({ "=head": value, n: 1 })).concat({ n: 2 })));
  await page.getByRole("searchbox").fill("1");
  expect(await copied(page)).toBe(
    [
      "'=head\tn",
      "'=1+1\t1",
      "' @SUM(A1)\t1",
      "'-2+3\t1",
      "'+cmd|x\t1",
      "-5\t1",
      "-\t1",
      "+1.5%\t1",
      '"a\t""b""\n=c"\t1',
      "Café\t1",
    ].join("\n"),
  );
  await page.getByRole("searchbox").fill("1 cafe");
  await expect(column(page, 1)).toHaveText(["Café"]);
});

test("long cells can be read in full, without losing the place", async ({ easel, page }) => {
  const note = (i) => `${"a long note ".repeat(40)}${i}`;
  await easel.show("t", table(packages(1000, note)));
  await scroller(page).evaluate((element) => element.scrollTo({ top: 500 * 35 }));
  const long = cell(page, note(500));
  await long.hover();
  await expect(long).toHaveAttribute("title", note(500));

  await page.getByRole("button", { name: "Wrap" }).press("Enter");
  await expect
    .poll(() => long.evaluate((td) => td.scrollWidth <= td.clientWidth && td.clientHeight > 70))
    .toBe(true);
  await expect(long).toBeInViewport({ ratio: 0.9 });
  await page.getByRole("button", { name: "Wrap" }).press("Enter");
  await expect(long).toBeInViewport({ ratio: 0.9 });

  await page.getByRole("button", { name: "Wrap" }).press("Enter");
  await scroller(page).press("End");
  await expect(cell(page, note(999))).toBeInViewport({ ratio: 0.9 });
});

test("sort, filter, scroll and focus survive redraws and tab switches", async ({ easel, page }) => {
  await easel.show("other", { type: "text", content: "Elsewhere" });
  await easel.render("t", table(packages(5000)), { title: "Packages" });
  await page.getByRole("tab", { name: "Packages" }).click();
  await sortBy(page, "seconds");
  const filter = page.getByRole("searchbox");
  await filter.fill("pkg-1");
  await expect(page.getByText("1,111 of 5,000 rows")).toBeVisible();
  await scroller(page).evaluate((element) => element.scrollTo({ top: 7000 }));
  const watched = page.locator('tr[aria-rowindex="205"]');
  const name = await watched.getByRole("cell").first().textContent();

  const children = [{ type: "text", content: "Inserted" }, table(packages(5000, () => "fresh"))];
  await easel.render("t", { type: "card", children }, { title: "Packages" });
  await expect(watched).toContainText("fresh");
  await expect(filter).toBeFocused();
  await page.getByRole("tab", { name: "other" }).click();
  await page.getByRole("tab", { name: "Packages" }).click();

  await expect(filter).toHaveValue("pkg-1");
  await expect(cell(page, name)).toBeInViewport();
  expect(await scroller(page).evaluate((element) => element.scrollTop)).toBe(7000);

  await easel.render("t", { type: "text", content: "Loading" }, { title: "Packages" });
  await expect(page.getByText("Loading")).toBeVisible();
  await easel.render("t", table(packages(5000)), { title: "Packages" });
  await expect(cell(page, name)).toBeInViewport();
});
