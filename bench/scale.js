// How time and memory grow at ten times the work.

import assert from "node:assert/strict";
import { Easel, warmHome } from "./hosts.js";
import { figure, interleaved, memory, printTable } from "./measure.js";
import { noneOpened } from "./runtime.js";
import { costInEasel, launch, nextFrame, openEasel, openTab } from "./tab.js";
import { card, component, table } from "./work.js";

const ROUNDS = 5;

const draw = (easel, id, work) => easel.call("render_ui", { surface_id: id, component: component(work) });

/** Runs in the page: sends typed messages over a socket of its own, and resolves when all are stored. */
function sendMessages({ token, count }) {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}ws`);
  socket.onopen = () => {
    socket.send(JSON.stringify({ token }));
    for (let i = 0; i < count; i++)
      socket.send(JSON.stringify({ type: "say", id: crypto.randomUUID(), text: `Message ${i}` }));
  };
  let replies = 0;
  return new Promise((done, fail) => {
    socket.onmessage = ({ data }) => {
      const { type, error } = JSON.parse(data);
      if (error) fail(new Error(error.message));
      if (type === "reply" && ++replies === count) done(socket.close());
    };
  });
}

/** Each load is its usual size, and what puts that much on the page. */
const LOADS = {
  Components: [500, (easel, n) => draw(easel, "s", card(Math.floor(n / 7)))],
  "Table rows": [10_000, (easel, n) => draw(easel, "s", table(n))],
  Surfaces: [
    40,
    async (easel, n) => {
      for (let i = 0; i < n; i++) await draw(easel, `s${i}`, card(1));
    },
  ],
  "Timeline entries": [
    500,
    async (easel, n, page) => {
      for (let sent = 0; sent < n; sent += 100) {
        await page.evaluate(sendMessages, { token: easel.token, count: 100 });
        await easel.request("tools/call", { name: "wait_for_user", arguments: {} });
      }
      assert.equal((await easel.call("read_ui", {})).pending, undefined);
    },
  ],
};

export async function scale() {
  const browser = await launch();
  const rows = [];
  const report = (name, n, [usual, large]) => {
    const growth = (key) =>
      `${figure(usual[key])} → ${figure(large[key])} (${figure(large[key] / usual[key])}×)`;
    rows.push([name, `${figure(n)} → ${figure(10 * n)}`, growth("ms"), growth("MiB")]);
  };
  for (const [name, [usual, load]] of Object.entries(LOADS)) {
    const measure = async (n) => {
      const tab = await openTab(browser);
      const easel = await openEasel(tab);
      const { ms } = await costInEasel(tab, easel, async () => {
        await load(easel, n, tab.page);
        await tab.page.evaluate(nextFrame);
      });
      const MiB = memory([easel.pid], "Rss") + (await tab.heapMiB());
      await Promise.all([easel.stop(), tab.page.close()]);
      return { ms, MiB };
    };
    report(name, usual, await interleaved([usual, 10 * usual], ROUNDS, measure));
  }
  await browser.close();

  const homes = [];
  for (const extensions of [20, 200])
    homes.push({ Host: Easel, extensions, home: await warmHome(Easel, extensions) });
  const starts = await interleaved(homes, ROUNDS, noneOpened);
  report(
    "Extensions, none opened",
    20,
    starts.map(({ ready, total }) => ({ ms: ready, MiB: total })),
  );
  printTable(["Load", "Size", "ms", "MiB"], rows);
}
