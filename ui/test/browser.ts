// As much of a browser as the page's logic needs: storage with a quota, and a line to the server.

import type { Transport } from "../src/session/transport";

class Area {
  readonly items = new Map<string, string>();
  quota = Number.POSITIVE_INFINITY;

  getItem(name: string): string | null {
    return this.items.get(name) ?? null;
  }

  setItem(name: string, value: string): void {
    if (value.length > this.quota) throw new DOMException("full", "QuotaExceededError");
    this.items.set(name, value);
  }

  removeItem(name: string): void {
    this.items.delete(name);
  }
}

/** Starts a browser with empty storage. What the page sends while `online` is in `sent`. */
export function browser() {
  const storage = { localStorage: new Area(), sessionStorage: new Area() };
  Object.assign(globalThis, { window: storage, addEventListener() {} });
  const line = { online: true, sent: [] as Record<string, unknown>[] };
  const send = (message: Record<string, unknown>) => line.online && line.sent.push(message) > 0;
  return { ...storage, line, transport: { send } as unknown as Transport };
}
