import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../icon";
import { once } from "../once";
import { useGroups } from "./groups";
import { elementId } from "./ids";
import type { Tab } from "./tab";

interface Props {
  tabs: readonly Tab[];
  active: Tab;
  isUpdated(tab: Tab): boolean;
  onSelect(tab: Tab, by: "pointer" | "keyboard"): void;
}

/** The row of tabs. Arrows, Home and End move along it, and Delete closes a tab. */
export function Strip({ tabs, active, isUpdated, onSelect }: Props) {
  const index = tabs.indexOf(active);
  const activeId = elementId("tab", active);
  const strip = useRef<HTMLDivElement>(null);
  const takeFocus = useRef(false);

  useLayoutEffect(() => {
    const tab = document.getElementById(activeId);
    if (takeFocus.current) tab?.focus();
    takeFocus.current = false;
    if (tabs.length === 1) return; // a lone tab is in view already
    // The strip narrows when the tab's tools arrive. An observer also reports the size that it first finds.
    const resized = new ResizeObserver(() => tab?.scrollIntoView({ block: "nearest", inline: "nearest" }));
    if (strip.current) resized.observe(strip.current);
    return () => resized.disconnect();
  }, [activeId]);

  const close = () => {
    takeFocus.current = true;
    active.close();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Delete" && !event.repeat) close();
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to);
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    takeFocus.current = next !== active;
    onSelect(next, "keyboard");
  };

  const button = (tab: Tab, order: number) => (
    <button
      key={tab.id}
      type="button"
      role="tab"
      id={elementId("tab", tab)}
      style={{ order }}
      tabIndex={tab === active ? 0 : -1}
      aria-selected={tab === active}
      aria-controls={tab === active ? elementId("panel", tab) : undefined}
      aria-describedby={isUpdated(tab) ? "tab-updated" : undefined}
      onClick={(event) => onSelect(tab, event.detail ? "pointer" : "keyboard")}
    >
      <span title={tab.title}>{tab.title}</span>
      {isUpdated(tab) && <span class="dot" />}
    </button>
  );
  const groups = useGroups(
    tabs,
    (group) => [group.start, group.tabs.indexOf(active), ...group.tabs.map(isUpdated)],
    (group) => (
      <div role="none" data-active={group.tabs.includes(active)} style={{ order: group.start }}>
        {group.tabs.map((tab, i) => button(tab, group.start + i))}
      </div>
    ),
  );

  // A tablist may hold only tabs, so the close button follows it and is laid over its tab.
  return (
    <div ref={strip} class="strip">
      <div role="tablist" aria-label="Canvas tabs" onKeyDown={onKeyDown}>
        {groups}
      </div>
      <button
        type="button"
        class="button-icon"
        style={{ order: index }}
        aria-label={`Close ${active.title}`}
        {...once(close)}
      >
        <Icon name="close" size={14} />
      </button>
      <span id="tab-updated" hidden>
        Updated
      </span>
    </div>
  );
}
