// Where a frame with an origin of its own is. The server cannot know the port that the browser sees.

import { delay } from "../delay";
import { PROBE_NAME } from "../wire";

const PROBE_MS = 3000;

/** Whether the page came straight from a port, and not through a proxy. */
export const isOnLoopback = () =>
  ["127.0.0.1", "localhost"].includes(location.hostname) && location.protocol === "http:";

/** The origin of a name under localhost, on the page's port. */
export const namedOrigin = (name: string) =>
  `http://${name}.localhost${location.port && `:${location.port}`}`;

/** Whether anything answers at an address. */
export function answers(url: string): Promise<boolean> {
  const request: RequestInit = {
    method: "HEAD",
    mode: "no-cors",
    cache: "no-store",
    signal: AbortSignal.timeout(PROBE_MS),
  };
  return fetch(url, request).then(
    () => true,
    () => false,
  );
}

let resolved = false;

/**
 * Whether this browser reaches Easel under such names. A failure is not kept, since Easel may only have been restarting, and a
 * frame that moves to another origin leaves its storage behind.
 */
export async function namesResolve(): Promise<boolean> {
  const probe = () => answers(namedOrigin(PROBE_NAME));
  // A probe that fails counts only if the page's own origin answers, and it then fails again.
  while (!resolved && isOnLoopback()) {
    if (await probe()) resolved = true;
    else if (!(await answers(location.origin))) await delay(PROBE_MS / 10);
    else if (!(await probe())) return false;
  }
  return resolved;
}
