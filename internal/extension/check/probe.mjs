// Runs in the extension's process ahead of its entry file, and notes what cannot be seen from outside.
// Each note is a line of JSON in the file beside this one, written at once so that a crash loses none.
// notes.go reads them.

import { ChildProcess } from "node:child_process";
import { appendFileSync } from "node:fs";
import { Server } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { format } from "node:util";
import { CopilotSession } from "@github/copilot-sdk";

/** How long a child gets to end by itself once its pipes are closed. */
const CHILD_GRACE_MS = 1500;
const MAX_NOTES_OF_A_KIND = 1000;

const file = new URL("notes.jsonl", import.meta.url);
const ownFolder = new URL(".", import.meta.url).href;
/** @type {Map<string, number>} */
const counts = new Map();

/**
 * @param {string} kind
 * @param {{id?: number, canvas?: string, text?: string, at?: string}} fields
 */
function note(kind, fields) {
  const count = (counts.get(kind) ?? 0) + 1;
  counts.set(kind, count);
  if (count > MAX_NOTES_OF_A_KIND) return;
  appendFileSync(file, `${JSON.stringify({ kind, pid: process.pid, ...fields })}\n`);
}

/** Returns the file and line of the innermost caller that is neither Node's nor Easel's. */
function caller() {
  const places = String(new Error().stack).matchAll(
    /(?:\(|at (?:async )?)((?:file:|\/|\w:\\).*:\d+):\d+\)?$/gm,
  );
  return [...places].map(([, place]) => place).find((place) => !place.startsWith(ownFolder));
}

/**
 * Has `observe` called ahead of each call of a method.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, ...args: any[]) => void} observe
 */
function before(owner, name, observe) {
  const original = owner[name];
  owner[name] = function (/** @type {unknown[]} */ ...args) {
    observe(this, ...args);
    return original.apply(this, args);
  };
}

// Easel sends these to the log, but they print on standard output everywhere else.
for (const name of ["log", "info", "debug", "dir", "table"]) {
  before(console, name, (_, ...args) =>
    note("console", {
      text: `console.${name} printed ${JSON.stringify(format(...args).slice(0, 80))}`,
      at: caller(),
    }),
  );
}

let servers = 0;
before(Server.prototype, "listen", (/** @type {Server} */ server) => {
  const [id, at] = [++servers, caller()];
  server.once("listening", () => {
    const address = server.address();
    if (address && typeof address === "object") note("listen", { id, text: address.address, at });
  });
  before(server, "close", () => note("unlisten", { id }));
});

/** @type {Set<ChildProcess>} */
const children = new Set();
let ending = false;
before(ChildProcess.prototype, "spawn", (/** @type {ChildProcess} */ child, { args }) => {
  const at = caller();
  child.once("spawn", () => {
    if (!child.killed && !ending) note("spawn", { id: child.pid, text: args.join(" ").slice(0, 80), at });
    children.add(child);
  });
  child.once("exit", () => {
    children.delete(child);
    // From then on it may be Easel that ended it, which is no credit to the extension.
    if (!ending) note("unspawn", { id: child.pid });
  });
});
before(ChildProcess.prototype, "kill", (child) => note("unspawn", { id: child.pid }));
before(process, "kill", (_, pid, signal) => signal === 0 || note("unspawn", { id: Math.abs(pid) }));

/** Cuts the children off as this process's end would, and waits for those that take the hint. */
async function abandonChildren() {
  const exits = [...children].map((child) => {
    child.stdin?.destroy();
    if (child.connected) child.disconnect();
    return new Promise((resolve) => child.once("exit", resolve));
  });
  await Promise.race([Promise.all(exits), delay(CHILD_GRACE_MS, undefined, { ref: false })]);
  ending = true;
}

/**
 * Has `observe` called when a property is read, until somebody assigns to it.
 * @param {any} object
 * @param {string} name
 * @param {() => void} observe
 */
function onRead(object, name, observe) {
  const value = object[name];
  Object.defineProperty(object, name, {
    configurable: true,
    get() {
      observe();
      return value;
    },
    set: (value) => Object.defineProperty(object, name, { value, writable: true, enumerable: true }),
  });
}

/**
 * Wraps one of a canvas's handlers, to see what it makes of its context.
 * @param {string} canvas
 * @param {string} name
 * @param {Function} handler
 */
function watched(canvas, name, handler) {
  /** @this {unknown} */
  return async function (/** @type {object} */ ctx) {
    /** @type {string | undefined} */
    let misread;
    let read = false;
    onRead(ctx, "id", () => {
      misread = caller();
    });
    onRead(ctx, "canvasId", () => {
      read = true;
    });
    try {
      const result = await handler.call(this, ctx);
      if (result instanceof Error) note("returned-error", { canvas, text: name });
      return result;
    } catch (error) {
      if (name === "onClose") note("close-threw", { canvas, text: String(error) });
      throw error;
    } finally {
      if (misread && !read) note("context-id", { canvas, text: name, at: misread });
    }
  };
}

/** The canvases that are wrapped, since an extension may join more than once. */
const seen = new WeakSet();

/** @param {any} canvas */
function watch(canvas) {
  if (!canvas?.declaration || seen.has(canvas)) return;
  seen.add(canvas);
  const { id, actions } = canvas.declaration;
  for (const name of ["open", "onClose"]) {
    if (typeof canvas[name] === "function") Reflect.set(canvas, name, watched(id, name, canvas[name]));
  }
  for (const { name } of actions ?? []) {
    const handler = canvas.actionHandlers?.get(name);
    if (typeof handler === "function") canvas.actionHandlers.set(name, watched(id, name, handler));
    else note("no-handler", { canvas: id, text: name });
  }
}

const join = CopilotSession.join;
CopilotSession.join = (sessionId, connection, options) => {
  for (const canvas of options.canvases ?? []) watch(canvas);
  if (options.systemMessage?.mode === "replace") note("replaces-prompt", {});
  /** @type {(input: unknown, invocation: {sessionId: string}) => Promise<void>} */
  const onSessionEnd = async (input, invocation) => {
    try {
      await options.hooks?.onSessionEnd?.(input, invocation);
    } finally {
      await abandonChildren();
    }
  };
  return join(sessionId, connection, { ...options, hooks: { ...options.hooks, onSessionEnd } });
};
