// An agent's interactive UI, in a tmux of the sandbox's own, which keeps the screen as a user would see it.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "../easel.js";

export class Terminal {
  #sandbox;
  #socket;
  #server;

  constructor(sandbox) {
    this.#sandbox = sandbox;
    this.#socket = join(sandbox.root, "tmux");
  }

  #tmux(...args) {
    const { env, project: cwd } = this.#sandbox;
    return execFileSync("tmux", ["-S", this.#socket, ...args], { env, cwd, encoding: "utf8" });
  }

  async start(command) {
    if (!existsSync(join(this.#sandbox.bin, "tmux"))) throw new Error("These tests need tmux. Install it.");
    this.#server = this.#sandbox.start(["tmux", "-D", "-f", "/dev/null", "-S", this.#socket]);
    await expect.poll(() => existsSync(this.#socket)).toBe(true);
    this.#tmux("set-option", "-g", "remain-on-exit", "on");
    this.#tmux("new-session", "-d", "-x", "160", "-y", "60", "env", ...command);
  }

  /** Hangs up, as closing a terminal's window does, and waits for the agent to save its state and end. */
  async close() {
    if (!this.#server) return;
    const pid = this.#tmux("display-message", "-p", "#{pane_pid}").trim();
    this.#tmux("kill-server");
    await this.#server.closed;
    this.#server = undefined;
    await expect.poll(() => existsSync(`/proc/${pid}`)).toBe(false);
  }

  get screen() {
    return this.#server ? this.#tmux("capture-pane", "-p", "-J") : "";
  }

  /** Waits for a text or a pattern to be on the screen. Agents start slowly. */
  shows(text) {
    return expect.poll(() => this.screen, { timeout: 60_000, intervals: [250] }).toMatch(text);
  }

  /** Presses keys, by tmux's names for them. */
  press(...keys) {
    this.#tmux("send-keys", ...keys);
  }

  /** Types a line, and presses Enter until `taken` resolves: an Enter that comes too soon counts as pasted. */
  async enter(line, taken) {
    this.#tmux("send-keys", "-l", line);
    await this.shows(line);
    let result;
    taken.then((value) => {
      result = { value };
    });
    const pressed = () => result ?? this.press("Enter");
    await expect
      .poll(pressed, { message: `the model hears "${line}"`, timeout: 60_000, intervals: [1000] })
      .toBeTruthy();
    return result.value;
  }
}
