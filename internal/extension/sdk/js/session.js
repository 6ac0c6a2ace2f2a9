import { Provider } from "./provider.js";
import { createRpc } from "./rpc.js";
import { createDialogs } from "./ui.js";

/**
 * @typedef {{type: string, data: any, id: string, timestamp: string, parentId: string | null, ephemeral?: boolean}} SessionEvent
 * @typedef {(event: SessionEvent) => unknown} Listener
 * @typedef {{prompt: string, displayPrompt?: string, mode?: "enqueue" | "immediate", attachments?: object[]}} SendOptions
 */

/**
 * Returns the error for a part of Copilot that Easel does not have.
 * @param {string} what
 */
export function unsupported(what) {
  return new Error(`${what} is not supported by Easel.`);
}

/** An extension's view of the session that it has joined. */
export class CopilotSession {
  /** The folder for files that belong to this session. @type {string | undefined} */
  workspacePath;
  /** @type {{ui?: Record<string, boolean>}} */
  capabilities = {};
  /** The open canvas instances, of every extension. @type {{instanceId: string}[]} */
  openCanvases = [];

  /** @type {Set<{type?: string, listener: Listener}>} */
  #listeners = new Set();
  #connected = true;

  /**
   * @param {string} sessionId
   * @param {import("./connection.js").Connection} connection
   */
  constructor(sessionId, connection) {
    this.sessionId = sessionId;
    this.connection = connection;
    this.rpc = createRpc((method, params) => this.#request(method, params));
    this.ui = createDialogs(this.rpc.ui.elicitation);
  }

  /**
   * @param {string} sessionId
   * @param {import("./connection.js").Connection} connection
   * @param {import("./provider.js").JoinOptions} options
   */
  static async join(sessionId, connection, options) {
    const session = new CopilotSession(sessionId, connection);
    const provider = new Provider(options, sessionId, (method, params) => session.#request(method, params));
    connection.handler = (method, params) => {
      if (method !== "session.event") return provider.call(method, params);
      session.#dispatch(params.event);
      return provider.react(params.event);
    };
    if (options.onEvent) session.on(options.onEvent);
    const joined = await session.#request("session.resume", provider.declare());
    Object.assign(process.env, joined.grantedEnvironmentVariables);
    session.workspacePath = joined.workspacePath;
    session.capabilities = joined.capabilities;
    session.openCanvases = joined.openCanvases;
    return session;
  }

  /**
   * Shows a line in the timeline. An ephemeral one is not stored.
   * @param {string} message
   * @param {{level?: "info" | "warning" | "error", ephemeral?: boolean}} [options]
   */
  async log(message, options) {
    await this.rpc.log({ ...options, message: String(message) });
  }

  /**
   * Queues a message for the agent, and returns its id.
   * @param {string | SendOptions} message
   * @returns {Promise<string>}
   */
  async send(message) {
    const sent = await this.#request(
      "session.send",
      typeof message === "string" ? { prompt: message } : message,
    );
    return sent.messageId;
  }

  /**
   * Sends a message, waits until the agent is idle, and returns its last reply if Easel saw one.
   * @param {string | SendOptions} message
   * @param {number} [timeout] In milliseconds.
   * @returns {Promise<SessionEvent | undefined>}
   */
  sendAndWait(message, timeout = 60_000) {
    return new Promise((resolve, reject) => {
      /** @type {SessionEvent | undefined} */
      let reply;
      /** @param {unknown} [error] */
      const finish = (error) => {
        clearTimeout(timer);
        stopListening();
        if (error) reject(error);
        else resolve(reply);
      };
      const timer = setTimeout(
        () => finish(new Error(`Timeout: the agent was not idle after ${timeout} ms.`)),
        timeout,
      );
      const stopListening = this.on((event) => {
        if (event.type === "assistant.message") reply = event;
        else if (event.type === "session.idle") finish();
        // A line that some extension logged is not a failure of the turn.
        else if (event.type === "session.error" && event.data.errorType !== "notification") {
          finish(new Error(event.data.message));
        }
      });
      this.send(message).catch(finish);
    });
  }

  /**
   * Listens to one type of event, or to all. Returns a function that stops listening.
   * @param {string | Listener} type
   * @param {Listener} [listener]
   */
  on(type, listener = () => {}) {
    // The runtime spares the events, and even the process, of an extension that does not listen.
    if (this.#listeners.size === 0) this.connection.sendNotification("easel.listening");
    const entry = typeof type === "function" ? { listener: type } : { type, listener };
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  /** Returns the conversation so far. @returns {Promise<SessionEvent[]>} */
  async getEvents() {
    return (await this.#request("session.getMessages")).events;
  }

  /** The older name of `getEvents`. */
  getMessages() {
    return this.getEvents();
  }

  /** Stops the agent's turn. */
  async abort() {
    await this.#request("session.abort");
  }

  async setModel() {
    throw unsupported("session.setModel");
  }

  /** Withdraws everything that the join declared. The extension may then join again. */
  async disconnect() {
    if (!this.#connected) return;
    this.#connected = false;
    this.#listeners.clear();
    await this.#request("session.detach");
  }

  /** The older name of `disconnect`. */
  destroy() {
    return this.disconnect();
  }

  [Symbol.asyncDispose]() {
    return this.disconnect();
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  #request(method, params) {
    return this.connection.sendRequest(method, { ...params, sessionId: this.sessionId });
  }

  /** @param {SessionEvent} event */
  #dispatch(event) {
    if (/^session\.canvas\.(opened|closed)$/.test(event.type)) {
      this.openCanvases = this.openCanvases.filter(({ instanceId }) => instanceId !== event.data.instanceId);
      if (event.type === "session.canvas.opened") this.openCanvases.push(event.data);
    }
    for (const { type, listener } of [...this.#listeners]) {
      // A listener that throws or rejects is logged, and stops neither the others nor the process.
      if (!type || type === event.type) (async () => listener(event))().catch(console.error);
    }
  }
}
