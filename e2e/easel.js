// The fixture of every browser test: the built binary, driven over stdio by a real MCP client.

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";

export { expect };

export const binary = resolve(process.env.EASEL_BIN ?? "bin/easel");

const AGENT = [
  process.execPath,
  "-e",
  'child_process.spawnSync(process.argv[1], process.argv.slice(2), { stdio: "inherit" })',
];

/** One `easel mcp` in a project and a home of its own. It starts on first use. */
export class Easel {
  /** The program, after whatever runs it. */
  command = [binary];
  /** Flags for the next start. */
  args = [];
  /** What the MCP client calls itself, from the next start. */
  name = "e2e";
  /** What the MCP client offers, from the next start. */
  capabilities = {};
  stderr = "";
  /** Whether the next start is by an agent's process of its own, and not by the one that started the last. */
  newAgent = false;
  #started;

  /** Given another's root, it belongs to the same user. */
  constructor(
    page,
    root = realpathSync(mkdtempSync(join(tmpdir(), "easel-e2e-"))),
    project = "checkout-service",
  ) {
    this.page = page;
    this.root = root;
    this.project = join(root, project);
    mkdirSync(this.project);
    this.env = {
      PATH: process.env.PATH,
      HOME: join(this.root, "home"),
      EASEL_HOME: join(this.root, "state"),
      EASEL_NO_OPEN: "1",
      GORACE: "atexit_sleep_ms=0",
    };
  }

  /** Resolves to the connected MCP client. */
  start() {
    this.#started ??= (async () => {
      this.stderr = "";
      const [command, ...args] = [...(this.newAgent ? AGENT : []), ...this.command, "mcp", ...this.args];
      this.transport = new StdioClientTransport({
        command,
        args,
        cwd: this.project,
        env: this.env,
        stderr: "pipe",
      });
      this.transport.stderr.on("data", (chunk) => {
        this.stderr += chunk;
      });
      const client = new Client({ name: this.name, version: "1" }, { capabilities: this.capabilities });
      await client.connect(this.transport);
      return client;
    })();
    return this.#started;
  }

  /** Calls a tool, and returns its result as MCP gives it. */
  async raw(name, args = {}) {
    return (await this.start()).callTool({ name, arguments: args });
  }

  /** Calls a tool that must succeed, and returns its JSON. */
  async call(name, args) {
    const result = await this.raw(name, args);
    expect(result.isError, result.content[0].text).toBeFalsy();
    return JSON.parse(result.content[0].text);
  }

  /** Calls a tool that must fail, and returns its error. */
  async refused(name, args) {
    const result = await this.raw(name, args);
    expect(result.isError, result.content[0].text).toBe(true);
    return JSON.parse(result.content[0].text);
  }

  render(id, component, more = {}) {
    return this.call("render_ui", { surface_id: id, component, ...more });
  }

  /** Renders, and opens the result's link unless the page is open already. */
  async show(id, component, more) {
    const result = await this.render(id, component, more);
    if (this.page.url() === "about:blank") await this.page.goto(result.page);
    return result;
  }

  /** The text that wait_for_user returns. */
  async wait(seconds = 20) {
    return (await this.raw("wait_for_user", { timeout_seconds: seconds })).content[0].text;
  }

  /** The link that Easel printed, which may also approve. */
  async ownerLink() {
    const link = /http:\/\/127\.0\.0\.1:\d+\/#\S+/;
    await expect.poll(() => this.stderr).toMatch(link);
    return this.stderr.match(link)[0];
  }

  /** Ends the process as `kill -9` does. The next call starts another, which resumes the session. */
  async kill() {
    const client = await this.start();
    const closed = new Promise((done) => {
      client.onclose = done;
    });
    process.kill(this.transport.pid, "SIGKILL");
    await closed;
    this.#started = undefined;
  }

  async stop() {
    await (await this.#started)?.close();
    this.#started = undefined;
  }
}

export const test = base.extend({
  easel: async ({ page }, use) => {
    const easel = new Easel(page);
    await use(easel);
    await easel.stop();
    rmSync(easel.root, { recursive: true, force: true, maxRetries: 5 });
    expect(easel.stderr).not.toMatch(/DATA RACE|^panic:/m);
  },
  /** An Easel in another project of the same user. */
  other: async ({ easel, page }, use) => {
    const other = new Easel(page, easel.root, "billing");
    await use(other);
    await other.stop();
    expect(other.stderr).not.toMatch(/DATA RACE|^panic:/m);
  },
});

/** Fails on any axe-core violation in the page's own document. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false }));
  expect(violations.map((v) => `${v.id}: ${v.nodes.map((n) => n.html).join(" | ")}`)).toEqual([]);
}
