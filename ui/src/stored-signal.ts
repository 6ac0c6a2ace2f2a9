import { type Signal, signal } from "@preact/signals";
import { slot } from "./storage";

/** A signal that starts from the browser's storage and writes every change back. */
export function storedSignal<T>(area: "localStorage" | "sessionStorage", key: string, initial: T): Signal<T> {
  const saved = slot<T>(area, key);
  const value = signal(saved.read() ?? initial);
  value.subscribe((next) => saved.write(next === initial ? undefined : next));
  return value;
}
