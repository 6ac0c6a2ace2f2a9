import { batch, signal } from "@preact/signals";
import {
  CLOSE_UNAUTHORIZED,
  type Download,
  type Hello,
  MAX_UPLOAD_BYTES,
  type Query,
  type Reply,
  type Report,
  type Request,
  type ResultOf,
  type ServerEvent,
} from "../wire";
import { Tokens } from "./tokens";
import type { Status, Transport } from "./transport";

const NOT_RUNNING = "Easel is not running. Start your agent, and try again.";
const CUT_OFF = "The connection broke before Easel answered. This may or may not have happened.";

/** A restarted server waits 2.5 s for this tab before it opens another, so retries do not back off further. */
const RETRY_MS = { first: 100, longest: 1000 };

/** How long changes to the timeline are gathered, so that a burst of them is drawn once. */
const GATHER_MS = 16;

/** The socket to the server. It reconnects for as long as it has a token that was not refused. */
export class Socket implements Transport {
  /** "online" from a socket's first snapshot until it closes. */
  readonly status = signal<Status>("connecting");
  readonly #tokens = new Tokens();
  readonly #asked = new Map<string, { resolve(result: unknown): void; reject(error: Error): void }>();
  #receive?: (event: ServerEvent) => void;
  #socket?: WebSocket;
  #token?: string;
  #retry?: ReturnType<typeof setTimeout>;
  #delay = RETRY_MS.first;

  open(receive: (event: ServerEvent) => void): void {
    this.#receive = receive;
    addEventListener("hashchange", () => {
      this.#tokens.readLink();
      if (this.#tokens.best !== this.#token) this.#connect();
    });
    this.#connect();
  }

  ask<R extends Query>(query: R): Promise<ResultOf<R>>;
  ask(query: Query): Promise<unknown> {
    const id = crypto.randomUUID();
    return new Promise((resolve, reject) => {
      if (this.send({ ...query, id })) this.#asked.set(id, { resolve, reject });
      else reject(new Error(NOT_RUNNING));
    });
  }

  async download(rows: Download): Promise<Blob> {
    return (await this.#fetch("/rows", { method: "POST", body: JSON.stringify(rows) })).blob();
  }

  async upload(file: File, signal?: AbortSignal): Promise<string> {
    // The server refuses it too, but a browser that is still sending takes that for a broken connection.
    if (file.size > MAX_UPLOAD_BYTES)
      throw new Error(
        `${file.name} is larger than ${MAX_UPLOAD_BYTES >> 20} MiB, which is the limit for one file.`,
      );
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error(`${file.name} cannot be read. If it is a folder, attach the files in it.`);
      });
    const to = `/uploads?${new URLSearchParams({ name: file.name })}`;
    return (await this.#fetch(to, { method: "POST", body: file, signal })).text();
  }

  async uploaded(path: string): Promise<Blob> {
    return (await this.#fetch(`/uploads?${new URLSearchParams({ path })}`)).blob();
  }

  async #fetch(address: string, request?: RequestInit): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.#token}` };
    const response = await fetch(address, { ...request, headers }).catch(() => {
      throw new Error(NOT_RUNNING);
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  send(message: Report | ((Request | Query) & { id: string })): boolean {
    if (this.status.peek() !== "online" || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  #connect(): void {
    clearTimeout(this.#retry);
    this.#abandonQueries();
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    const token = this.#tokens.best;
    this.#token = token;
    if (!token) {
      this.status.value = "unauthorized";
      return;
    }
    if (this.status.peek() !== "offline") this.status.value = "connecting";

    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws${location.search}`);
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify({ token } satisfies Hello));
    const gathered: ServerEvent[] = [];
    const flush = () =>
      batch(() => {
        if (socket === this.#socket) for (const event of gathered.splice(0)) this.#handle(token, event);
      });
    socket.onmessage = ({ data }) => {
      const event: ServerEvent = JSON.parse(data);
      gathered.push(event);
      if (event.type !== "entry" && event.type !== "delta") flush();
      else if (gathered.length === 1) setTimeout(flush, GATHER_MS);
    };
    socket.onclose = ({ code }) => {
      flush();
      if (code === CLOSE_UNAUTHORIZED) {
        this.#tokens.refuse(token);
        this.#connect();
        return;
      }
      // Easel is only out of reach once a new connection has failed too.
      this.status.value = this.status.peek() === "online" ? "connecting" : "offline";
      this.#abandonQueries();
      this.#retry = setTimeout(() => this.#connect(), this.#delay);
      this.#delay = Math.min(this.#delay * 2, RETRY_MS.longest);
    };
  }

  #handle(token: string, event: ServerEvent): void {
    if (event.type === "snapshot") {
      this.#tokens.accept(token, event.owner);
      this.#delay = RETRY_MS.first;
      this.status.value = "online";
    }
    if (event.type === "replaced") this.#connect();
    else if (event.type === "reply" && this.#asked.has(event.id)) this.#answer(event);
    else this.#receive?.(event);
  }

  #answer({ id, result, error }: Reply): void {
    const asked = this.#asked.get(id);
    this.#asked.delete(id);
    if (error) asked?.reject(new Error(error.message, { cause: error.code }));
    else asked?.resolve(result);
  }

  #abandonQueries(): void {
    for (const { reject } of this.#asked.values()) reject(new Error(CUT_OFF));
    this.#asked.clear();
  }
}
