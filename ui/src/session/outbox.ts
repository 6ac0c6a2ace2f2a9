import { signal } from "@preact/signals";
import { type Slot, slot } from "../storage";
import { type Fault, MAX_MESSAGE_BYTES, type Request } from "../wire";
import type { Transport } from "./transport";

/** A request that the server has not answered yet. */
export interface Pending {
  id: string;
  request: Request;
  /** What the user would call it: the typed text, or a control's label. */
  summary: string;
  /** It has been on the wire, so the server may have acted on it. */
  sent: boolean;
  /** The browser had no room for it, so a reload would lose it. */
  unsaved?: boolean;
}

/** Keeps each request, across reconnections and reloads, until the server has answered it. */
export class Outbox {
  readonly pending = signal<readonly Pending[]>([]);
  readonly #saved: Slot<readonly Pending[]>;
  readonly #outcomes = new Map<string, (taken: boolean) => void>();
  readonly #transport: Transport;
  readonly #onRefusal: (refused: Pending, reason: string) => void;

  constructor(session: string, transport: Transport, onRefusal: (refused: Pending, reason: string) => void) {
    this.#saved = slot("sessionStorage", `outbox:${session}`);
    this.#transport = transport;
    this.#onRefusal = onRefusal;
    this.pending.value = this.#saved.read() ?? [];
    addEventListener("beforeunload", this.#guardTab);
  }

  /** The requests are kept by this tab, so closing it would lose them. */
  readonly #guardTab = (event: Event) => {
    if (this.pending.peek().length > 0) event.preventDefault();
  };

  /** Leaves the requests to the next outbox of this session. */
  close(): void {
    removeEventListener("beforeunload", this.#guardTab);
  }

  /** Resolves to whether the server took the request. Repeating the last click while it is unanswered adds nothing. */
  async send(request: Request, summary: string): Promise<boolean> {
    const queue = this.pending.peek();
    if (repeats(request, queue.at(-1)?.request)) return false;

    const item: Pending = { id: crypto.randomUUID(), request, summary, sent: false };
    // A prompt's images have a limit of their own.
    if (
      new Blob([request.type === "prompt" ? request.text : JSON.stringify(request)]).size > MAX_MESSAGE_BYTES
    ) {
      this.#onRefusal(
        item,
        `A message can hold ${MAX_MESSAGE_BYTES >> 20} MiB at most. Shorten it and try again.`,
      );
      return false;
    }
    this.#store([...queue, this.#transmit(item)]);
    const { sent, unsaved } = this.pending.peek().at(-1) as Pending;
    // The Message box has room for pictures, so they are safer there.
    if (unsaved && !sent && request.type === "prompt" && request.images?.length) {
      this.#onRefusal(
        item,
        "Easel is out of reach. Your message stays in the Message box until you send it again.",
      );
      this.cancel(item.id);
      return false;
    }
    return new Promise((resolve) => this.#outcomes.set(item.id, resolve));
  }

  /** Sends everything unanswered again, in order and under the same ids. */
  flush(): void {
    this.#store(this.pending.peek().map((item) => this.#transmit(item)));
  }

  takeReply(id: string, error?: Fault): void {
    const item = this.pending.peek().find((p) => p.id === id);
    if (item && error) this.#onRefusal(item, error.message);
    this.#finish(id, !error);
  }

  /** Drops a request that has not been sent. */
  cancel(id: string): void {
    this.#finish(id, false);
  }

  #transmit(item: Pending): Pending {
    return this.#transport.send({ ...item.request, id: item.id }) ? { ...item, sent: true } : item;
  }

  #finish(id: string, taken: boolean): void {
    this.#store(this.pending.peek().filter((p) => p.id !== id));
    this.#outcomes.get(id)?.(taken);
    this.#outcomes.delete(id);
  }

  /** Saves as much of the queue as fits, leaving out the largest first, and marks the rest. */
  #store(queue: readonly Pending[]): void {
    const size = (item: Pending) => JSON.stringify(item).length;
    let saved = queue.map(({ unsaved, ...item }) => item);
    while (!this.#saved.write(saved.length ? saved : undefined) && saved.length) {
      const sizes = saved.map(size);
      saved = saved.toSpliced(sizes.lastIndexOf(Math.max(...sizes)), 1);
    }
    const ids = new Set(saved.map(({ id }) => id));
    this.pending.value = queue.map((item) => ({ ...item, unsaved: !ids.has(item.id) }));
  }
}

/** Whether two requests are the same click. A surface's revision may move between them, as with a progress bar. */
function repeats(request: Request, last: Request | undefined): boolean {
  const meaning = (of?: Request) => JSON.stringify({ ...of, revision: undefined });
  return !("text" in request) && meaning(request) === meaning(last);
}
