import { type Slot, slot } from "../storage";
import type { Tab } from "./tab";

/** Which tab is in view, and what the user has seen of the others. */
export class Selection {
  readonly #saved: Slot<string>;
  /** The revision of each tab when it was last in view. */
  readonly #seen: Map<string, number>;
  /** Tabs are drawn when first needed and then stay, so that leaving one costs nothing. */
  readonly #drawn = new Set<string>();
  /** In the strip's order. */
  #open: Map<string, Tab>;
  #active?: string;

  constructor(session: string, tabs: readonly Tab[]) {
    this.#saved = slot("sessionStorage", `tab:${session}`);
    this.#seen = new Map(tabs.map((tab) => [tab.id, tab.revision]));
    this.#open = byId(tabs);
    const saved = this.#saved.read();
    this.#active = saved && this.#seen.has(saved) ? saved : tabs.at(-1)?.id;
  }

  select(tab: Tab | undefined): void {
    this.#active = tab?.id;
    this.#saved.write(tab?.id);
  }

  /**
   * Takes the current tabs, and returns the one in view. A new or summoned tab comes into view unless the
   * user is `busy`, an updated one never does, and a closed one gives way to its neighbour.
   */
  update(tabs: readonly Tab[], busy: boolean): Tab | undefined {
    const previous = this.#open;
    const before = [...previous.keys()];
    const open = byId(tabs);
    const added = tabs.findLast((tab) =>
      tab.summons ? previous.get(tab.id)?.revision !== tab.revision : !previous.has(tab.id),
    );
    const current = open.get(this.#active ?? "");
    const neighbour = tabs[before.indexOf(this.#active ?? "")] ?? tabs.at(-1);
    const active = (busy ? current : undefined) ?? added ?? current ?? neighbour;

    this.#open = open;
    if (active !== current) this.select(active);
    for (const id of before.filter((id) => !open.has(id))) {
      this.#seen.delete(id);
      this.#drawn.delete(id);
    }
    if (active) this.#seen.set(active.id, active.revision);
    // An update is drawn even in the background, since the agent waits to hear how it went.
    for (const tab of tabs) if (tab === active || this.isUpdated(tab)) this.#drawn.add(tab.id);
    return active;
  }

  isUpdated(tab: Tab): boolean {
    return this.#seen.get(tab.id) !== tab.revision;
  }

  /** The tabs to keep in the document, in an order that never moves one of them. */
  get drawn(): Tab[] {
    return [...this.#drawn].map((id) => this.#open.get(id) as Tab);
  }
}

function byId(tabs: readonly Tab[]): Map<string, Tab> {
  return new Map(tabs.map((tab) => [tab.id, tab]));
}
