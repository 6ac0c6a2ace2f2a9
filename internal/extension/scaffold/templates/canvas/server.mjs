// The server of one panel. It serves the files in page/, streams the state from /events, and runs
// the commands that the page posts to /commands/NAME. Nothing here is particular to a checklist.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { json } from "node:stream/consumers";

/**
 * @typedef {object} App
 * @property {() => unknown} read Returns the state for the page to show.
 * @property {(listener: () => void) => () => void} watch Reports changes, until its result is called.
 * @property {Record<string, (input: any) => unknown>} commands
 */

/** @type {Record<string, string>} */
const types = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

/** @param {App} app */
export async function startServer(app) {
  // Any program or web site on this machine can reach the port. Only the panel knows the token.
  const token = randomUUID();

  const server = createServer(async (request, response) => {
    try {
      const { pathname, searchParams } = new URL(request.url ?? "/", "http://127.0.0.1");
      const command = pathname.match(/^\/commands\/(\w+)$/)?.[1];
      if (!command && pathname !== "/events") return await sendFile(pathname, response);
      if (searchParams.get("token") !== token)
        return reply(response, 403, { error: "Open the canvas again." });
      if (!command) return stream(app, response);
      if (request.method !== "POST" || !Object.hasOwn(app.commands, command)) {
        return reply(response, 404, { error: `There is no command "${command}" to post to.` });
      }
      reply(response, 200, { result: await app.commands[command](await json(request)) });
    } catch (error) {
      console.error(error);
      reply(response, 400, { error: error instanceof Error ? error.message : String(error) });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  return {
    url: `http://127.0.0.1:${port}/?token=${token}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections(); // or it would wait for the event streams for ever
      await closed;
    },
  };
}

/**
 * Sends the state now, and again after each change.
 * @param {App} app
 * @param {import("node:http").ServerResponse} response
 */
function stream(app, response) {
  const event = () => `data: ${JSON.stringify(app.read())}\n\n`;
  const first = event();
  response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-store" }).write(first);
  const stopWatching = app.watch(() => response.write(event()));
  response.on("close", stopWatching);
}

/**
 * @param {string} pathname Parsed by URL, so it has no ".." left in it.
 * @param {import("node:http").ServerResponse} response
 */
async function sendFile(pathname, response) {
  const path = pathname === "/" ? "/index.html" : pathname;
  const content = await readFile(new URL(`./page${path}`, import.meta.url)).catch(() => undefined);
  if (!content) return reply(response, 404, { error: `There is no file page${path}.` });
  response
    .writeHead(200, { "Content-Type": types[extname(path)] ?? "application/octet-stream" })
    .end(content);
}

/**
 * @param {import("node:http").ServerResponse} response
 * @param {number} status
 * @param {object} body
 */
function reply(response, status, body) {
  const text = JSON.stringify(body);
  response.writeHead(status, { "Content-Type": "application/json" }).end(text);
}
