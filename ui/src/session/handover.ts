import { batch, signal } from "@preact/signals";
import { storedSignal } from "../stored-signal";
import type { Query, Request } from "../wire";
import type { Transport } from "./transport";

/** The queries after which the server may put another session behind the same address. */
export const SWITCHES: ReadonlySet<Query["type"]> = new Set([
  "new_conversation",
  "resume_conversation",
  "choose_agent",
]);

type Typed = Extract<Request, { text: string }>;

/** The session that the Message box belongs to once a switch is over. */
interface Heir {
  request(message: Typed, summary: string): Promise<boolean>;
  addText(text: string): void;
}

/**
 * Looks after the Message box from when the user asks for another conversation until the page knows which session
 * has it. There is one for the page, and it outlasts sessions.
 */
export class Handover {
  readonly active = signal(false);
  /** Counts the switches that this page has asked for. */
  readonly asked = signal(0);
  /** The text in the Message box while it is active. */
  readonly composing = storedSignal("sessionStorage", "handover-text", "");
  /** The texts of the held messages, for after a reload. */
  readonly #saved = storedSignal("sessionStorage", "handover-sent", "");
  readonly #held: ((heir: Heir) => void)[] = [];
  #asking = false;

  /** Asks for a switch. `stay` gets the Message box back if the session turns out to be the same. */
  async ask(transport: Transport, query: Query, stay: Heir): Promise<undefined> {
    const online = () => transport.status.peek() === "online";
    if (this.#asking || !online()) return void (await transport.ask(query));
    this.#asking = true;
    this.active.value = true;
    this.asked.value++;
    try {
      await transport.ask(query);
    } catch (error) {
      // A switch ends the connection, often before the reply.
      if (online()) throw error;
    } finally {
      this.#asking = false;
      if (online()) this.finish(stay);
    }
  }

  /** Keeps a message until the switch is over, and resolves to whether it was then taken. */
  hold(message: Typed, summary: string): Promise<boolean> {
    this.#saved.value = lines(this.#saved.value, message.text);
    return new Promise((resolve) => this.#held.push((heir) => resolve(heir.request(message, summary))));
  }

  /** Gives what it has kept to a session, unless the server is still to answer. */
  finish(heir: Heir): void {
    if (this.#asking) return;
    batch(() => {
      // After a reload nobody knows whether the switch took place, so what was sent goes back into the box.
      heir.addText(lines(this.active.value ? "" : this.#saved.value, this.composing.value));
      this.active.value = false;
      this.composing.value = this.#saved.value = "";
      for (const send of this.#held.splice(0)) send(heir);
    });
  }
}

export function lines(...texts: string[]): string {
  return texts.filter(Boolean).join("\n");
}
