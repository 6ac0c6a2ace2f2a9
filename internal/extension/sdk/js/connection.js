/** An error that the runtime answered with. `data.code` is Easel's own code, when there is one. */
export class ResponseError extends Error {
  /** @param {{code: number, message: string, data?: any}} error */
  constructor({ code, message, data }) {
    super(message);
    this.name = "ResponseError";
    this.code = code;
    this.data = data;
  }
}

const MAX_FRAME = 32 * 1024 * 1024;

/** JSON-RPC with the runtime, over this process's stdin and stdout. */
export class Connection {
  /** Receives the runtime's calls and notifications. @type {(method: string, params: any) => unknown} */
  handler = () => undefined;

  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #nextId = 0;
  /** @type {Buffer[]} */
  #chunks = [];
  #buffered = 0;
  #needed = 1;
  #paused = false;

  constructor() {
    process.stdin.on("data", (chunk) => {
      this.#chunks.push(chunk);
      this.#buffered += chunk.length;
      this.#read();
    });
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<any>}
   */
  sendRequest(method, params = {}) {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#write({ id, method, params });
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** @param {string} method */
  sendNotification(method) {
    this.#write({ method, params: {} });
  }

  /** @param {object} message */
  #write(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    const size = Buffer.byteLength(body);
    if (size > MAX_FRAME) {
      const message = `A message of ${size} bytes is over the limit of 32 MiB for one RPC frame. Pass large data in a file.`;
      throw new ResponseError({ code: -32603, message, data: { code: "limit_exceeded", message } });
    }
    process.stdout.write(`Content-Length: ${size}\r\n\r\n${body}`);
  }

  #read() {
    while (!this.#paused && this.#buffered >= this.#needed) {
      const data = this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks);
      this.#chunks = [data];
      const gap = data.indexOf("\r\n\r\n");
      if (gap < 0) return;
      const end = gap + 4 + Number(data.toString("latin1", "Content-Length: ".length, gap));
      if (data.length < end) {
        this.#needed = end;
        return;
      }
      this.#chunks = data.length > end ? [data.subarray(end)] : [];
      this.#buffered -= end;
      this.#needed = 1;
      const message = JSON.parse(data.toString("utf8", gap + 4, end));
      if (message.method) this.#serve(message);
      else this.#settle(message);
    }
  }

  /** @param {{id: number, result?: unknown, error?: {code: number, message: string}}} response */
  #settle({ id, result, error }) {
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) call?.reject(new ResponseError(error));
    else call?.resolve(result);
    // The code that awaited this answer runs before the next message does.
    this.#paused = true;
    setImmediate(() => {
      this.#paused = false;
      this.#read();
    });
  }

  /** @param {{id?: number, method: string, params: unknown}} request */
  async #serve({ id, method, params }) {
    try {
      const result = await this.handler(method, params);
      // A function or a symbol would leave the answer with no result at all.
      const encodable = typeof result !== "function" && typeof result !== "symbol";
      if (id !== undefined) this.#write({ id, result: encodable ? (result ?? null) : null });
    } catch (thrown) {
      if (id === undefined) return console.error(thrown);
      const { code, data } = thrown instanceof ResponseError ? thrown : { code: -32603, data: undefined };
      const message = messageOf(thrown);
      this.#write({ id, error: { code, message, data: data ?? { code: "canvas_handler_error", message } } });
    }
  }
}

/** @param {unknown} thrown */
export function messageOf(thrown) {
  return String(Object(thrown).message ?? thrown);
}
