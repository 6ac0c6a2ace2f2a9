// The fixture whose Easels are the Windows build, under Wine.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test as base } from "../canvas.js";

const folder = process.env.EASEL_WINE_DIR;
const WINEPREFIX = join(folder, "prefix");
const WINE = { WINEPREFIX, WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=" };

/** A path of this machine, as Wine's programs see it. */
export const windows = (path) => `Z:${resolve(path).replaceAll("/", "\\")}`;

// Node gives a child sockets for its standard streams, where an agent on Windows gives it pipes.
const ON_PIPES = ["bash", "-c", 'exec "$@" < <(cat) > >(cat) 2> >(cat >&2)', "bash"];

function underWine(easel) {
  easel.command = [...ON_PIPES, "wine", windows("bin/easel.exe")];
  Object.assign(easel.env, WINE, {
    TMPDIR: process.env.TMPDIR,
    LANG: "C.UTF-8",
    EASEL_HOME: windows(join(easel.root, "state")),
    COPILOT_HOME: windows(join(easel.env.HOME, ".copilot")),
    WINEPATH: windows(join(folder, "node")),
  });
  return easel;
}

/** Runs a command of Easel's to its end, and returns what it printed. */
export function run(easel, ...args) {
  const [command, ...rest] = [...easel.command, ...args];
  return execFileSync(command, rest, { cwd: easel.project, env: easel.env, encoding: "utf8" });
}

/** Runs `body` while one Windows process is the parent of every Easel that starts, as an agent is. */
export async function withAgent(easel, body) {
  const script = "e2e/platforms/agent.js";
  // Node.js under Wine cannot open a Linux pipe as its standard error, which the agent's children inherit.
  const log = join(easel.root, "agent.log");
  const command = ["wine", "node", windows(script), "serve", windows("bin/easel.exe")];
  const agent = spawn("bash", ["-c", 'exec "$@" < <(cat) > >(cat) 2>"$0"', log, ...command], {
    cwd: easel.project,
    env: easel.env,
  });
  try {
    const [port] = await once(agent.stdout, "data");
    easel.command = [process.execPath, resolve(script), String(port).trim()];
    await body();
  } finally {
    agent.kill("SIGKILL");
    easel.stderr += readFileSync(log, "utf8");
  }
}

export const test = base.extend({
  wine: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const exec = (command, ...args) =>
        execFileSync(command, args, { env: { ...process.env, ...WINE }, stdio: "ignore" });
      const library = join(WINEPREFIX, "drive_c/windows/system32/bcryptprimitives.dll");
      if (!existsSync(library)) {
        exec("wine", "winecfg", "-v", "win10");
        exec("wineserver", "--wait");
        exec("x86_64-w64-mingw32-gcc", "-shared", "-o", library, "e2e/platforms/bcryptprimitives.c");
      }
      // Started by an Easel, Wine's own services would keep that one's streams open.
      exec("wineserver", "--persistent");
      exec("wine", "wineboot");
      await use();
      exec("wineserver", "--kill");
      exec("wineserver", "--wait");
    },
    { scope: "worker", auto: true, timeout: 300_000 },
  ],
  easel: ({ easel }, use) => use(underWine(easel)),
  other: ({ other }, use) => use(underWine(other)),
});
