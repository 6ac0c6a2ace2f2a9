#!/usr/bin/env node
// Runs the binary from this platform's package, with this process's arguments, streams, signals and exit status.
// Easel looks past a process of this file's name to find the agent that started it.

import { spawn } from "node:child_process";
import { readFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";

const require = createRequire(import.meta.url);

/** @type {{name: string, version: string, homepage: string, optionalDependencies: Record<string, string>}} */
const manifest = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
const platform = `${process.platform}-${process.arch}`;
const windows = process.platform === "win32";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  writeSync(2, `easel: ${message}\n`);
  process.exit(1);
}

function findBinary() {
  const name = `${manifest.name}-${platform}`;
  try {
    return require.resolve(`${name}/bin/${windows ? "easel.exe" : "easel"}`);
  } catch {
    if (!(name in manifest.optionalDependencies)) {
      fail(`there is no package for ${platform}. To build Easel with Go, see ${manifest.homepage}`);
    }
    fail(
      `the package ${name}, which holds the program for this platform, is not installed.\n` +
        "It is an optional dependency, so --omit=optional, or a node_modules from another platform, leaves it out.\n" +
        `Install Easel again with --include=optional, or install ${name}@${manifest.version} beside it.`,
    );
  }
}

const binary = findBinary();

// Listening comes first, so that no signal can end this process and leave the binary behind. On Windows the console
// tells the binary itself, and kill() would end it before it had cleaned up.
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP", windows ? "SIGBREAK" : "SIGQUIT"];
for (const signal of signals) process.on(signal, () => windows || child.kill(signal));

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  // The exit code is for a signal that Node ignores.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
