// The code that is no part of the first paint. The build points every `import()` of the page at importChunk.

import { signal } from "@preact/signals";
import { delay } from "./delay";

const RETRY_MS = { first: 100, longest: 60_000, whileUnreachable: 500 };

/** The files that have failed to load, and are being tried again. */
export const missingChunks = signal<readonly string[]>([]);

const modules = new Map<string, Promise<unknown>>();

/**
 * A browser remembers a file that failed, also one that another file imports. So each failure moves all later
 * imports to a new folder, /assets/1/ and so on, which has the same files. A shared file may then run a second time.
 */
let failures = 0;

/** Imports a file of /assets. It never fails, but keeps trying. */
export function importChunk(name: string): Promise<unknown> {
  const module = modules.get(name) ?? keepImporting(name);
  modules.set(name, module);
  return module;
}

async function keepImporting(name: string): Promise<unknown> {
  for (let wait = RETRY_MS.first; ; wait = Math.min(wait * 2, RETRY_MS.longest)) {
    const path = failures ? `/assets/${failures}/${name}` : `/assets/${name}`;
    try {
      const module = await import(path);
      if (wait > RETRY_MS.first) missingChunks.value = missingChunks.value.filter((other) => other !== name);
      return module;
    } catch (error) {
      console.error(error);
      failures++;
      missingChunks.value = [...missingChunks.value, name];
      await delay(wait);
      while (!(await fetch(path, { method: "HEAD" }).catch(() => false)))
        await delay(RETRY_MS.whileUnreachable);
    }
  }
}
