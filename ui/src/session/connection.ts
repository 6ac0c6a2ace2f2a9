import { batch, signal } from "@preact/signals";
import {
  CLOSE_UNAUTHORIZED,
  type Hello,
  type HostRequest,
  type Report,
  type Request,
  type ServerEvent,
} from "../wire";
import { Tokens } from "./tokens";

export type Status = "connecting" | "online" | "offline" | "unauthorized";

/** A restarted server waits 2.5 s for this tab before it opens another, so retries do not back off further. */
const RETRY_MS = { first: 100, longest: 1000 };

/** How long changes to the timeline are gathered, so that a burst of them is drawn once. */
const GATHER_MS = 16;

/** The socket to the server. It reconnects for as long as it has a token that was not refused. */
export class Connection {
  /** "online" from a socket's first snapshot until it closes. */
  readonly status = signal<Status>("connecting");
  readonly #tokens = new Tokens();
  readonly #receive: (event: ServerEvent) => void;
  #socket?: WebSocket;
  #token?: string;
  #retry?: ReturnType<typeof setTimeout>;
  #delay = RETRY_MS.first;

  constructor(receive: (event: ServerEvent) => void) {
    this.#receive = receive;
    addEventListener("hashchange", () => {
      this.#tokens.readLink();
      if (this.#tokens.best !== this.#token) this.#connect();
    });
    this.#connect();
  }

  /** The token in use, for what is fetched beside the socket. */
  get token(): string | undefined {
    return this.#token;
  }

  /** Sends the message if the page is online, and returns whether it did. */
  send(message: Report | ((Request | HostRequest) & { id: string })): boolean {
    if (this.status.peek() !== "online" || this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  #connect(): void {
    clearTimeout(this.#retry);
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
      this.status.value = "offline";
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
    this.#receive(event);
  }
}
