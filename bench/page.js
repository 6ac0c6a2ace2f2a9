// From JSON to paint, beside other renderers of agents' UI.

import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { figure, interleaved, printTable, sum, verdict } from "./measure.js";
import { costInEasel, launch, nextFrame, openEasel, openTab } from "./tab.js";
import { card, component, table, withCellChanged } from "./work.js";

const RENDERERS = {
  "Plain DOM": "dom",
  "json-render": "json-render",
  "A2UI Lit": "a2ui",
  "Adaptive Cards": "adaptive-cards",
};

const gzipped = (script) => gzipSync(script, { level: 9 }).length / 1000;

/** A subject draws each step in turn, and returns the cost of the last. */
async function peer([name, file]) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`renderers/${file}.js`, import.meta.url))],
    nodePaths: [join(process.env.EASEL_PEERS_DIR, "node_modules")],
    bundle: true,
    minify: true,
    write: false,
    globalName: "renderer",
  });
  const script = outputFiles[0].text;
  const draw = async (tab, steps) => {
    await tab.visit("data:text/html,<!doctype html><body><p>Ready</p>");
    await tab.page.addScriptTag({ content: `${script};window.nextFrame=${nextFrame}` });
    let ms;
    for (const work of steps) {
      await tab.page.evaluate((text) => {
        window.json = JSON.stringify(renderer.encode(JSON.parse(text)));
      }, JSON.stringify(work));
      const paint = () => {
        renderer.draw(JSON.parse(window.json));
        return window.nextFrame();
      };
      ms = await tab.busy(() => tab.page.evaluate(paint));
    }
    return { ms, kB: gzipped(script) };
  };
  return { name, draw };
}

async function easel(tab, steps) {
  const scripts = [];
  tab.page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
  const server = await openEasel(tab);
  let cost;
  for (const work of steps) {
    const args = { surface_id: "s", component: component(work) };
    cost = await costInEasel(tab, server, async () =>
      assert.ok((await server.call("render_ui", args)).painted),
    );
  }
  await server.stop();
  return { ...cost, kB: sum((await Promise.all(scripts)).map(gzipped)) };
}

export async function page() {
  const browser = await launch();
  const subjects = [
    { name: "Easel", draw: easel },
    ...(await Promise.all(Object.entries(RENDERERS).map(peer))),
  ];
  const compare = (rounds, ...steps) =>
    interleaved(subjects, rounds, async ({ name, draw }) => {
      const tab = await openTab(browser);
      const figures = await draw(tab, steps);
      const shown = await tab.page.getByText(steps.at(-1).shows, { exact: true }).count();
      assert.equal(shown, 1, `${name} did not draw the work`);
      await tab.page.close();
      return figures;
    });

  const row = (work, [ours, ...others], target) => {
    const ratio = Math.min(...others.slice(1).map(({ ms }) => ms)) / ours.ms;
    const cost = `${figure(ours.ms)} (${figure(ours.inServer)} + ${figure(ours.inPage)})`;
    return [
      work,
      cost,
      ...others.map(({ ms }) => ms),
      `${figure(ratio)}×`,
      `${target}×, ${verdict(ratio >= target)}`,
    ];
  };
  const cards = await compare(25, card(7));
  const rows = [
    row("50-component card", cards, 2),
    row("10,000 rows of 5 cells", await compare(7, table(10_000)), 20),
    row("One cell changed in 1,000 rows", await compare(11, table(1000), withCellChanged(table(1000))), 3),
    ["Script loaded, kB gzip", ...cards.map(({ kB }) => kB), "", `60 kB, ${verdict(cards[0].kB <= 60)}`],
  ];
  printTable(["CPU ms", "Easel (Go + page)", ...Object.keys(RENDERERS), "Best peer ÷ Easel", "Target"], rows);
  const overFloor = (ms) => `${figure(ms / cards[1].ms)}× (2×, ${verdict(ms <= 2 * cards[1].ms)})`;
  console.log(
    `\nThe card over plain DOM: ${overFloor(cards[0].inPage)} in the page, and ${overFloor(cards[0].ms)} with Go.`,
  );
  console.log(`Chromium ${browser.version()}`);
  await browser.close();
}
