import { computed, signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import { ScopeContext } from "./surface/scope";

/**
 * A component whose code is fetched when it is first drawn, and so is no part of the first paint:
 *
 *     const Chart = lazy(async () => (await import("./chart")).Chart);
 *
 * The build gives each module that is imported this way a file of its own name. Its styles stay in app.css.
 * It draws nothing until the file has loaded, for however long that takes (see chunks.ts).
 * A surface is painted without one that is `optional`.
 */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  { optional = false } = {},
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props>>();
  const loading = computed(async () => {
    loaded.value = await load();
  });
  return (props) => {
    const done = loading.peek();
    if (loaded.value) return <loaded.value {...props} />;
    return optional ? null : <Missing until={done} />;
  };
}

/** A surface does not count as painted while part of it is missing. */
function Missing({ until }: { until: Promise<void> }) {
  const scope = useContext(ScopeContext);
  useLayoutEffect(() => scope?.holdPaint(until), []);
  return null;
}
