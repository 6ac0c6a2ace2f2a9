// Keeps the server's answer about a table or chart up to date. The Go side is internal/page/data.go.

import { computed, effect } from "@preact/signals";
import type { Session } from "../session/session";

/**
 * Calls `changed` now and whenever what a component names changes or the connection comes back, but only while
 * the page is online. The server watches a component from when it is asked for its content until it is drawn
 * again. Returns a function that stops this.
 */
export function watchSource(session: Session, surface: string, key: string, changed: () => void): () => void {
  const version = computed(() => session.versions.value[surface]?.[key]);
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
