import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { ScopeContext, useScope } from "./scope";

export interface Loaded<T> {
  /** The latest result. It stays while the next is on its way, so that nothing flickers. */
  value?: T;
  error?: Error;
}

/** Runs `load` whenever `inputs` change. The surface, if it is in one, does not count as painted until it is done. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const scope = useContext(ScopeContext);
  const [state, setState] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    let current = true;
    const loaded = load().then(
      (value) => current && setState({ value }),
      (error: Error) => current && setState({ error }),
    );
    scope?.holdPaint(loaded);
    return () => {
      current = false;
    };
  }, inputs);
  return state;
}

/** Keeps the surface from counting as painted while code is still without its colours. */
export function useHighlighting(wanted: boolean): void {
  const scope = useScope();
  useLayoutEffect(() => {
    if (wanted) scope.holdPaint(import("../code/highlight"));
  }, [wanted]);
}

/** How a problem names a component. */
export function named(node: { type: string; id?: string; title?: string }): string {
  const name = node.id ?? node.title;
  return name ? `${node.type} "${name}"` : node.type;
}
