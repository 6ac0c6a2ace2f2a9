// Easel and Copilot CLI behind one interface. Both are driven by the same bare JSON-RPC client, so that no
// client library is part of a figure.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** Each framing wraps a message, and cuts the first whole one off a buffer. */
export const lines = {
  wrap: (json) => `${json}\n`,
  cut(buffer) {
    const end = buffer.indexOf("\n");
    return end >= 0 && [buffer.subarray(0, end), buffer.subarray(end + 1)];
  },
};
const headers = {
  wrap: (json) => `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`,
  cut(buffer) {
    const start = buffer.indexOf("\r\n\r\n") + 4;
    const end = start + Number(buffer.subarray(0, start).toString().match(/\d+/)?.[0]);
    return end <= buffer.length && [buffer.subarray(start, end), buffer.subarray(end)];
  },
};

export class Process {
  #pending = new Map();
  #id = 0;
  onNotification = () => {};

  constructor(command, args, home, env, framing) {
    this.framing = framing;
    this.child = spawn(command, args, {
      cwd: join(home, "project"),
      env: { PATH: process.env.PATH, HOME: home, COPILOT_HOME: join(home, ".copilot"), ...env },
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.pid = this.child.pid;
    this.closed = once(this.child, "close");
    let buffer = Buffer.alloc(0);
    this.child.stdout.on("data", (chunk) => {
      buffer = Buffer.concat([buffer, chunk]);
      for (let cut = framing.cut(buffer); cut; cut = framing.cut(buffer)) {
        buffer = cut[1];
        this.#receive(JSON.parse(cut[0]));
      }
    });
  }

  #receive({ id, method, params, result, error }) {
    if (method) return this.onNotification(params);
    this.#pending.get(id)[error ? 1 : 0](error ? new Error(error.message) : result);
    this.#pending.delete(id);
  }

  send(message) {
    this.child.stdin.write(this.framing.wrap(JSON.stringify({ jsonrpc: "2.0", ...message })));
  }

  request(method, params) {
    return new Promise((...settle) => {
      this.#pending.set(++this.#id, settle);
      this.send({ id: this.#id, method, params });
    });
  }

  async stop() {
    this.child.stdin.end();
    this.child.kill();
    await this.closed;
  }
}

export class Easel extends Process {
  constructor(home = makeHome(0)) {
    super(process.env.EASEL_BIN, ["mcp", "--no-open", "--session", randomUUID()], home, {}, lines);
  }

  /** Resolves once every extension's canvas can be opened. */
  async ready() {
    const clientInfo = { name: "bench", version: "1" };
    await this.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    this.send({ method: "notifications/initialized" });
    return this;
  }

  async call(name, args) {
    const { isError, content } = await this.request("tools/call", { name, arguments: args });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }

  /** Resolves once no extension is starting, which with an empty cache is later than `ready`. */
  async started() {
    const list = async () => (await this.call("extensions_manage", { operation: "list" })).extensions;
    while ((await list()).some(({ status }) => status === "starting")) await setTimeout(50);
  }

  canvases = async () => (await this.call("list_canvas_capabilities", {})).canvases;
  open = (args) => this.call("open_canvas", args);
  invoke = (args) => this.call("invoke_canvas_action", args);
  reload = () => this.call("extensions_reload", {});
}

export class Copilot extends Process {
  #sessionId = randomUUID();

  constructor(home) {
    const binary = join(
      process.env.EASEL_PEERS_DIR,
      `node_modules/@github/copilot-linux-${process.arch}/copilot`,
    );
    const baseUrl = "http://127.0.0.1:9/v1"; // no model is ever asked
    const env = { COPILOT_OFFLINE: "true", COPILOT_MODEL: "gpt-4.1", COPILOT_PROVIDER_BASE_URL: baseUrl };
    super(binary, ["--headless", "--stdio", "--no-auto-update", "--no-auto-login"], home, env, headers);
    this.settings = {
      model: "gpt-4.1",
      provider: { type: "openai", baseUrl },
      workingDirectory: join(home, "project"),
    };
  }

  async ready() {
    const loaded = new Promise((done) => {
      this.onNotification = (params) => params?.event?.type === "session.extensions_loaded" && done();
    });
    await this.request("connect", {});
    const wanted = { requestPermission: true, requestExtensions: true, requestCanvasRenderer: true };
    await this.#session("create", { ...this.settings, ...wanted });
    await loaded;
    return this;
  }

  #session(method, params) {
    return this.request(`session.${method}`, { sessionId: this.#sessionId, ...params });
  }

  canvases = async () => (await this.#session("canvas.list")).canvases;
  open = (args) => this.#session("canvas.open", args);
  invoke = (args) => this.#session("canvas.action.invoke", args);
  reload = () => this.#session("extensions.reload");
}

/** Makes a home with a project, and user extensions whose canvases are named c0, c1 and so on. */
export function makeHome(extensions) {
  const home = mkdtempSync(join(tmpdir(), "home-"));
  mkdirSync(join(home, "project"));
  const source = readFileSync(new URL("extension.mjs", import.meta.url), "utf8");
  for (let i = 0; i < extensions; i++) {
    const folder = join(home, ".copilot", "extensions", `e${i}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "extension.mjs"), source.replace('"c0"', `"c${i}"`));
  }
  return home;
}

/** Starts a host once and waits for its extensions, so that later starts find its caches filled. */
export async function warmHome(Host, extensions) {
  const home = makeHome(extensions);
  const host = await new Host(home).ready();
  await host.started?.();
  await host.stop();
  return home;
}
