// How soon a click on a filter has redrawn four linked views of a million rows.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eachSale, REGIONS, dashboard as views, writeSales } from "../e2e/sales.js";
import { figure, printTable, quantile, sum, timed, verdict } from "./measure.js";
import { costInEasel, launch, openEasel, openTab } from "./tab.js";

const ROWS = 1e6;
const TARGET_MS = 100;

/** Runs in the page. Resolves to the milliseconds from a click until the frame in which no view is behind. */
async function click(index) {
  const start = performance.now();
  document.querySelectorAll(".facet input[type=checkbox]")[index].click();
  const behind = () => document.querySelector('[data-stale="true"], .surface [aria-busy="true"]');
  do await new Promise(requestAnimationFrame);
  while (behind());
  await new Promise((done) => setTimeout(done));
  return performance.now() - start;
}

export async function dashboard() {
  const folder = mkdtempSync(join(tmpdir(), "sales-"));
  const source = join(folder, "sales.csv");
  writeSales(source, ROWS);
  const cents = Object.fromEntries(REGIONS.map((region) => [region, 0]));
  eachSale(ROWS, (sale) => {
    cents[sale.region] += sale.cents;
  });
  const browser = await launch();
  const tab = await openTab(browser);
  const easel = await openEasel(tab);
  const cold = await timed(async () => {
    await easel.call("render_ui", { surface_id: "s", component: views(source) });
    await tab.page.waitForFunction(
      () => document.querySelectorAll(".chart-plot svg, [data-row]:first-child").length === 3,
    );
  });

  // In this order each click makes a choice of regions that none before it did, so no answer can come from a cache.
  const clicks = [];
  for (let n = 1; n < 2 ** REGIONS.length; n++) {
    let elapsed;
    const cost = await costInEasel(tab, easel, async () => {
      elapsed = await tab.page.evaluate(click, Math.log2(n & -n));
    });
    clicks.push({ elapsed, ...cost });
    const chosen = await tab.page.locator(".facet :checked + span").allTextContents();
    const shown = await tab.page.locator(".metric-value").textContent();
    assert.equal(Number(shown.replaceAll(",", "")), sum(chosen.map((region) => cents[region])) / 100);
  }
  await Promise.all([easel.stop(), browser.close()]);
  rmSync(folder, { recursive: true });

  const at = (share, name) =>
    quantile(
      clicks.map((cost) => cost[name]),
      share,
    );
  printTable(
    [`${clicks.length} clicks`, "Until drawn, ms", "Server CPU, ms", "Page CPU, ms"],
    Object.entries({ Median: 0.5, Slowest: 1 }).map(([label, share]) => [
      label,
      ...["elapsed", "inServer", "inPage"].map((name) => at(share, name)),
    ]),
  );
  console.log(
    `\nThe first draw takes ${figure(cold)} ms. A click within ${TARGET_MS} ms: ${verdict(at(0.5, "elapsed") <= TARGET_MS)}.`,
  );
}
