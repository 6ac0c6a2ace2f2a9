import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { ExtensionPrompts, LauncherButton } from "../canvas/entry";
import { focusMessageBox } from "../chat/ask";
import { Icon } from "../icon";
import { lazy } from "../lazy";
import { listen } from "../review/entry";
import { useSession } from "../session/session";
import { storedSignal } from "../stored-signal";
import { Canvas } from "../tabs/canvas";
import { tabsOf } from "../tabs/tab";
import { itemsOf } from "../timeline/items";
import { Timeline } from "../timeline/timeline";
import { ConnectionBanner, RefusalToast } from "./alerts";
import { Divider } from "./divider";
import { Header } from "./header";
import { useLayout } from "./layout";

const TIMELINE = "timeline";
const Bench = lazy(async () => (await import("../dev/bench")).Bench);

/** A session's page: the timeline and the canvas. */
export function Workspace() {
  const session = useSession();
  const [shareKey, usualShare] = session.chat.value ? ["chat-share", 38] : ["timeline-share", 30];
  const share = useMemo(() => storedSignal("localStorage", shareKey, usualShare), [shareKey]);
  const tabs = useMemo(() => tabsOf(session), [session]).value;
  const items = useMemo(() => itemsOf(session), [session]).value;
  const dev = session.extensions.dev.value;

  useLayoutEffect(() => listen(session), [session]);

  // The user can type for the next conversation from the moment of asking for it, and goes on when it arrives.
  const switches = session.handover.asked.value;
  useLayoutEffect(() => {
    if (switches === 0) return;
    document.querySelector<HTMLDialogElement>("dialog:modal")?.close();
    focusMessageBox();
  }, [switches]);

  const [layout, toggle] = useLayout(tabs.length, items.length);

  // The focus would otherwise go with the last tab, back to the start of the page.
  const leavesCanvas = layout === "alone" && !!document.activeElement?.closest(".canvas");
  useLayoutEffect(() => {
    if (leavesCanvas) document.querySelector<HTMLElement>(".timeline-scroll")?.focus();
  }, [leavesCanvas]);

  const seen = useRef(0);
  if (layout !== "folded") seen.current = items.reduce((latest, { seq }) => Math.max(latest, seq), 0);
  const unseen = items.some((item) => item.seq > seen.current && item.urgent);

  return (
    <>
      <Header session={session} tools={layout === "alone" && <LauncherButton named />}>
        {tabs.length > 0 && (
          <button
            type="button"
            class="button-icon fold"
            aria-label={unseen ? "Timeline, with something new" : "Timeline"}
            title={layout === "beside" ? "Hide the timeline" : "Show the timeline"}
            aria-expanded={layout === "beside"}
            aria-controls={TIMELINE}
            onClick={toggle}
          >
            <Icon name="sidebar" />
            {unseen && <span class="dot" />}
          </button>
        )}
      </Header>
      <main class="workspace">
        <ConnectionBanner />
        <ExtensionPrompts />
        <div class="panes" data-layout={layout} style={{ "--timeline-share": `${share.value}%` }}>
          {dev ? (
            <Bench id={TIMELINE} state={dev} />
          ) : (
            <Timeline id={TIMELINE} items={items} alone={layout === "alone"} />
          )}
          {layout === "beside" && <Divider share={share} controls={TIMELINE} />}
          {/* Tabs that came later would pass for new ones, and take the place of the one last in view. */}
          {session.extensions.instances.value && layout !== "alone" && <Canvas tabs={tabs} />}
        </div>
        <RefusalToast />
      </main>
    </>
  );
}
