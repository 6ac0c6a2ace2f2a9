// Fails if a check that the server passes directly does not pass through `easel wrap`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { front } from "./front.js";

const SUITE = join(process.env.EASEL_CONFORMANCE_DIR, "node_modules/.bin/conformance");
const SERVER = join(process.env.EASEL_CONFORMANCE_DIR, "server");
const WRAP = [process.env.EASEL_BIN, "wrap", "--no-open"];

/** The network is this run's own, so the port is free. */
async function onHttp(port, stateless) {
  const child = spawn(SERVER, [`-http=127.0.0.1:${port}`, `-stateless=${stateless}`], { stdio: "ignore" });
  const url = `http://127.0.0.1:${port}/mcp`;
  while (!(await fetch(url).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error("the example server did not start");
    await setTimeout(20);
  }
  return { url, close: () => child.kill() };
}

/** Resolves to each scenario's checks. */
async function examine(version, server) {
  const dir = mkdtempSync(join(tmpdir(), "results-"));
  const args = ["server", "--url", server.url, "--requirements", version, "--output-dir", dir];
  await once(spawn(SUITE, args, { stdio: "ignore" }), "close");
  server.close();
  return new Map(
    readdirSync(dir).map((name) => [
      name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
      JSON.parse(readFileSync(join(dir, name, "checks.json"), "utf8")),
    ]),
  );
}

const has = (checks, status) => checks.some((check) => check.status === status);
const passes = (checks = []) => has(checks, "SUCCESS") && !has(checks, "FAILURE");
const passed = (results) => [...results.keys()].filter((name) => passes(results.get(name)));
const only = (results, scenario, id) => results.get(scenario)?.filter((check) => check.id === id) ?? [];

/** Reports the checks that pass in all the direct results, and not in the wrapped one. */
function compare(way, wrapped, ...direct) {
  for (const [scenario, checks] of direct[0]) {
    for (const id of new Set(checks.map((check) => check.id))) {
      const through = only(wrapped, scenario, id);
      if (!direct.every((results) => passes(only(results, scenario, id))) || passes(through)) continue;
      console.log(`FAIL ${way}: ${scenario}, ${id}: ${through.map((check) => check.errorMessage).join()}`);
      process.exitCode = 1;
    }
  }
}

for (const version of process.argv.length > 2 ? process.argv.slice(2) : ["2025-11-25", "2026-07-28"]) {
  const stateless = version >= "2026-07-28";
  const stdio = await examine(version, await front([SERVER]));
  const command = await examine(version, await front([...WRAP, "--", SERVER]));
  const http = await examine(version, await onHttp(stateless ? 3001 : 3002, stateless));
  const behind = await onHttp(stateless ? 3003 : 3004, stateless);
  const url = await examine(version, await front([...WRAP, behind.url]));
  behind.close();

  console.log(`\n${version}, ${http.size} scenarios`);
  console.log(`  A command passes ${passed(stdio).length} directly, and ${passed(command).length} wrapped.`);
  console.log(`  A URL passes ${passed(http).length} directly, and ${passed(url).length} wrapped.`);
  for (const name of passed(http).filter((name) => !passes(url.get(name)))) {
    const lost =
      url.get(name)?.filter((check) => check.status !== "SUCCESS" && check.status !== "INFO") ?? [];
    console.log(
      `  Only on the server's own port: ${name} (${[...new Set(lost.map(({ id }) => id))].join(", ")})`,
    );
  }
  if (passed(stdio).length === 0 || passed(http).length === 0) throw new Error("the suite did not run");
  compare("command", command, stdio);
  // A check of HTTP itself cannot be put to any program on the standard streams, so it fails for the bare server there too.
  compare("URL", url, http, stdio);
}
