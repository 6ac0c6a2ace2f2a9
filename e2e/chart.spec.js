// Charts and metrics: what they draw, how the user reads them, and what a click sends.

import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./easel.js";
import { buttonIn, stack } from "./nodes.js";

const plot = (page, name) => page.getByRole("application", { name, exact: true });
const rows = [
  { pkg: "<b>ledger</b>", before: 33, after: 184.2 },
  { pkg: "{a}", before: 16, after: 96.7 },
  { pkg: "search", before: 18, after: 18.5 },
];

test("each kind draws, follows the theme, and answers the pointer and the keyboard", async ({
  easel,
  page,
}) => {
  const kinds = ["bar", "line", "area", "pie", "scatter"];
  const chart = (kind) => ({ type: "chart", kind, title: kind, x: "pkg", y: ["before", "after"], rows });
  await easel.show(
    "ci",
    stack(
      { type: "metric", label: "Median run", value: 11.5, unit: "min", delta: "+78%", progress: 60 },
      ...kinds.map((kind) => ({ ...chart(kind), action: kind, y_label: "Seconds" })),
    ),
  );
  await expect(page.locator(".metric")).toHaveText("Median run11.5 min +78%");
  await expect(page.getByRole("progressbar", { name: "Median run" })).toHaveAttribute("aria-valuenow", "60");
  const first = (kind) => plot(page, kind).locator('path:is([fill="#4147d5"], [stroke="#4147d5"])');
  for (const kind of kinds) await expect(first(kind).first()).toBeVisible();
  await expect(plot(page, "line").getByText("Seconds")).toBeVisible();
  await expectAccessible(page);

  await first("bar").first().hover();
  await expect(plot(page, "bar").locator(".chart-tip")).toHaveText("<b>ledger</b>before 33after 184.2");
  await page.mouse.down();
  await page.mouse.up();
  expect(await easel.wait()).toBe(
    '[canvas: bar] {"x":"<b>ledger</b>","y":33,"series":"before"}\n{"surface_id":"ci"}',
  );

  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "Enter"]) await plot(page, "line").press(key);
  await expect(page.getByText("{a}, after: 96.7")).toBeAttached();
  expect(await easel.wait()).toContain('[canvas: line] {"x":"{a}","y":96.7,"series":"after"}');

  const entry = buttonIn(page.getByRole("figure").filter({ has: plot(page, "area") }), "before");
  await entry.click();
  await expect(first("area")).toHaveCount(0);
  await buttonIn(page, "Theme").click();
  await expect(plot(page, "pie").locator('path[fill="#9a9fff"]').first()).toBeVisible();
  await expect(entry).toHaveAttribute("aria-pressed", "false");
  await expectAccessible(page);
});

test("a chart follows its file and its appended rows, and keeps a peak among many points", async ({
  easel,
  page,
}) => {
  const file = join(easel.project, "load.csv");
  const lines = Array.from({ length: 30_000 }, (_, i) => `${i},${i === 12_345 ? 900 : 10 + (i % 7)}\n`);
  writeFileSync(file, `second,ms\n${lines.join("")}`);
  await easel.show(
    "load",
    stack(
      { type: "chart", title: "Latency", source: "load.csv", x: "second", y: "ms" },
      { type: "chart", id: "loss", title: "Loss", x: "step", y: "loss", rows: [] },
    ),
  );
  await expect(plot(page, "Latency")).toHaveAccessibleDescription(/to 900 at 12345\./);
  appendFileSync(file, "30000,1200\n");
  await expect(plot(page, "Latency")).toHaveAccessibleDescription(/to 1,200 at 30000\./);
  rmSync(file);
  await expect(page.getByText("load.csv is gone")).toBeVisible();
  await expect(plot(page, "Latency")).toBeVisible();

  await expect(page.getByText("Nothing to plot yet.")).toBeVisible();
  await easel.call("update_ui", {
    surface_id: "load",
    updates: [{ id: "loss", append: [{ step: 1, loss: 0.5 }] }],
  });
  await expect(plot(page, "Loss")).toHaveAccessibleDescription(/0\.5 at 1/);
});
