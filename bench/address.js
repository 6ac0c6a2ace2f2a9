// What the one port costs, and the list of sessions.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { Easel, makeHome } from "./hosts.js";
import { cpu, figure, printTable, quantile, verdict } from "./measure.js";
import { launch, nextFrame, openTab } from "./tab.js";
import { card, component } from "./work.js";

const CLICKS = 900;
const SWITCHES = 15;

const draw = (easel, title) =>
  easel.call("render_ui", { surface_id: "s", title, component: component(card(7)) });
const median = (values) => quantile(values, 0.5);

/** Runs in a page at each address in turn: the milliseconds from each click to its acknowledgement. */
async function timeClicks({ token, count }) {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}ws`);
  const next = (type) =>
    new Promise((done) => {
      socket.onmessage = ({ data }) => data.startsWith(`{"type":"${type}"`) && done(JSON.parse(data));
    });
  socket.onopen = () => socket.send(JSON.stringify({ token }));
  const { key, sig } = (await next("snapshot")).surfaces[0].root;
  // The browser's clock is too coarse for one click.
  const start = performance.now();
  for (let i = 0; i < count; i++) {
    socket.send(JSON.stringify({ type: "act", id: crypto.randomUUID(), surface: "go", key, sig }));
    if ((await next("reply")).error) throw new Error("a click was refused");
  }
  socket.close();
  return (performance.now() - start) / count;
}

async function clicks(browser) {
  const home = makeHome(0);
  const [holder, other] = [await new Easel(home).ready(), await new Easel(home).ready()];
  await draw(holder, "Holder");
  const go = { surface_id: "go", component: { type: "button", label: "Go", action: "go" } };
  const link = new URL((await other.call("render_ui", go)).page);
  const [address, token] = [link.hash.slice(7, -26), link.hash.slice(-26)];
  const projects = join(home, ".local/state/easel/projects");
  const ports = readdirSync(projects, { recursive: true })
    .filter((path) => path.endsWith("session.json"))
    .map((path) => JSON.parse(readFileSync(join(projects, path))));
  const routes = [link.port, ports.find(({ tokens }) => tokens.viewer === token).port];
  const times = routes.map(() => []);
  const page = await browser.newPage();
  for (let round = 0; round < CLICKS / 100; round++) {
    for (const [i, port] of routes.entries()) {
      await page.goto(`http://127.0.0.1:${port}/s/${address}/`);
      times[i].push(await page.evaluate(timeClicks, { token, count: 100 }));
      await other.request("tools/call", { name: "wait_for_user", arguments: {} });
    }
  }
  await Promise.all([page.close(), holder.stop(), other.stop()]);
  return times.map(median);
}

/** The page's CPU for a switch, and what the list costs the page and the servers when it is opened. */
async function sessions(browser, count) {
  const home = makeHome(0);
  const all = [];
  let link;
  for (let i = 0; i < count; i++) {
    all.push(await new Easel(home).ready());
    link = (await draw(all[i], `Session ${i}.`)).page;
  }
  const { owner } = JSON.parse(readFileSync(join(home, ".local/state/easel/gateway/keys.json")));
  const tab = await openTab(browser);
  await tab.visit(link.slice(0, -26) + owner);
  const { page } = tab;
  const [switches, lists] = [[], []];
  for (let i = 0; i < SWITCHES; i++) {
    const title = `Session ${i % count}.`;
    const row = page.locator(".session-link", { hasText: title });
    await page.locator(".sessions-button").waitFor();
    const before = cpu(all.at(-1).pid);
    const inPage = await tab.busy(async () => {
      await page.keyboard.press("s");
      await page.waitForFunction((n) => document.querySelectorAll(".session-link").length === n, count);
      await page.evaluate(nextFrame);
    });
    lists.push(inPage + cpu(all.at(-1).pid) - before);
    await row.focus();
    switches.push(
      await tab.busy(async () => {
        await page.keyboard.press("Enter");
        await page.waitForFunction(
          (text) => document.querySelector("[role=tab]")?.textContent === text,
          title,
        );
        await page.evaluate(nextFrame);
      }),
    );
  }
  await Promise.all([page.close(), ...all.map((easel) => easel.stop())]);
  return { switching: median(switches), listing: median(lists) };
}

async function idleSockets() {
  const easel = await new Easel().ready();
  await easel.call("read_ui", {});
  const listening = readFileSync("/proc/net/tcp", "utf8") + readFileSync("/proc/net/tcp6", "utf8");
  const held = readdirSync(`/proc/${easel.pid}/fd`)
    .map((fd) => readlinkSync(`/proc/${easel.pid}/fd/${fd}`).match(/^socket:\[(\d+)/)?.[1])
    .filter((inode) => inode && listening.includes(` ${inode} `));
  await easel.stop();
  return held.length;
}

export async function address() {
  const browser = await launch();
  const [through, direct] = await clicks(browser);
  const [few, many] = [await sessions(browser, 2), await sessions(browser, 20)];
  await browser.close();
  const ports = await idleSockets();
  printTable(
    ["Work", "Result", "Target"],
    [
      [
        "A click through the holder, and direct, ms",
        `${figure(through)} and ${figure(direct)}`,
        `1 ms more, ${verdict(through - direct <= 1)}`,
      ],
      [
        "A switch among 20 sessions, ms of page CPU",
        figure(many.switching),
        `100, ${verdict(many.switching < 100)}`,
      ],
      [
        "Opening the list of 2 and of 20 sessions, ms of CPU",
        `${figure(few.listing)} and ${figure(many.listing)}`,
        `10×, ${verdict(many.listing <= 10 * few.listing)}`,
      ],
      ["Ports of an Easel that has shown nothing", `${ports}`, `0, ${verdict(ports === 0)}`],
    ],
  );
}
