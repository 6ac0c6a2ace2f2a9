// The extension runtime, beside Copilot CLI.

import assert from "node:assert/strict";
import { Copilot, Easel, warmHome } from "./hosts.js";
import { family, figure, interleaved, memory, printTable, quantile, timed, verdict } from "./measure.js";

const ACTIONS = { warmUp: 200, timed: 2000 };

async function oneCanvas({ Host, home }) {
  let host;
  const open = await timed(async () => {
    host = await new Host(home).ready();
    await host.open({ canvasId: "c0", instanceId: "i" });
  });
  const echo = async (n) => (await host.invoke({ instanceId: "i", actionName: "echo", input: { n } })).result;
  const { pid } = await echo(0);
  const own = family(host.pid).filter((member) => member !== pid);
  const resident = memory(own, "Rss");

  const trips = [];
  for (let n = -ACTIONS.warmUp; n < ACTIONS.timed; n++) {
    const ms = await timed(async () => assert.equal((await echo(n)).n, n));
    if (n >= 0) trips.push(ms);
  }
  // The instance is back once a new process answers for it.
  const reload = await timed(async () => {
    await host.reload();
    for (let answer; !answer || answer.pid === pid; ) answer = await echo(0).catch(() => undefined);
  });
  await host.stop();
  return { open, resident, p50: quantile(trips, 0.5), p99: quantile(trips, 0.99), reload };
}

export async function noneOpened({ Host, home, extensions }) {
  let host;
  const ready = await timed(async () => {
    host = await new Host(home).ready();
    assert.equal((await host.canvases()).length, extensions);
  });
  const total = memory(family(host.pid), "Pss");
  await host.stop();
  return { ready, total };
}

async function compare(extensions, rounds, measure) {
  const subjects = [];
  for (const Host of [Easel, Copilot])
    subjects.push({ Host, extensions, home: await warmHome(Host, extensions) });
  const [easel, copilot] = await interleaved(subjects, rounds, measure);
  return (work, name, target) => {
    const ratio = copilot[name] / easel[name];
    return [work, easel[name], copilot[name], `${figure(ratio)}×`, `${target}×, ${verdict(ratio >= target)}`];
  };
}

export async function runtime() {
  const one = await compare(1, 9, oneCanvas);
  const twenty = await compare(20, 5, noneOpened);
  printTable(
    ["Work", "Easel", "Copilot CLI", "Ratio", "Target"],
    [
      one("Spawn to first canvas open, ms", "open", 12),
      one("Action round trip, p50 ms", "p50", 1.2),
      one("Action round trip, p99 ms", "p99", 1.5),
      one("Reload until the instance is back, ms", "reload", 5),
      one("Runtime memory with one canvas open, MiB resident", "resident", 9),
      twenty("20 extensions, none opened: ms until ready", "ready", 100),
      twenty("20 extensions, none opened: MiB in all (PSS)", "total", 35),
    ],
  );
}
