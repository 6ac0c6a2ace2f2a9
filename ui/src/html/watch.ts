// Many browsers run a frame on the page's own thread, where an endless script stops the whole page, and others run
// all frames on one. So the page leaves a mark while html runs, and takes it back when it is hidden or closed.
// A page that is stuck cannot, and the next one then asks before it runs the same html.

import { useLayoutEffect, useState } from "preact/hooks";
import { slot } from "../storage";

/** Html that has not loaded by then counts as stuck, even if the page is not. */
const STUCK_MS = 5000;
/** How long another browser tab gets to say that the mark is its own. */
const ANSWER_MS = 1000;

/** How many frames of this page run each html. */
const running = new Map<string, number>();

const markOf = (digest: string) => slot<true>("localStorage", `html-running:${digest}`);
const channelOf = (digest: string) => new BroadcastChannel(`easel:html-running:${digest}`);

/** Whether the html may run. Undefined while that is being found out. */
export function useMayRun(digest: string): [may: boolean | undefined, allow: () => void] {
  const [may, setMay] = useState<boolean | undefined>(
    () => running.has(digest) || !markOf(digest).read() || undefined,
  );
  useLayoutEffect(() => {
    if (may) return;
    const channel = channelOf(digest);
    const timer = setTimeout(() => setMay((may) => may ?? !markOf(digest).read()), ANSWER_MS);
    channel.onmessage = ({ data }) => data === "runs here" && setMay(true);
    channel.postMessage("whose?");
    return () => {
      clearTimeout(timer);
      channel.close();
    };
  }, [may === true]);
  return [may, () => setMay(true)];
}

export interface Watch {
  loaded(): void;
  end(): void;
}

/** Marks the html as running. Call it before the html's script can start. */
export function watch(digest: string): Watch {
  const mark = markOf(digest);
  const channel = channelOf(digest);
  const listening = new AbortController();
  let stuckAt = performance.now() + STUCK_MS;
  const stuck = () => performance.now() > stuckAt;
  const leave = () => mark.write(stuck() || undefined);
  // A hidden tab may be discarded without notice.
  const follow = () => (document.hidden ? leave() : mark.write(true));

  running.set(digest, (running.get(digest) ?? 0) + 1);
  mark.write(true);
  channel.onmessage = ({ data }) => data === "whose?" && !stuck() && channel.postMessage("runs here");
  document.addEventListener("visibilitychange", follow, listening);
  // Another tab that ran the same html takes the mark with it.
  addEventListener("storage", () => document.hidden || mark.read() || mark.write(true), listening);
  addEventListener("pagehide", leave, listening);
  return {
    loaded() {
      stuckAt = Number.POSITIVE_INFINITY;
      follow();
    },
    end() {
      listening.abort();
      channel.close();
      const left = (running.get(digest) ?? 1) - 1;
      running.set(digest, left);
      if (left > 0) return;
      running.delete(digest);
      leave();
    },
  };
}
