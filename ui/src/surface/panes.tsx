import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { TabNode, TabsNode } from "../components.gen";
import { useScope } from "./scope";

/** Every pane is drawn, so that one out of view keeps its drafts, and reports its problems. */
export function Tabs({ node, children }: { node: TabsNode; children: VNode[] }) {
  const id = useId();
  const tabs = node.children;
  const choice = useScope().keep(node.key, () => signal({ key: "", index: 0 }));
  // A tab that was renamed, as by a count in its label, is known by its place.
  const found = tabs.findIndex(({ key }) => key === choice.value.key);
  const chosen = found >= 0 ? found : Math.min(choice.value.index, tabs.length - 1);
  Object.assign(choice.peek(), { key: tabs[chosen]?.key, index: Math.max(chosen, 0) });

  const choose = (index: number) => {
    choice.value = { key: tabs[index]?.key ?? "", index };
    document.getElementById(`${id}-tab-${index}`)?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const to = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose((to + tabs.length) % tabs.length);
  };

  if (tabs.length === 0) return null;
  return (
    <div class="tabs" data-key={node.key}>
      <div role="tablist" onKeyDown={onKeyDown}>
        {tabs.map(({ key, label }, i) => (
          <button
            key={key}
            type="button"
            role="tab"
            id={`${id}-tab-${i}`}
            dir="auto"
            tabIndex={i === chosen ? 0 : -1}
            aria-selected={i === chosen}
            aria-controls={`${id}-pane-${i}`}
            onClick={() => choose(i)}
          >
            {label}
          </button>
        ))}
      </div>
      {tabs.map(({ key }, i) => (
        <div
          key={key}
          role="tabpanel"
          id={`${id}-pane-${i}`}
          aria-labelledby={`${id}-tab-${i}`}
          inert={i !== chosen}
        >
          {children[i]}
        </div>
      ))}
    </div>
  );
}

/** Its heading shows only where no tab names it. */
export function Tab({ node, children }: { node: TabNode; children: VNode[] }) {
  return (
    <div class="stack stack-vertical" data-key={node.key}>
      <h2 class="card-title" dir="auto">
        {node.label}
      </h2>
      {children}
    </div>
  );
}
