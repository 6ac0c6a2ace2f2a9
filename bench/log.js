// How soon the end of a log shows, and what it takes in memory, at a hundred times the size.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { figure, interleaved, memory, printTable, timed, verdict } from "./measure.js";
import { launch, openEasel, openTab } from "./tab.js";

const ROUNDS = 5;
const MEGABYTES = [1, 100];
const LAST = "--- FAIL: TestLast (0.00s)";

function writeLog(folder, megabytes) {
  const line = "2026-01-02T03:04:05.678Z \x1b[32mINFO\x1b[0m GET /orders/12345 200 in 12 ms\n";
  const path = join(folder, `${megabytes}.log`);
  writeFileSync(path, `${line.repeat((megabytes * 1e6) / line.length)}${LAST}\n`);
  return path;
}

export async function log() {
  const folder = mkdtempSync(join(tmpdir(), "logs-"));
  const browser = await launch();
  const sources = MEGABYTES.map((megabytes) => writeLog(folder, megabytes));
  const results = await interleaved(sources, ROUNDS, async (source) => {
    const tab = await openTab(browser);
    const easel = await openEasel(tab);
    const shows = (text) =>
      tab.page.waitForFunction((text) => document.body.textContent.includes(text), text);
    const end = await timed(() =>
      Promise.all([
        easel.call("render_ui", { surface_id: "s", component: { type: "log", source } }),
        shows(LAST),
      ]),
    );
    const counted = end + (await timed(() => shows("1 error")));
    const used = { server: memory([easel.pid], "Rss"), page: await tab.heapMiB() };
    await Promise.all([easel.stop(), tab.page.close()]);
    return { end, counted, ...used };
  });
  await browser.close();
  rmSync(folder, { recursive: true });

  printTable(
    ["Log", "End shown, ms", "Lines and errors counted, ms", "Server MiB", "Page MiB"],
    results.map(({ end, counted, server, page }, i) => [`${MEGABYTES[i]} MB`, end, counted, server, page]),
  );
  const ratio = results[1].end / results[0].end;
  console.log(
    `\nThe end of the larger log takes ${figure(ratio)}× as long. Within 2×: ${verdict(ratio <= 2)}.`,
  );
}
