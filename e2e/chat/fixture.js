// The fixture of the chat's browser tests: `easel chat` with a scripted agent, in a project and a home of its own.
// Its PATH holds only Node, so it finds no agent that this machine has.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { binary } from "../easel.js";
import { ScriptedAgent } from "./agent.js";

export { expect };

export class Chat {
  agent = new ScriptedAgent();
  stderr = "";

  constructor(page) {
    this.page = page;
    this.root = realpathSync(mkdtempSync(join(tmpdir(), "easel-e2e-")));
    this.project = join(this.root, "checkout-service");
    this.bin = join(this.root, "bin");
    for (const dir of [this.project, this.bin]) mkdirSync(dir);
    symlinkSync(process.execPath, join(this.bin, "node"));
    this.env = {
      PATH: this.bin,
      HOME: join(this.root, "home"),
      EASEL_HOME: join(this.root, "state"),
      EASEL_NO_OPEN: "1",
      GORACE: "atexit_sleep_ms=0",
    };
  }

  /** Starts Easel, by default with the scripted agent after `--`, and opens the owner's link. */
  async start(args) {
    await this.launch(args);
    // After a restart the link is the same, and the page would go on, offline until its next try.
    await this.page.goto("about:blank");
    await this.page.goto(this.link);
  }

  /** Starts Easel, and leaves the page as it is. */
  async launch(args = ["chat", "--", ...this.command]) {
    this.stderr = "";
    this.process = spawn(binary, args, {
      cwd: this.project,
      env: this.env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.exited = once(this.process, "exit");
    this.process.stderr.on("data", (chunk) => {
      this.stderr += chunk;
    });
    const link = /http:\/\/127\.0\.0\.1:\d+\/#\S+(?=\s)/;
    await expect.poll(() => this.stderr, { intervals: [20], timeout: 20_000 }).toMatch(link);
    this.link = this.stderr.match(link)[0];
  }

  /** Puts the scripted agent on the PATH under a name, such as "gemini" or "claude-agent-acp". */
  install(name) {
    const script = `#!/bin/sh\nexec ${this.command.map((word) => `'${word}'`).join(" ")}\n`;
    writeFileSync(join(this.bin, name), script, { mode: 0o755 });
  }

  /** Writes a user's extension, which needs no trust, and returns its folder. */
  extension(name, source) {
    const dir = join(this.env.HOME, ".copilot", "extensions", name);
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, "extension.mjs"), source);
    return dir;
  }

  /** Types a message and sends it. */
  async type(text) {
    const box = this.page
      .getByRole("textbox", { name: "Message" })
      .or(this.page.getByRole("combobox", { name: "Message" }));
    await box.fill(text);
    await box.press("Enter");
  }

  /** Sends a message, starting Easel if need be, and resolves to the agent's turn. */
  async ask(text) {
    if (!this.process) await this.start();
    await this.type(text);
    return this.agent.turn();
  }

  /** Ends Easel. With "SIGKILL" it has no time to clean up. */
  async stop(signal = "SIGTERM") {
    this.process?.kill(signal);
    await this.exited;
    this.process = undefined;
    expect(this.stderr).not.toMatch(/DATA RACE|^panic:/m);
  }
}

export const test = base.extend({
  chat: async ({ page }, use) => {
    const chat = new Chat(page);
    chat.command = await chat.agent.listen();
    await use(chat);
    await chat.stop().finally(() => chat.agent.close());
    rmSync(chat.root, { recursive: true, force: true, maxRetries: 5 });
  },
});
