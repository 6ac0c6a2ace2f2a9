// What `easel wrap` adds to a call, and what it holds while idle.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { Agent, request } from "node:http";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { lines, makeHome, Process } from "./hosts.js";
import { family, figure, interleaved, memory, printTable, quantile, timed, verdict } from "./measure.js";

const CALLS = { warmUp: 300, timed: 2000 };
const SERVER = [process.execPath, resolve("e2e/app-server.js")];
const TOKEN = "bench";

const onStdio = ([program, ...args]) => new Process(program, args, makeHome(0), {}, lines);
const wrapped = (...args) => onStdio([process.env.EASEL_BIN, "wrap", "--no-open", ...args]);

/** A bare client on one connection that is kept open. */
function onHttp(url) {
  const agent = new Agent({ keepAlive: true });
  const post = async (message) => {
    const sent = request(url, { method: "POST", agent, headers: { authorization: `Bearer ${TOKEN}` } });
    sent.end(JSON.stringify({ jsonrpc: "2.0", ...message }));
    return (await once(sent, "response"))[0];
  };
  return {
    send: async (message) => (await post(message)).resume(),
    request: async (method, params) => (await json(await post({ id: 1, method, params }))).result,
    stop: () => agent.destroy(),
  };
}

/** How many TCP ports some processes listen on. */
function ports(pids) {
  const files = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`)),
  );
  const sockets = ["tcp", "tcp6"].flatMap((name) => readFileSync(`/proc/net/${name}`, "utf8").split("\n"));
  return sockets
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === "0A" && files.includes(`socket:[${fields[9]}]`)).length;
}

async function measure({ connect, isWrapped }) {
  const client = connect();
  const clientInfo = { name: "bench", version: "1" };
  await client.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  await client.send({ method: "notifications/initialized" });
  await client.request("tools/list", {});
  const isServer = (pid) => readlinkSync(`/proc/${pid}/exe`) === process.execPath;
  const own = isWrapped ? family(client.pid).filter((pid) => !isServer(pid)) : [];
  const [idle, unshared] = [memory(own, "Rss"), memory(own, "Anonymous")];

  const trips = [];
  for (let n = -CALLS.warmUp; n < CALLS.timed; n++) {
    const ms = await timed(async () => {
      const { content } = await client.request("tools/call", { name: "refund", arguments: { n } });
      assert.equal(content[0].text, `refund {"n":${n}}`);
    });
    if (n >= 0) trips.push(ms);
  }
  const figures = { p50: quantile(trips, 0.5), idle, unshared, ports: ports(own) };
  await client.stop();
  return figures;
}

export async function wrap() {
  const server = spawn(SERVER[0], [SERVER[1], "--http", TOKEN]);
  const url = String((await once(server.stdout, "data"))[0]).trim();
  const ways = [
    ["A command", () => onStdio(SERVER), () => wrapped("--", ...SERVER)],
    ["A URL", () => onHttp(url), () => wrapped("--header", `Authorization: Bearer ${TOKEN}`, url)],
  ];
  const rows = [];
  for (const [name, directly, through] of ways) {
    const subjects = [{ connect: directly }, { connect: through, isWrapped: true }];
    const [direct, { p50, idle, unshared, ports }] = await interleaved(subjects, 5, measure);
    const added = p50 - direct.p50;
    rows.push([
      name,
      direct.p50,
      p50,
      `${figure(added)}, ${verdict(added < 1)}`,
      `${figure(idle)}, ${verdict(idle < 25)}`,
      unshared,
      `${ports}, ${verdict(ports === 0)}`,
    ]);
  }
  server.kill();
  const times = ["Direct, p50 ms", "Wrapped, p50 ms", "Added (under 1)"];
  printTable(
    ["Server", ...times, "Idle, MiB resident (under 25)", "Of that, unshared", "Ports (none)"],
    rows,
  );
}
