// A canvas whose actions misbehave on request, and report what the extension sees.
import { spawn } from "node:child_process";
import { existsSync, writeSync } from "node:fs";
import { createServer } from "node:http";
import { CanvasError, createCanvas, joinSession } from "@github/copilot-sdk/extension";

const server = createServer((_, response) => response.end("probe"));
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

let afterJoin = false;
const opened = [];
const closed = [];
const events = [];

const methodsOf = (owner, path) =>
  Object.entries(owner).flatMap(([name, value]) =>
    typeof value === "function" ? `${path}.${name}` : methodsOf(value, `${path}.${name}`),
  );

const handlers = {
  echo: ({ input }) => input,
  context: (ctx) => ctx,
  state: () => ({ afterJoin, opened, closed, workspacePath: session.workspacePath }),
  env: ({ input }) => process.env[input] ?? null,
  refuse() {
    throw new CanvasError("out_of_paint", "The pot is empty.");
  },
  throw() {
    throw new Error("boom");
  },
  // Lists the path to every method of session.rpc.
  methods: () => methodsOf(session.rpc, "rpc").sort(),
  // Leaves a refusal with no catch, and answers once Node has noticed.
  async uncaught() {
    session.rpc.skills.reload();
    await session.rpc.canvas.list();
    await new Promise(setImmediate);
  },
  reject: () => new Promise(() => Promise.reject(new Error("nobody catches this"))),
  unwired: undefined,
  hang: () => new Promise(() => {}),
  spin() {
    writeSync(2, "spinning\n");
    for (;;);
  },
  block: ({ input }) => {
    console.error("blocking");
    while (!existsSync(input)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  },
  crash: () => process.exit(7),
  junk() {
    console.log("from console.log");
    process.stdout.write("raw junk without a newline");
    return "clean";
  },
  oversize() {
    process.stdout.write("Content-Length: 999999999\r\n\r\n");
    process.stdout.write('{"jsonrpc"');
    return new Promise(() => {});
  },
  child: () =>
    new Promise((resolve) => {
      const script = `process.on("SIGTERM", () => {});
        require("net").createServer().listen(0, "127.0.0.1", function () { console.log(this.address().port); });`;
      spawn(process.execPath, ["-e", script]).stdout.once("data", (port) =>
        resolve(`127.0.0.1:${Number(port)}`),
      );
    }),
  stubborn: () => void process.on("SIGTERM", () => {}),
  async flood({ input }) {
    const results = await Promise.allSettled(
      Array.from({ length: 1000 }, (_, i) => session[input](`line ${i}`)),
    );
    return results.filter(({ status }) => status === "rejected").length;
  },
  listen: () => void session.on((event) => events.push(event)),
  events: () => events,
  // Calls a member of the session, such as "rpc.canvas.list".
  async call({ input: [path, ...args] }) {
    const names = path.split(".");
    const method = names.pop();
    try {
      return { value: await names.reduce((owner, name) => owner[name], session)[method](...args) };
    } catch (error) {
      return { error: error.message };
    }
  },
};

const session = await joinSession({
  canvases: [
    createCanvas({
      id: "probe",
      displayName: "Probe",
      description: "Reports what an extension sees.",
      inputSchema: { type: "object", properties: { title: { type: "string" } } },
      actions: Object.entries(handlers).map(([name, handler]) => ({ name, handler })),
      open({ instanceId, input }) {
        opened.push({ instanceId, afterJoin });
        return { url: `http://127.0.0.1:${server.address().port}/`, title: input.title };
      },
      onClose: ({ instanceId }) => closed.push(instanceId),
    }),
  ],
});
await import("node:zlib");
afterJoin = true;
