// The page's longest task while a diff of 50,000 lines opens and scrolls from end to end.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeHome } from "./hosts.js";
import { figure, interleaved, printTable, verdict } from "./measure.js";
import { launch, openEasel, openTab } from "./tab.js";

const ROUNDS = 1;
const TARGET_MS = 100;

/** A patch in runs of six unchanged, two removed and two added lines. */
function patch(files, lines) {
  const line = (n) => {
    const code = `\tif err := store.Put(ctx, "key ${n}", value${n % 97}); err != nil { return err }`;
    return `${"      --++"[n % 10]}${n % 50 === 0 ? code.repeat(3) : code}\n`;
  };
  const hunk = `@@ -1,${0.8 * lines} +1,${0.8 * lines} @@\n${Array.from({ length: lines }, (_, n) => line(n)).join("")}`;
  const path = (i) => `pkg${Math.floor(i / 10)}/file${i}.go`;
  return Array.from({ length: files }, (_, i) => `--- a/${path(i)}\n+++ b/${path(i)}\n${hunk}`).join("");
}

/** Runs in the page, and moves by a few views each frame. */
async function scrollThrough() {
  const scroller = document.querySelector(".diff-scroller");
  while (scroller.scrollTop + scroller.clientHeight < scroller.scrollHeight - 1) {
    scroller.scrollTop += 3 * scroller.clientHeight;
    await new Promise(requestAnimationFrame);
  }
}

export async function scroll() {
  const browser = await launch();
  const cases = [
    { files: 500, view: "Unified" },
    { files: 500, view: "Split" },
    { files: 1, view: "Unified" },
  ];
  const results = await interleaved(cases, ROUNDS, async ({ files, view }) => {
    const tab = await openTab(browser);
    const { page } = tab;
    const home = makeHome(0);
    const easel = await openEasel(tab, home);
    const tasks = await page.evaluateHandle(() => {
      const durations = [];
      const observer = new PerformanceObserver((list) =>
        durations.push(...list.getEntries().map((it) => it.duration)),
      );
      observer.observe({ type: "longtask" });
      return durations;
    });
    const longest = () => tasks.evaluate((durations) => Math.max(0, ...durations.splice(0)));

    writeFileSync(join(home, "project", "change.patch"), patch(files, 50_000 / files));
    await easel.call("render_ui", { surface_id: "s", component: { type: "diff", source: "change.patch" } });
    const title = page.locator(".diff-title").first();
    if ((await title.getAttribute("aria-expanded")) === "false") await title.click();
    if (view === "Split") await page.getByRole("button", { name: "Split" }).click();
    await page.locator(".hljs-keyword").first().waitFor();
    const opening = await longest();
    await page.evaluate(scrollThrough);
    const scrolling = await longest();
    await Promise.all([easel.stop(), page.close()]);
    return { opening, scrolling };
  });
  await browser.close();

  // The browser reports only tasks of 50 ms or more.
  const ms = (value) => (value ? figure(value) : "under 50");
  printTable(
    ["Files", "View", "Longest task opening, ms", "Scrolling, ms", `No task over ${TARGET_MS} ms`],
    results.map(({ opening, scrolling }, i) => [
      figure(cases[i].files),
      cases[i].view,
      ms(opening),
      ms(scrolling),
      verdict(Math.max(opening, scrolling) <= TARGET_MS),
    ]),
  );
}
