import { computed, signal } from "@preact/signals";
import type { FunctionComponent } from "preact";

/**
 * A component whose code is fetched when it is first drawn, and so is no part of the first paint:
 *
 *     const Chart = lazy(async () => (await import("./chart")).Chart);
 *
 * The build gives each module that is imported this way a file of its own name. Its styles stay in app.css.
 */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props>>();
  const loading = computed(async () => {
    loaded.value = await load().catch(() => Unloaded);
  });
  return (props) => {
    loading.peek();
    return loaded.value ? <loaded.value {...props} /> : null;
  };
}

/** A browser remembers that an import failed, so only a reload tries again. */
function Unloaded() {
  return (
    <p class="notice notice-error" role="alert">
      Part of the page did not load. Reload it once Easel is running.
    </p>
  );
}
