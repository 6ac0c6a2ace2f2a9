// How soon a diff from git shows beside difit, and what a call costs in tokens.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { Easel, makeHome } from "./hosts.js";
import { family, figure, interleaved, memory, printTable, timed, verdict } from "./measure.js";
import { launch, openTab } from "./tab.js";

const ROUNDS = 5;
const LINES_A_FILE = 80;
const FIRST = "theFirstChange";

const CALLS = [
  { type: "diff", git: "branch" },
  { type: "text", source: "docs/plans/retry-payments.md" },
  { type: "html", source: "mockups/checkout.html" },
  { type: "log", source: "/tmp/build.log" },
];

const peers = (...path) => join(process.env.EASEL_PEERS_DIR, "node_modules", ...path);
const requirePeer = (name) => createRequire(peers("peer.js"))(name);

/** Makes a home whose project's last commit has a diff of so many lines: in each file, ten hunks of eight. */
export function homeWithDiff(lines) {
  const home = makeHome(0);
  const cwd = join(home, "project");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@b.c", ...args], { cwd });
  const files = lines / LINES_A_FILE;
  git("init", "-q");
  for (const changed of [false, true]) {
    for (let file = 0; file < files; file++) {
      const text = Array.from({ length: 200 }, (_, line) => {
        const renamed = file === 0 && line === 10 ? FIRST : "retry";
        const name = changed && line % 20 === 10 ? renamed : "fetch";
        return `export const value${line} = await ${name}("/orders/${file}", { tries: ${line} });\n`;
      });
      const number = String(file).padStart(4, "0");
      const path = join(cwd, "src", `part${number.slice(0, 3)}`, `file${number}.ts`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text.join(""));
    }
    git("add", "-A");
    git("commit", "-qm", "Change");
  }
  return home;
}

async function startEasel(home) {
  const easel = await new Easel(home).ready();
  const { page: link } = await easel.call("render_ui", {
    surface_id: "s",
    component: { type: "diff", git: "HEAD" },
  });
  return { link, pid: easel.pid, stop: () => easel.stop() };
}

async function startDifit(home) {
  const script = peers("difit", requirePeer(peers("difit", "package.json")).bin.difit);
  // With no terminal it would read a patch, and not run git.
  const terminal = "--import=data:text/javascript,process.stdin.isTTY=true";
  const child = spawn(process.execPath, [terminal, script, "HEAD", "--no-open", "--host", "127.0.0.1"], {
    cwd: join(home, "project"),
    env: { PATH: process.env.PATH, HOME: home },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const stop = () => child.kill("SIGKILL") && closed;
  for await (const line of createInterface(child.stdout)) {
    const link = line.match(/http:\/\/[\w.]+:\d+/)?.[0];
    if (link) return { link, pid: child.pid, stop };
  }
  throw new Error("difit ended without an address");
}

const shows = (page, text) =>
  page.waitForFunction((text) => document.body.textContent.includes(text), text, { timeout: 120_000 });

async function firstLine(browser) {
  const home = homeWithDiff(10_000);
  const [ours, theirs] = await interleaved([startEasel, startDifit], ROUNDS, async (start) => {
    const { page } = await openTab(browser);
    let server;
    const ms = await timed(async () => {
      server = await start(home);
      await page.goto(server.link, { waitUntil: "commit" });
      await page.waitForSelector("body", { state: "attached" });
      await shows(page, FIRST);
    });
    const MiB = memory(family(server.pid), "Rss");
    await Promise.all([server.stop(), page.close()]);
    return { ms, MiB };
  });
  const row = (name, key) => {
    const ratio = theirs[key] / ours[key];
    return [name, ours[key], theirs[key], `${figure(ratio)}×`, `3×, ${verdict(ratio >= 3)}`];
  };
  const { version } = requirePeer(peers("difit", "package.json"));
  printTable(
    ["A 10,000-line diff from git", "Easel", `difit ${version}`, "difit ÷ Easel", "Target"],
    [row("Spawn to the first line, ms", "ms"), row("Server MiB", "MiB")],
  );
}

export const tokensIn = (text) => requirePeer("gpt-tokenizer/encoding/o200k_base").encode(text).length;

function tokens() {
  printTable(
    ["Arguments of render_ui", "Tokens (o200k)", "Target"],
    CALLS.map((component) => {
      const call = JSON.stringify({ surface_id: "review", component });
      const count = tokensIn(call);
      return [`\`${call}\``, count, `50, ${verdict(count < 50)}`];
    }),
  );
}

export async function diff() {
  tokens();
  const browser = await launch();
  await firstLine(browser);
  await browser.close();
}
