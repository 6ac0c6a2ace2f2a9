// Keeps the server's answer about a table or chart up to date. The Go side is internal/page/data.go.

import { computed, effect } from "@preact/signals";
import type { Session } from "../session/session";

/** A component that takes its rows from the file `source`, or else holds them. */
export interface DataNode {
  key: string;
  source?: string;
}

/**
 * Calls `changed` now and whenever the file changes or the connection comes back, but only while the page is
 * online. Returns a function that stops this.
 */
export function watchSource(session: Session, source: string | undefined, changed: () => void): () => void {
  const version = computed(() => (source ? session.fileVersions.value[source] : undefined));
  return effect(() => {
    version.value;
    if (session.transport.status.value === "online") queueMicrotask(changed);
  });
}

/** Makes a task that never runs beside itself: however often it is called meanwhile, it runs once more. */
export function coalesced(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
