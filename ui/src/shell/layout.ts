// How the timeline and the canvas share the page.

import { useComputed } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { type Session, useSession } from "../session/session";
import { storedSignal } from "../stored-signal";
import { isFormer } from "../surface/answered";
import type { Entry } from "../wire";

/**
 * Where the timeline is:
 * - "alone": in the middle of the page, since there is no tab;
 * - "beside" the canvas;
 * - "bar": beneath the canvas, as the Message box and the latest message, since it has nothing else to show;
 * - "folded" away by the user, or in place of the bar where no agent would read a message.
 */
export type Layout = "alone" | "beside" | "bar" | "folded";

/** A click on the canvas needs no room, and must not move the canvas from under the pointer. */
function isMereClick(session: Session, entry: Entry): boolean {
  const { source, state } = entry;
  return !!source && state !== "held" && !(source.lead && isFormer(session, source));
}

/** Returns the layout for so many tabs and timeline items, and what the header's Timeline button does. */
export function useLayout(tabs: number, items: number): [Layout, toggle: () => void] {
  const session = useSession();
  const choice = useMemo(() => storedSignal<Layout | "">("sessionStorage", "timeline", ""), []);
  const clicks = useComputed(
    () => session.entries.value.filter((entry) => isMereClick(session, entry)).length,
  );
  const dev = !!session.extensions.dev.value;

  // Once the timeline has needed its room, it keeps that for as long as it shows anything.
  const needed = useRef(false);
  needed.current = dev || !!session.chat.value || (items > 0 && (needed.current || items > clicks.value));

  // A question that holds up an agent or an extension cannot wait behind a fold.
  const asking = session.asking.value;
  useEffect(() => {
    if (asking && choice.value === "folded") choice.value = "";
  }, [asking]);

  const usual = needed.current ? "beside" : session.agent.value.absent ? "folded" : "bar";
  const layout = tabs > 0 ? choice.value || usual : dev ? "beside" : "alone";
  const toggle = () => {
    if (layout === "beside") choice.value = usual === "beside" ? "folded" : "";
    else choice.value = usual === "beside" ? "" : "beside";
  };
  return [layout, toggle];
}
