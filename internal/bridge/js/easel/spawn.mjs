// Runs `easel bridge` from a plugin that has Node's modules.

import { execFile } from "node:child_process";
import { command } from "./command.mjs";

/** @type {(input: string, cwd?: string) => Promise<string>} */
export const run = (input, cwd) =>
  new Promise((resolve, reject) => {
    const [program, ...args] = command;
    const options = { cwd, maxBuffer: 64 << 20, windowsHide: true };
    const child = execFile(program, args, options, (error, out) => (error ? reject(error) : resolve(out)));
    child.stdin?.on("error", reject).end(input);
  });
