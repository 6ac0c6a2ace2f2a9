import "./tabs.css";
import { useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LauncherButton } from "../canvas/entry";
import { useSession } from "../session/session";
import { EmptyCanvas } from "../shell/placeholder";
import { useGroups } from "./groups";
import { elementId } from "./ids";
import { Selection } from "./selection";
import { Strip } from "./strip";
import type { Tab } from "./tab";

/** Where the user is at work. Choosing which round to compare with is only reading. */
const FIELD =
  "[role=tabpanel] :is(input, textarea, select, [data-control], iframe, dialog, dialog *):not(.review-since *)";

/** The tab strip and its panels. */
export function Canvas({ tabs }: { tabs: readonly Tab[] }) {
  const session = useSession();
  const [selection] = useState(() => new Selection(session.info.id, tabs));
  const [choice, setChoice] = useState<{ by: "pointer" | "keyboard" }>();

  // Focus in a field or a zoomed figure means that the user is at work there, unless they have just sent what it holds.
  const answered = useRef(false);
  useSignalEffect(() => {
    if (session.outbox.pending.value.some(({ request }) => request.type !== "review_note"))
      answered.current = true;
  });
  const resumeWork = () => {
    answered.current = false;
  };
  const active = selection.update(tabs, !answered.current && !!document.activeElement?.matches(FIELD));

  if (!active) {
    return (
      <section class="canvas" aria-label="Canvas">
        <div class="tab-bar">
          <LauncherButton />
        </div>
        <EmptyCanvas />
      </section>
    );
  }
  return (
    <section class="canvas" aria-label="Canvas">
      <div class="tab-bar">
        <Strip
          tabs={tabs}
          active={active}
          isUpdated={(tab) => selection.isUpdated(tab)}
          onSelect={(tab, by) => {
            resumeWork();
            selection.select(tab);
            setChoice({ by });
          }}
        />
        <LauncherButton />
        <div class="tab-tools">{active.tools}</div>
      </div>
      <div class="tab-panels" onInput={resumeWork}>
        <Panels tabs={selection.drawn} active={active} refocus={choice?.by === "pointer"} />
      </div>
    </section>
  );
}

function Panels({ tabs, active, refocus }: { tabs: Tab[]; active: Tab; refocus: boolean }) {
  return useGroups(
    tabs,
    (group) => (group.tabs.includes(active) ? [active, refocus] : []),
    (group) => (
      <div inert={!group.tabs.includes(active)}>
        {group.tabs.map((tab) => (
          <Panel key={tab.id} tab={tab} active={tab === active} refocus={refocus} />
        ))}
      </div>
    ),
  );
}

/** With `refocus`, coming into view puts the focus back where it was. The keyboard keeps it on the strip. */
function Panel({ tab, active, refocus }: { tab: Tab; active: boolean; refocus: boolean }) {
  const focused = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (active && refocus) focused.current?.focus({ preventScroll: true });
  }, [active]);

  return (
    <div
      role="tabpanel"
      id={elementId("panel", tab)}
      aria-labelledby={elementId("tab", tab)}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      inert={!active}
      onFocusIn={(event) => {
        focused.current = event.target as HTMLElement;
      }}
    >
      {tab.content}
    </div>
  );
}
