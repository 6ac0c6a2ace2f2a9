// An ACP agent that a test plays, step by step:
//
//   const turn = await chat.ask("Hello");
//   turn.say("Hi ", "there");
//   await turn.call("render_ui", { surface_id: "a", target: "inline", component });
//   turn.end();

import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const OPTIONS = [
  { optionId: "yes", name: "Allow", kind: "allow_once" },
  { optionId: "always", name: "Always allow", kind: "allow_always" },
  { optionId: "no", name: "Reject", kind: "reject_once" },
];

const text = (value) => ({ type: "text", text: value });

/** One prompt, which stays open until `end` or `fail`. */
class Turn {
  /** Whether a stop ends the turn, as it does with a sound agent. */
  obeysStop = true;
  stopped = deferred();

  constructor(agent, params, settle) {
    this.agent = agent;
    this.sessionId = params.sessionId;
    this.settle = settle;
    /** The prompt's content blocks, and their texts together. */
    this.blocks = params.prompt;
    this.text = params.prompt.flatMap((block) => block.text ?? []).join("\n\n");
    this.history = agent.sessions.get(this.sessionId).history;
    for (const content of params.prompt) this.history.push({ sessionUpdate: "user_message_chunk", content });
  }

  /** Sends any `session/update`. */
  update(update) {
    this.history.push(update);
    this.agent.update(update, this.sessionId);
  }

  say(...chunks) {
    for (const chunk of chunks) this.update({ sessionUpdate: "agent_message_chunk", content: text(chunk) });
  }

  think(...chunks) {
    for (const chunk of chunks) this.update({ sessionUpdate: "agent_thought_chunk", content: text(chunk) });
  }

  /** Takes the steps as `{ "Read the code": "completed", "Fix it": "in_progress" }`. */
  plan(steps) {
    const entries = Object.entries(steps).map(([content, status]) => ({
      content,
      status,
      priority: "medium",
    }));
    this.update({ sessionUpdate: "plan", entries });
  }

  /** Announces a tool call of the agent's own, with ACP's fields: title, kind, rawInput, content, locations. */
  tool(fields) {
    const toolCallId = `call-${++this.agent.count}`;
    this.update({ sessionUpdate: "tool_call", toolCallId, status: "pending", ...fields });
    const update = (more) => this.update({ sessionUpdate: "tool_call_update", toolCallId, ...more });
    const finish = (status) => (output) =>
      update({ status, ...(output && { content: [{ type: "content", content: text(output) }] }) });
    return {
      update,
      done: finish("completed"),
      fail: finish("failed"),
      /** Resolves to "yes", "always", "no" or "cancelled". */
      ask: async (more, options = OPTIONS) => {
        const params = { sessionId: this.sessionId, toolCall: { toolCallId, ...more }, options };
        const { outcome } = await this.agent.request("session/request_permission", params);
        return outcome.optionId ?? outcome.outcome;
      },
    };
  }

  /** Asks for permission to call one of Easel's tools, and calls it. Resolves to the result's text, if allowed. */
  async call(name, args = {}) {
    const server = this.agent.opened.mcpServers[0].name;
    const full = `mcp__${server}__${name}`;
    const tool = this.tool({ name: full, title: full, kind: "other", rawInput: args });
    if (!["yes", "always"].includes(await tool.ask())) return tool.fail("The user refused.");
    const result = await (await this.agent.tools()).callTool({ name, arguments: args });
    const output = result.content.flatMap((block) => block.text ?? []).join("\n");
    (result.isError ? tool.fail : tool.done)(output);
    return output;
  }

  end(stopReason = "end_turn", more = {}) {
    this.settle.resolve({ stopReason, ...more });
  }

  fail(message, code = -32603) {
    this.settle.reject({ code, message });
  }
}

function deferred() {
  const d = {};
  d.promise = new Promise((resolve, reject) => Object.assign(d, { resolve, reject }));
  return d;
}

/** Its sessions outlive its processes, as a real agent's do. Change its fields before Easel starts. */
export class ScriptedAgent {
  capabilities = {
    loadSession: true,
    mcpCapabilities: { http: true },
    promptCapabilities: { image: true },
    sessionCapabilities: { list: {}, systemPrompt: {} },
  };
  modes = {
    currentModeId: "default",
    availableModes: [
      { id: "default", name: "Ask first", description: "Asks before it edits or runs anything" },
      { id: "plan", name: "Plan", description: "Reads, and changes nothing" },
    ],
  };
  configOptions = [
    {
      id: "model",
      name: "Model",
      category: "model",
      type: "select",
      currentValue: "small",
      options: [
        { value: "small", name: "Small" },
        { value: "large", name: "Large" },
      ],
    },
  ];
  commands = [
    { name: "review", description: "Review the changes", input: { hint: "what to look at" } },
    { name: "compact", description: "Shorten the conversation" },
  ];
  name = "scripted";
  loggedIn = true;
  /** Whether it connects to Easel's tools when a conversation opens. */
  usesTools = true;
  /** Whether it sends a conversation's history only after it has answered `session/load`, as some agents do. */
  replaysLate = false;
  /** Plays each turn, if set. Otherwise turns wait for `turn()`. */
  onTurn;

  /** Every request and notification from Easel, as `{ method, params }`. */
  received = [];
  sessions = new Map();
  /** The parameters of the latest `session/new` or `session/load`. */
  opened;
  /** The pid and the environment of the latest process. */
  process;
  count = 0;

  #server = createServer({ noDelay: true }, (socket) => this.#serve(socket));
  #socket;
  #turns = [];
  #takers = [];
  #current;
  #pending = new Map();
  #tools;
  #awake;

  /** Resolves to the command that launches it. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return [
      process.execPath,
      new URL("relay.js", import.meta.url).pathname,
      String(this.#server.address().port),
    ];
  }

  /** Resolves to the next turn that nobody has taken. */
  async turn() {
    return this.#turns.shift() ?? new Promise((take) => this.#takers.push(take));
  }

  /** The parameters of each call of a method. */
  calls(method) {
    return this.received.filter((message) => message.method === method).map((message) => message.params);
  }

  update(update, sessionId = this.sessionId) {
    this.notify("session/update", { sessionId, update });
  }

  notify(method, params) {
    this.#send({ method, params });
  }

  request(method, params) {
    const id = ++this.count;
    this.#send({ id, method, params });
    return new Promise((resolve) => this.#pending.set(id, resolve));
  }

  /** Resolves to an MCP client of the server that Easel handed over. */
  tools() {
    this.#tools ??= (async () => {
      const { url, headers } = this.opened.mcpServers[0];
      const requestInit = { headers: Object.fromEntries(headers.map((h) => [h.name, h.value])) };
      const client = new Client({ name: "scripted", version: "1" });
      await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
      return client;
    })();
    return this.#tools;
  }

  /** Leaves `initialize` unanswered until the returned function is called. */
  hang() {
    const awake = deferred();
    this.#awake = awake.promise;
    return awake.resolve;
  }

  /** Makes the process print a line on standard error and exit with status 3. */
  crash() {
    this.#socket.end();
  }

  async close() {
    await (await this.#tools?.catch(() => {}))?.close();
    this.#socket?.destroy();
    this.#server.close();
  }

  #send(message, socket = this.#socket) {
    if (socket.writable) socket.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #serve(socket) {
    this.#socket = socket;
    const lines = createInterface({ input: socket });
    for (const emitter of [socket, lines]) emitter.on("error", () => {});
    lines.on("line", async (line) => {
      const { id, method, params, result } = JSON.parse(line);
      if (!method) return this.#pending.get(id)?.(result);
      this.received.push({ method, params });
      const answer = await this.#handle(method, params).then(
        (result) => ({ result: result ?? {} }),
        ({ code = -32603, message }) => ({ error: { code, message } }),
      );
      if (id !== undefined) this.#send({ id, ...answer }, socket);
    });
  }

  async #handle(method, params) {
    switch (method) {
      case "_relay/started":
        this.process = params;
        return;
      case "initialize": {
        await this.#awake;
        const agentInfo = { name: this.name, title: "Scripted agent", version: "1" };
        return { protocolVersion: 1, agentInfo, agentCapabilities: this.capabilities, authMethods: [] };
      }
      case "session/new":
      case "session/load":
        return this.#open(params);
      case "session/list":
        return {
          sessions: [...this.sessions].map(([sessionId, { title }]) => ({
            sessionId,
            title,
            cwd: params.cwd,
          })),
        };
      case "session/set_mode":
        this.modes.currentModeId = params.modeId;
        return;
      case "session/set_config_option":
        this.configOptions.find((option) => option.id === params.configId).currentValue = params.value;
        return { configOptions: this.configOptions };
      case "session/prompt":
        return this.#prompt(params);
      case "session/cancel":
        this.#current?.stopped.resolve();
        if (this.#current?.obeysStop) this.#current.end("cancelled");
        return;
      default:
        throw { code: -32601, message: "Method not found" };
    }
  }

  #open(params) {
    if (!this.loggedIn) throw { code: -32000, message: "Authentication required" };
    if (params.sessionId && !this.sessions.has(params.sessionId))
      throw { code: -32002, message: "No such session" };
    const sessionId = params.sessionId ?? `session-${++this.count}`;
    if (!params.sessionId) this.sessions.set(sessionId, { history: [] });
    this.sessionId = sessionId;
    this.opened = params;
    this.#tools = undefined;
    // Easel may have gone on by then, as tests make it do.
    if (this.usesTools) this.tools().catch(() => {});
    const history = [...this.sessions.get(sessionId).history];
    const replay = () => {
      for (const update of history) this.update(update, sessionId);
    };
    if (this.replaysLate) setImmediate(replay);
    else replay();
    setImmediate(() =>
      this.update({ sessionUpdate: "available_commands_update", availableCommands: this.commands }),
    );
    return { sessionId, modes: this.modes, configOptions: this.configOptions };
  }

  #prompt(params) {
    const settle = deferred();
    const turn = new Turn(this, params, settle);
    this.#current = turn;
    this.sessions.get(params.sessionId).title ??= params.prompt.find((block) => block.text)?.text;
    if (this.onTurn) Promise.resolve(this.onTurn(turn)).then(() => turn.end(), settle.reject);
    else if (this.#takers.length) this.#takers.shift()(turn);
    else this.#turns.push(turn);
    return settle.promise;
  }
}
