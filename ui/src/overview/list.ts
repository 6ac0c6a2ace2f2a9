import { signal } from "@preact/signals";
import { fetchWith, greet, NOT_RUNNING, RETRY_MS } from "../session/greeting";
import type { Socket } from "../session/socket";
import type { ExportFile, FoundSessions, SessionRow } from "../wire";

/** Every session of the user's, for a page that has the owner's token. */
export class SessionList {
  /** Those that need the user come first. Undefined until the server has first sent them. */
  readonly running = signal<readonly SessionRow[]>();
  /** Whether {@link running} is up to date. */
  readonly online = signal(false);
  #link?: { token: string; path: string };
  #delay = RETRY_MS.first;
  #watching = false;

  constructor(readonly socket: Socket) {}

  /** Keeps {@link running} up to date from now on, until the server knows none of the page's tokens. */
  watch(): void {
    if (!this.#watching) this.#connect();
  }

  #connect(): void {
    this.#watching = true;
    const path = this.socket.route("sessions");
    let refused = false;
    greet(path, this.socket.tokens, {
      proved: (token) => {
        this.#link = { token, path };
      },
      unproved: () => {
        refused = true;
      },
      message: (data) => {
        this.#delay = RETRY_MS.first;
        this.running.value = JSON.parse(data);
        this.online.value = true;
      },
    }).onclose = () => {
      this.#link = undefined;
      this.online.value = false;
      this.#watching = !refused;
      if (!refused) setTimeout(() => this.#connect(), this.#delay);
      this.#delay = Math.min(this.#delay * 2, RETRY_MS.longest);
    };
  }

  /** The sessions that have every word of a text or, for none, those that have ended. */
  async search(text: string, signal: AbortSignal): Promise<FoundSessions> {
    return (await this.#fetch(`search?${new URLSearchParams({ text })}`, { signal })).json();
  }

  async export({ id }: SessionRow): Promise<File> {
    const { name, html }: ExportFile = await (await this.#fetch(`${id}/export`)).json();
    return new File([html], name, { type: "text/html" });
  }

  async delete({ id }: SessionRow): Promise<void> {
    await this.#fetch(id, { method: "DELETE" });
  }

  async #fetch(route: string, request?: RequestInit): Promise<Response> {
    if (!this.#link) throw new Error(NOT_RUNNING);
    return fetchWith(this.#link.token, `${this.#link.path}/${route}`, request);
  }
}
