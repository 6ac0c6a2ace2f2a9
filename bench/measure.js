// Clocks, process accounting and the report.

import { readdirSync, readFileSync } from "node:fs";

export const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * q)];

/** Resolves to the milliseconds that `work` took. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Measures each subject once a round, starting each round with another one, and resolves to each subject's
 * median of every figure that `measure` returns.
 */
export async function interleaved(subjects, rounds, measure) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const turn of subjects.keys()) {
      const i = (turn + round) % subjects.length;
      samples[i].push(await measure(subjects[i]));
    }
  }
  const median = (runs, name) =>
    quantile(
      runs.map((run) => run[name]),
      0.5,
    );
  return samples.map((runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((name) => [name, median(runs, name)])),
  );
}

/** A file of /proc, which is empty if its process or thread has ended. */
function proc(path) {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

const threads = (pid) => readdirSync(`/proc/${pid}/task`).map((tid) => `${pid}/task/${tid}`);

export const sum = (values) => values.reduce((a, b) => a + b, 0);

/** The CPU milliseconds that a process has used. */
export const cpu = (pid) =>
  sum(threads(pid).map((thread) => Number(proc(`${thread}/schedstat`).split(" ")[0]) / 1e6));

/** Returns a function that gives the share of the machine's time that a hypervisor has since kept from it. */
export function stolenSince() {
  const ticks = () => proc("stat").split(/\s+/).slice(1, 9).map(Number);
  const before = ticks();
  return () => {
    const spent = ticks().map((now, i) => now - before[i]);
    return spent.at(-1) / sum(spent);
  };
}

/** A process and its descendants. */
export function family(pid) {
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => [Number(id), Number(proc(`${id}/status`).match(/^PPid:\s+(\d+)/m)?.[1])]);
  const below = (root) => [root, ...parents.flatMap(([id, parent]) => (parent === root ? below(id) : []))];
  return below(pid);
}

/** The MiB of some processes together, as "Rss" or as "Pss", which counts shared pages once. */
export const memory = (pids, kind) =>
  sum(
    pids.map((pid) =>
      Number(proc(`${pid}/smaps_rollup`).match(new RegExp(`^${kind}:\\s+(\\d+)`, "m"))?.[1] ?? 0),
    ),
  ) / 1024;

/** The most MiB that a process has had resident. */
export const peakMemory = (pid) => Number(proc(`${pid}/status`).match(/^VmHWM:\s+(\d+)/m)[1]) / 1024;

export const figure = (n) =>
  n.toLocaleString("en", n >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export const verdict = (met) => (met ? "met" : "**missed**");

export function printTable(head, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`;
  console.log(["", line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n"));
}
