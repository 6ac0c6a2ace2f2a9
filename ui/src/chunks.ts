// The code that is no part of the first paint. The build points every `import()` of the page at importChunk.

import { effect, signal } from "@preact/signals";
import { delay } from "./delay";

const RETRY_MS = { first: 100, longest: 60_000 };

/** The files that have failed to load, and are being tried again. */
export const missingChunks = signal<readonly string[]>([]);

/** Set while a server that has proved itself answers. At other times, code could come from whoever has taken the port. */
export const serverProved = signal(false);

/** The build that this page is. */
export function ownBuild(): string | undefined {
  return document.querySelector<HTMLScriptElement>("script[type=module]")?.src.split("/").at(-3);
}

const modules = new Map<string, Promise<unknown>>();

/**
 * A browser remembers a file that failed, also one that another file imports. So each failure moves all later
 * imports to a new folder, /assets/BUILD/1/ and so on, which has the same files. A shared file may then run a second time.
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
    await proved();
    const path = `/assets/${ownBuild()}/${failures}/${name}`;
    try {
      const module = await import(path);
      if (wait > RETRY_MS.first) missingChunks.value = missingChunks.value.filter((other) => other !== name);
      return module;
    } catch (error) {
      console.error(error);
      failures++;
      missingChunks.value = [...missingChunks.value, name];
      await delay(wait);
    }
  }
}

function proved(): Promise<void> | undefined {
  if (serverProved.peek()) return;
  return new Promise((resolve) => {
    const stop = effect(() => {
      if (!serverProved.value) return;
      stop();
      resolve();
    });
  });
}
