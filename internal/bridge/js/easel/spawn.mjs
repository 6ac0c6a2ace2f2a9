// Runs Easel from a plugin that has Node's modules.

import { execFile } from "node:child_process";
import { command } from "./command.mjs";

/** @type {(command: readonly string[], input: string, options: {cwd?: string, signal?: AbortSignal}) => Promise<string>} */
export const runCommand = ([program, ...args], input, given) =>
  new Promise((resolve, reject) => {
    const options = { ...given, maxBuffer: 64 << 20, windowsHide: true };
    const child = execFile(program, args, options, (error, out) => (error ? reject(error) : resolve(out)));
    child.stdin?.on("error", reject).end(input);
  });

/** @type {(input: string, cwd?: string) => Promise<string>} Runs `easel bridge`. */
export const run = (input, cwd) => runCommand(command, input, { cwd });
