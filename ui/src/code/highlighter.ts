import { computed, signal } from "@preact/signals";
import type { highlight } from "./highlight";

const loaded = signal<typeof highlight>();
const loading = computed(async () => {
  // If it does not load, code stays plain.
  loaded.value = (await import("./highlight").catch(() => undefined))?.highlight;
});

/** Returns {@link highlight} once it has loaded, and redraws the caller then. */
export function highlighter(): typeof highlight | undefined {
  loading.peek();
  return loaded.value;
}
