import { batch, signal } from "@preact/signals";
import { ownBuild } from "../chunks";
import {
  CLOSE_UNREADABLE,
  type Download,
  MAX_UPLOAD_BYTES,
  type Query,
  type Reply,
  type Report,
  type Request,
  type ResultOf,
  type ServerEvent,
} from "../wire";
import { fetchWith, greet, NOT_RUNNING, RETRY_MS } from "./greeting";
import { addressInPath, Tokens } from "./tokens";
import type { Status, Transport } from "./transport";

const CUT_OFF = "The connection broke before Easel answered. This may or may not have happened.";

/** How long changes to the timeline are gathered, so that a burst of them is drawn once. */
const GATHER_MS = 16;

/** The socket to the server. It reconnects for as long as it has a token. */
export class Socket implements Transport {
  /** "online" from a socket's first snapshot until it closes. */
  readonly status = signal<Status>("connecting");
  /** Why the session cannot be read, if it is "unauthorized" for that. */
  readonly problem = signal<string>();
  readonly tokens = new Tokens();
  readonly #asked = new Map<string, { resolve(result: unknown): void; reject(error: Error): void }>();
  visited = false;
  #receive?: (event: ServerEvent) => void;
  #socket?: WebSocket;
  #token?: string;
  /** An ended session answers queries, and requests wait until it runs again. */
  #ended = false;
  #retry?: ReturnType<typeof setTimeout>;
  #delay = RETRY_MS.first;

  open(receive: (event: ServerEvent) => void): void {
    this.#receive = receive;
    addEventListener("popstate", () => {
      const before = this.tokens.address;
      const isLink = this.tokens.readLink();
      const address = isLink ? this.tokens.address : (addressInPath() ?? before);
      if (!isLink && address === before) return;
      this.visited = address !== before;
      this.#goTo(address);
    });
    this.#connect();
  }

  /** Shows the session with an address or id in this tab. With `succeeds`, it takes the place of the present one. */
  visit(address: string, succeeds = false): void {
    this.visited = !succeeds && address !== this.tokens.address;
    history.pushState(null, "", `/s/${address}/`);
    this.#goTo(address);
  }

  #goTo(address: string): void {
    this.tokens.address = address;
    this.#connect();
  }

  /** The address of one of the session's routes. */
  route(name: string): string {
    return this.tokens.path + name;
  }

  link(query: Record<string, string>): string {
    return `${this.tokens.path}?${new URLSearchParams(query)}#token=${this.#token}`;
  }

  ask<R extends Query>(query: R): Promise<ResultOf<R>>;
  ask(query: Query): Promise<unknown> {
    const id = crypto.randomUUID();
    return new Promise((resolve, reject) => {
      if (this.#write({ ...query, id })) this.#asked.set(id, { resolve, reject });
      else reject(new Error(NOT_RUNNING));
    });
  }

  async download(rows: Download): Promise<Blob> {
    return (await this.#fetch("rows", { method: "POST", body: JSON.stringify(rows) })).blob();
  }

  async upload(file: File, signal?: AbortSignal): Promise<string> {
    // The server refuses it too, but a browser that is still sending takes that for a broken connection.
    if (file.size > MAX_UPLOAD_BYTES)
      throw new Error(`It is larger than ${MAX_UPLOAD_BYTES >> 20} MiB, which is the limit for one file.`);
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Error("It cannot be read. If it is a folder, attach the files in it.");
      });
    const to = `uploads?${new URLSearchParams({ name: file.name })}`;
    return (await this.#fetch(to, { method: "POST", body: file, signal })).text();
  }

  async uploaded(path: string): Promise<Blob> {
    return (await this.#fetch(`uploads?${new URLSearchParams({ path })}`)).blob();
  }

  async #fetch(route: string, request?: RequestInit): Promise<Response> {
    if (this.status.peek() !== "online") throw new Error(NOT_RUNNING);
    return fetchWith(this.#token as string, this.route(route), request);
  }

  send(message: Report | (Request & { id: string })): boolean {
    return !this.#ended && this.#write(message);
  }

  #write(message: Report | ((Request | Query) & { id: string })): boolean {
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
    if (!this.tokens.any) {
      this.status.value = "unauthorized";
      return;
    }
    if (this.status.peek() === "online") this.status.value = "connecting";

    const gathered: ServerEvent[] = [];
    let [entry, build, refused] = ["", "", false];
    const flush = () =>
      batch(() => {
        for (const event of socket === this.#socket ? gathered.splice(0) : []) {
          if (event.type === "snapshot") {
            this.tokens.accept(this.#token as string, event.owner, entry);
            // The session's own release serves the page from its path.
            if (build !== ownBuild() && addressInPath() === (this.tokens.address || undefined))
              return location.reload();
          }
          this.#handle(event);
        }
      });
    const socket = greet(this.route("ws"), this.tokens, {
      proved: (token, proof) => {
        [this.#token, entry, build] = [token, proof.entry, proof.build];
      },
      unproved: () => {
        refused = true;
      },
      message: (data) => {
        const event: ServerEvent = JSON.parse(data);
        gathered.push(event);
        if (event.type !== "entry" && event.type !== "delta") flush();
        else if (gathered.length === 1) setTimeout(flush, GATHER_MS);
      },
    });
    this.#socket = socket;
    socket.onclose = ({ code, reason }) => {
      flush();
      this.problem.value = code === CLOSE_UNREADABLE ? reason : undefined;
      // Easel is only out of reach once a new connection has failed too.
      if (refused || code === CLOSE_UNREADABLE) this.status.value = "unauthorized";
      else this.status.value = this.status.peek() === "online" ? "connecting" : "offline";
      this.#abandonQueries();
      this.#retry = setTimeout(() => this.#connect(), this.#delay);
      this.#delay = Math.min(this.#delay * 2, RETRY_MS.longest);
    };
  }

  #handle(event: ServerEvent): void {
    if (event.type === "snapshot") {
      this.#ended = !!event.ended;
      this.#delay = RETRY_MS.first;
      this.status.value = "online";
    }
    if (event.type === "replaced") {
      if (event.replaced) this.tokens.readLink(new URL(event.replaced));
      this.#connect();
    } else if (event.type === "reply" && this.#asked.has(event.id)) this.#answer(event);
    else this.#receive?.(event);
    if (event.type === "snapshot") this.visited = false;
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
