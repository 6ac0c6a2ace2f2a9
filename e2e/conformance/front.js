// The suite speaks only HTTP, and `easel wrap` only the standard streams. This joins them, and does no more.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** With no session, some errors have a status of their own. */
const STATUS = { "-32601": 404, "-32602": 400, "-32020": 400, "-32021": 400, "-32022": 400 };

/** A server's process. What belongs to no request or subscription goes to the newest stream that is open. */
class Session {
  #streams = [];

  constructor([program, ...args], stateless) {
    this.child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
    this.child.stdin.on("error", () => {}); // the suite then sees no answer
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const { id, method, params, error } = JSON.parse(line);
      const owner = method ? params?._meta?.["io.modelcontextprotocol/subscriptionId"] : id;
      const { res } = this.#streams.findLast((stream) => owner === undefined || stream.id === owner) ?? {};
      if (!res) return;
      if (!method) this.#forget(res);
      if (!method && stateless && !res.headersSent)
        return res.writeHead(STATUS[error?.code] ?? 200, { "content-type": "application/json" }).end(line);
      if (!res.headersSent) res.writeHead(200, { "content-type": "text/event-stream" });
      res[method ? "write" : "end"](`data: ${line}\n\n`);
    });
  }

  #forget(res) {
    this.#streams = this.#streams.filter((stream) => stream.res !== res);
  }

  /** Takes the stream for a request's answer, or with no id the standalone one. */
  attach(res, id) {
    this.#streams[id === undefined ? "unshift" : "push"]({ res, id });
    res.on("close", () => this.#forget(res));
  }

  send = (message) => this.child.stdin.write(`${JSON.stringify(message)}\n`);
  end = () => this.child.kill();
}

/** Serves a command on HTTP, with a process for each session, and one for all requests that have none. */
export async function front(command) {
  const sessions = new Map();
  const shared = new Session(command, true);
  const server = createServer(async (req, res) => {
    const body = await text(req);
    const id = req.headers["mcp-session-id"];
    let session = sessions.get(id);
    if (id && !session) return res.writeHead(404).end();
    if (req.method !== "POST" && !session) return res.writeHead(405).end();
    if (req.method === "DELETE") {
      session.end();
      sessions.delete(id);
      return res.end();
    }
    if (req.method === "GET") {
      res.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
      return session.attach(res);
    }
    const message = JSON.parse(body);
    const isRequest = message.method && message.id !== undefined;
    if (!session && message.method === "initialize" && !message.params?._meta) {
      session = new Session(command, false);
      res.setHeader("mcp-session-id", randomUUID());
      sessions.set(res.getHeader("mcp-session-id"), session);
    } else if (!session) {
      session = shared;
      const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: message.id } };
      res.on("close", () => res.writableEnded || shared.send(cancel));
    }
    session.send(message);
    return isRequest ? session.attach(res, message.id) : res.writeHead(202).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    close() {
      for (const session of [shared, ...sessions.values()]) session.end();
      server.close();
      server.closeAllConnections();
    },
  };
}
