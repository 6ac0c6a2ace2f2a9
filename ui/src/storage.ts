/** A JSON value under one key of the browser's storage. */
export interface Slot<T> {
  read(): T | undefined;
  /** Stores the value, or removes it when undefined. Returns whether it did; if not, the key is left empty. */
  write(value: T | undefined): boolean;
}

/**
 * "sessionStorage" belongs to one browser tab, "localStorage" to all of them. Either may be full or turned
 * off; the page then works from memory and only forgets on reload.
 */
export function slot<T>(area: "localStorage" | "sessionStorage", key: string): Slot<T> {
  const name = `easel:${key}`;
  return {
    read() {
      try {
        return JSON.parse(window[area].getItem(name) ?? "null") ?? undefined;
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        // Removing first leaves nothing outdated behind when the new value does not fit.
        window[area].removeItem(name);
        if (value !== undefined) window[area].setItem(name, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}
