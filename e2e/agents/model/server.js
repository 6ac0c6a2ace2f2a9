// A model on loopback that follows a script, whichever API the agent speaks.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { gemini } from "./gemini.js";
import { responses } from "./responses.js";

/**
 * @typedef {{role: "system" | "user" | "assistant" | "tool", text: string}} Message
 *   One block of text. The developer role counts as system, and a tool call is the assistant's.
 * @typedef {{name: string, description: string, schema: object, namespace?: string}} Tool
 * @typedef {{say: string} | {call: string, args: object}} Reply
 *   `call` is the tool's own name, without the prefix that each agent adds.
 * @typedef {{id: string, text?: string, tool?: Tool, args?: object}} Output
 * @typedef {object} Api
 * @property {RegExp} path
 * @property {(body: object) => {messages: Message[], tools: Tool[]}} read
 * @property {(output: Output, body: object) => object} whole The response, when it is not streamed.
 * @property {(output: Output, body: object) => (object | string)[]} events The response as server-sent events.
 */

/** @type {Api[]} */
const apis = [anthropic, responses, chat, gemini];

/** What an agent sent to the model. */
export class Request {
  /** @param {{messages: Message[], tools: Tool[]}} parts */
  constructor({ messages, tools }) {
    this.messages = messages;
    this.tools = tools;
  }

  /** The texts of one role's messages. */
  texts(role) {
    return this.messages.filter((m) => m.role === role).map((m) => m.text);
  }

  /** The user messages and tool results that the model has not answered yet. */
  get news() {
    const answered = this.messages.findLastIndex((m) => m.role === "assistant");
    return this.messages.slice(answered + 1).filter((m) => m.role !== "system");
  }

  /** All that the model can read. Agents differ in where they put a server's instructions. */
  get everything() {
    return [...this.messages.map((m) => m.text), ...this.tools.map((t) => t.description)].join("\n");
  }

  /** The offered tool with this name, under any prefix. */
  tool(name) {
    const own = this.tools.find((t) => t.name === name);
    return own ?? this.tools.find((t) => new RegExp(`[_-]${name}$`).test(t.name));
  }
}

export class Model {
  /** @type {Request[]} Every request so far, the agent's side requests too. */
  requests = [];
  #rules = [];
  #server = createServer((req, res) => {
    this.#serve(req, res).catch((error) => res.writeHead(400).end(`scripted model: ${error.stack}`));
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /**
   * Gives `reply` whenever a new user message or tool result contains `cue`. The last rule added wins.
   * Agents also ask for titles and the like, quoting the conversation: a request that offers no tools,
   * or not the one to call, gets "OK.", as does one that no rule fits.
   *
   * @param {string} cue
   * @param {Reply | ((request: Request) => Reply | Promise<Reply>)} reply
   * @param {{toolless?: boolean}} [options] With `toolless`, it also answers a request that offers no tools.
   * @returns {Promise<Request>} The first request that the rule answers.
   */
  on(cue, reply, { toolless } = {}) {
    return new Promise((heard) => this.#rules.unshift({ cue, reply, toolless, heard }));
  }

  async #answer(request) {
    for (const { cue, reply, toolless, heard } of this.#rules) {
      if ((request.tools.length === 0 && !toolless) || !request.news.some((m) => m.text.includes(cue)))
        continue;
      const { say, call, args } = typeof reply === "function" ? await reply(request) : reply;
      const tool = call && request.tool(call);
      if (call && !tool) continue;
      heard(request);
      return { text: say, tool, args };
    }
    return { text: "OK." };
  }

  async #serve(req, res) {
    const { pathname, searchParams } = new URL(req.url, this.url);
    const api = req.method === "POST" && apis.find(({ path }) => path.test(pathname));
    if (!api) return res.writeHead(404).end();

    const body = await json(req);
    const request = new Request(api.read(body));
    const id = `scripted_${this.requests.push(request)}`;
    const output = { id, ...(await this.#answer(request)) };
    if (!body.stream && searchParams.get("alt") !== "sse") {
      res.writeHead(200, { "content-type": "application/json" });
      return res.end(JSON.stringify(api.whole(output, body)));
    }
    res.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(output, body)) {
      if (event.type) res.write(`event: ${event.type}\n`);
      res.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    res.end();
  }
}
