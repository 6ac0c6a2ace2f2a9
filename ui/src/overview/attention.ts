// Tells a user who is looking elsewhere that something waits: by the tab's icon, and by a desktop notification.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { storedSignal } from "../stored-signal";
import type { Need, SessionRow } from "../wire";
import { folderName } from "./entry";
import type { BrowserTabs } from "./tabs";

/** A need, with the session that has it. */
export interface Waiting {
  need: Need;
  session: Pick<SessionRow, "id" | "address" | "project" | "agent">;
}

export const ASKS: Record<Need["kind"], string> = {
  question: "asks",
  review: "asks for a review",
  permission: "asks for permission",
};

/** Puts a count on the tab's icon. */
export function countOnIcon(count: ReadonlySignal<number>): void {
  const link = document.querySelector<HTMLLinkElement>("link[rel=icon]") as HTMLLinkElement;
  const plain = link.href;
  effect(() => {
    const text = count.value > 9 ? "9+" : count.value;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#c2410c"/><text x="16" y="24" text-anchor="middle" font-family="sans-serif" font-size="22" font-weight="700" fill="#fff">${text}</text></svg>`;
    link.href = count.value ? `data:image/svg+xml,${encodeURIComponent(svg)}` : plain;
  });
}

export class Notifications {
  /** What the user said to the offer. */
  readonly choice = storedSignal<"" | "on" | "off">("localStorage", "notifications", "");
  readonly permission = signal(globalThis.Notification?.permission ?? "denied");
  /** Each need that the page has heard of, with its notification if it has one. */
  readonly #known = new Map<string, Notification | undefined>();

  constructor(
    readonly tabs: BrowserTabs,
    readonly goTo: (waiting: Waiting) => void,
  ) {}

  get isOn(): boolean {
    return this.permission.value === "granted" && this.choice.value !== "off";
  }

  get isOffered(): boolean {
    return this.permission.value === "default" && this.choice.value === "";
  }

  /** It must be called on a click, or the browser does not ask. */
  async turn(on: boolean): Promise<void> {
    this.choice.value = on ? "on" : "off";
    if (on) this.permission.value = await Notification.requestPermission();
  }

  /** Takes all that waits now. With `quietly`, none of it is news. */
  update(all: readonly Waiting[], quietly: boolean): void {
    const now = new Map(all.map((waiting) => [`${waiting.session.id} ${waiting.need.id}`, waiting]));
    for (const [tag, notification] of this.#known) {
      if (now.has(tag)) continue;
      notification?.close();
      this.#known.delete(tag);
    }
    for (const [tag, waiting] of now) {
      if (this.#known.has(tag)) continue;
      this.#known.set(tag, undefined);
      if (!quietly) this.#notify(tag, waiting);
    }
  }

  async #notify(tag: string, waiting: Waiting): Promise<void> {
    const { session, need } = waiting;
    if ((await this.tabs.isLookingAt(session.id)) || !this.isOn || !this.#known.has(tag)) return;
    const title = `${folderName(session.project)}: ${session.agent || "the agent"} ${ASKS[need.kind]}`;
    // The tag makes one notification of those from several tabs.
    const notification = new Notification(title, { body: need.text, tag });
    notification.onclick = () => {
      focus();
      this.goTo(waiting);
      notification.close();
    };
    this.#known.set(tag, notification);
  }
}
