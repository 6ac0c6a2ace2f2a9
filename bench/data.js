// Charts, filters and sorts of a large CSV file, beside DuckDB. Easel is asked as an agent and a page ask it, over
// its standard input and its socket, and every answer is compared with DuckDB's.

import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eachSale } from "../e2e/sales.js";
import { Easel } from "./hosts.js";
import { figure, interleaved, peakMemory, printTable, timed, verdict } from "./measure.js";

const ROWS = 1e6;
const ROUNDS = 7;
const PAGE = 100;

function writeOrders(folder, count) {
  const lines = ["id,day,region,product,customer,quantity,amount,note"];
  eachSale(count, ({ order, day, region, product, cents }) => {
    const customer = `customer-${String((order * 7919 + cents) % 50_000).padStart(5, "0")}`;
    const note = ["left at the door", "signed for by a neighbour", "picked up"][cents % 3];
    lines.push([order, day, region, product, customer, 1 + (cents % 20), cents / 100, note].join());
  });
  const path = join(folder, `${count}.csv`);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

const components = (source) => [
  {
    type: "chart",
    id: "regions",
    kind: "bar",
    source,
    x: "region",
    y: "amount",
    aggregate: "sum",
    filter: true,
  },
  { type: "chart", id: "days", source, x: "day", y: "amount", aggregate: "sum", bucket: "day", filter: true },
  { type: "table", id: "rows", source },
];

const sumBy = (x, where = "true") =>
  `SELECT (${x})::TEXT, round(sum(amount), 2) FROM t WHERE ${where} GROUP BY ${x} ORDER BY 1`;
const firstPage = (order) => `SELECT * FROM t ORDER BY ${order}, id LIMIT ${PAGE}`;

/** The steps of a round, in order. Each has its target as a share of DuckDB's time. */
const steps = [
  {
    name: "From a cold CSV to two grouped charts",
    target: 1,
    sql: (source) => [`CREATE TABLE t AS FROM '${source}'`, sumBy("region"), sumBy("day")],
    async easel(page, source) {
      await page.draw(components(source));
      return [await page.plot("regions"), await page.plot("days")];
    },
  },
  {
    name: "Sum by day, in one region",
    target: 1,
    sql: () => [sumBy("day", "region = 'east'")],
    easel: async (page) => [await page.plot("days", { by: "regions", column: "region", values: ["east"] })],
  },
  {
    name: "Sum by region, in a range of days",
    target: 1,
    sql: () => [sumBy("region", "day BETWEEN '2026-03-01' AND '2026-08-15'")],
    easel: async (page) => [
      await page.plot("regions", { by: "days", column: "day", from: "2026-03-01", to: "2026-08-15" }),
    ],
  },
  {
    name: "Sum by month, as a changed chart",
    target: 1,
    sql: () => [sumBy("date_trunc('month', day)::DATE")],
    async easel(page) {
      await page.update({ id: "days", set: { bucket: "month" } });
      return [await page.plot("days")];
    },
  },
  ...[
    ["amount", true, "numbers already used"],
    ["quantity", false, "numbers not yet used"],
    ["customer", false, "text not yet used"],
  ].map(([key, descending, what]) => ({
    name: `First page of a sort, by ${what}`,
    target: 1.5,
    sql: () => [firstPage(descending ? `${key} DESC` : key)],
    easel: async (page) => [await page.rows("rows", { key, descending })],
  })),
];

/** Stands in for a tab on an Easel that has a session, and has read no file. */
async function openPage(easel) {
  const draw = (children) =>
    easel.call("render_ui", { surface_id: "s", component: { type: "stack", children } });
  const [, base, address, token] = (await draw([{ type: "divider" }])).page.match(/(.*)#token=(.*)(.{26})$/);
  const WebSocket = createRequire(`${process.env.EASEL_PEERS_DIR}/`)("ws");
  const socket = new WebSocket(`${base}s/${address}/ws`);
  const send = (message) => socket.send(JSON.stringify(message));
  const keys = {};
  socket.on("message", (data) => {
    const { surface, patch } = JSON.parse(data);
    const { revision, root } = surface ?? patch ?? {};
    for (const node of root?.children ?? []) keys[node.id] = node.key;
    if (revision) send({ type: "painted", surface: "s", revision });
  });
  await once(socket, "open");
  send({ token });
  await once(socket, "message");
  let requests = 0;
  async function ask(type, component, fields) {
    const id = `r${++requests}`;
    send({ type, id, surface: "s", key: keys[component], ...fields });
    for await (const [data] of on(socket, "message")) {
      const reply = JSON.parse(data);
      if (reply.id === id) return reply.result ?? assert.fail(reply.error.message);
    }
  }
  return {
    draw,
    update: (change) => easel.call("update_ui", { surface_id: "s", updates: [change] }),
    async plot(id, ...clauses) {
      const { plot } = await ask("series", id, { filters: clauses.map((c) => ({ ...c, by: keys[c.by] })) });
      return plot.series[0].points.map(([, y, label]) => [label, y]).sort();
    },
    rows: async (id, sort) => (await ask("rows", id, { sort, start: 0, count: PAGE })).rows,
    close: () => socket.terminate(),
  };
}

/** Each subject goes through the steps in a new process, and resolves to their times and answers, and its peak memory. */
async function inEasel(source) {
  const easel = await new Easel().ready();
  const page = await openPage(easel);
  const [times, answers] = [[], []];
  for (const step of steps) times.push(await timed(async () => answers.push(await step.easel(page, source))));
  const mib = peakMemory(easel.pid);
  page.close();
  await easel.stop();
  return { times, answers, mib };
}

async function inDuckDB(source) {
  const child = fork(new URL("duckdb.js", import.meta.url));
  await once(child, "message");
  const replies = [];
  for (const step of steps) {
    child.send(step.sql(source));
    replies.push((await once(child, "message"))[0]);
  }
  child.kill();
  await once(child, "exit");
  replies[0].answers.shift(); // that of loading
  return { times: replies.map((r) => r.ms), answers: replies.map((r) => r.answers), mib: replies.at(-1).mib };
}

export async function data() {
  const folder = mkdtempSync(join(tmpdir(), "orders-"));
  const [large, small] = [ROWS, ROWS / 10].map((count) => writeOrders(folder, count));
  const expected = { [large]: (await inDuckDB(large)).answers, [small]: (await inDuckDB(small)).answers };
  const asText = (answers) => answers.flat(2).map(String);
  const subjects = [
    [inEasel, large],
    [inDuckDB, large],
    [inEasel, small],
  ];
  const [ours, theirs, tenth] = await interleaved(subjects, ROUNDS, async ([run, source]) => {
    const { times, answers, mib } = await run(source);
    assert.deepEqual(asText(answers), asText(expected[source]));
    return { ...times, mib };
  });
  console.log(`\n${figure(ROWS)} rows of 8 columns, ${figure(statSync(large).size / 1e6)} MB.`);
  rmSync(folder, { recursive: true });

  const line = (name, at, target) => {
    const [share, growth] = [ours[at] / theirs[at], ours[at] / tenth[at]];
    const shares = [`${figure(share)}×`, `${target}×, ${verdict(share <= target)}`];
    return [name, ours[at], theirs[at], ...shares, `${figure(growth)}×, ${verdict(growth <= 12)}`];
  };
  printTable(
    ["Work", "Easel", "DuckDB", "Share", "Target", "Of a tenth of the rows (12× at most)"],
    [...steps.map((step, i) => line(`${step.name}, ms`, i, step.target)), line("Peak memory, MiB", "mib", 1)],
  );
}
