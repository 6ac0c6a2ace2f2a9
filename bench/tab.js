// A browser tab whose main thread is accounted for.

import { chromium } from "@playwright/test";
import { chromiumPath } from "../e2e/chromium.js";
import { Easel } from "./hosts.js";
import { cpu } from "./measure.js";

export const launch = () => chromium.launch({ executablePath: chromiumPath() });

/** Runs in the page, and resolves once what is pending has been drawn. */
export const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** Opens a tab in a renderer process of its own, so that it starts with cold code and caches. */
export async function openTab(browser) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  const metric = async (wanted) =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === wanted).value;
  return {
    page,
    async visit(url) {
      await page.goto(url);
      await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    },
    /** Resolves to the main thread's CPU milliseconds while `work` runs. */
    async busy(work) {
      await page.evaluate(nextFrame);
      const before = await metric("ThreadTime");
      await work();
      return ((await metric("ThreadTime")) - before) * 1000;
    },
    async heapMiB() {
      await devtools.send("HeapProfiler.collectGarbage");
      return (await metric("JSHeapUsedSize")) / 2 ** 20;
    },
  };
}

/** Starts Easel with its page open in the tab, and nothing on it. */
export async function openEasel(tab, home) {
  const easel = await new Easel(home).ready();
  const { page: link } = await easel.call("render_ui", {
    surface_id: "first",
    component: { type: "divider" },
  });
  await easel.call("close_ui", { surface_id: "first" });
  easel.token = link.slice(-26); // without the session's address
  await tab.visit(link);
  await tab.page.waitForLoadState("networkidle");
  return easel;
}

/** Resolves to the CPU milliseconds of Easel's process and of its page while `work` runs. */
export async function costInEasel(tab, easel, work) {
  const before = cpu(easel.pid);
  const inPage = await tab.busy(work);
  const inServer = cpu(easel.pid) - before;
  return { inPage, inServer, ms: inPage + inServer };
}
