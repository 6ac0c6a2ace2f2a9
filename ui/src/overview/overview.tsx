import "./overview.css";
import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { TAKES_KEYS } from "../keys";
import type { Session } from "../session/session";
import type { Socket } from "../session/socket";
import { nextFrame } from "../surface/paint";
import { elementId, surfaceTabId } from "../tabs/ids";
import type { Need, SessionRow } from "../wire";
import { countOnIcon, Notifications, type Waiting } from "./attention";
import { overviewTools, waitingElsewhere, waitingIn } from "./entry";
import { Follower } from "./follow";
import { SessionList } from "./list";
import { BrowserTabs } from "./tabs";
import { Tools } from "./tools";

/** The user's sessions, as one tab sees them. */
export class Overview {
  readonly list: SessionList;
  readonly notifications: Notifications;
  readonly isOpen = signal(false);
  readonly shownId = computed(() => this.session.value?.info.id);
  /** What waits in the other sessions, the oldest first. */
  readonly elsewhere = computed<Waiting[]>(() =>
    (this.list.online.value ? (this.list.running.value ?? []) : [])
      .filter(({ id }) => id !== this.shownId.value)
      .flatMap((session) => session.needs?.map((need) => ({ session, need })) ?? []),
  );
  /** A session that has started since the user last saw the list, and that the tab has not gone to. */
  readonly arrival = signal<SessionRow>();
  readonly #tabs: BrowserTabs;
  /** The session that the user chose last, and what in it they came for. */
  readonly #chosen = signal<{ id: string; isRead?: boolean; need?: Need }>();

  constructor(
    readonly socket: Socket,
    readonly session: ReadonlySignal<Session | undefined>,
  ) {
    this.list = new SessionList(socket);
    this.#tabs = new BrowserTabs(this.shownId);
    this.notifications = new Notifications(this.#tabs, ({ session, need }) => this.goTo(session, need));
    effect(() => {
      if (socket.problem.value || (socket.status.value === "online" && session.value?.owner.value))
        this.list.watch();
    });
    effect(() => {
      waitingElsewhere.value = this.elsewhere.value.length;
    });
    effect(() => this.#showWhatWasChosen());
    this.#follow();
    this.#notify();
    countOnIcon(computed(() => waitingIn(session.value)));
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Shows a session in this tab, and in it what waits. */
  goTo(row: Pick<SessionRow, "id" | "address" | "used">, need?: Need): void {
    this.isOpen.value = false;
    this.#chosen.value = { id: row.id, isRead: row.used !== undefined, need };
    if (row.id !== this.shownId.peek()) this.socket.visit(row.address);
  }

  /** Deletes a session that has ended. If this tab shows it, the tab goes to one that is running. */
  async delete(row: SessionRow): Promise<void> {
    await this.list.delete(row);
    const [next] = this.list.running.peek() ?? [];
    if (next && row.id === this.shownId.peek()) this.socket.visit(next.address);
  }

  #showWhatWasChosen(): void {
    const { id, need } = this.#chosen.value ?? {};
    if (this.arrival.value?.id === this.shownId.value) this.arrival.value = undefined;
    if (id !== this.shownId.value || !need?.surface || !this.session.value?.extensions.instances.value)
      return;
    const tab = elementId("tab", { id: surfaceTabId(need.surface) });
    nextFrame().then(() => document.getElementById(tab)?.click());
  }

  #follow(): void {
    const follower = new Follower();
    let before: readonly SessionRow[] | undefined;
    this.list.running.subscribe((running) => {
      if (!running) return;
      const { id, project } = this.session.value?.info ?? {};
      const chosen = this.#chosen.value;
      const isRead = !!chosen?.isRead && chosen.id === id;
      // A tab that is on its way somewhere is left to arrive.
      const isSettled = id ? !this.socket.visited || this.socket.problem.value : this.socket.problem.value;
      const next = isSettled && follower.next(running, { id, project, isRead }, this.#tabs.isFront || !id);
      const started =
        before && running.find((row) => row.id !== id && !before?.some((old) => old.id === row.id));
      before = running;
      if (next) this.socket.visit(next.address, next.project === project && !next.requested);
      else this.arrival.value = started ?? running.find((row) => row.id === this.arrival.value?.id);
    });
  }

  #notify(): void {
    const here = computed<Waiting[]>(() => {
      const shown = this.session.value;
      if (!shown) return [];
      const session = { ...shown.info, address: this.socket.tokens.address, agent: shown.agent.value.name };
      return shown.needs.value.map((need) => ({ session, need }));
    });
    let heard = false;
    effect(() => {
      // The list also has this session's, so that neither a switch nor a reconnection makes news of them.
      const running = this.list.running.value;
      const listed = running?.flatMap((session) => session.needs?.map((need) => ({ session, need })) ?? []);
      const all = listed ?? here.value;
      untracked(() => this.notifications.update(all, !!running && !heard));
      heard = !!running;
    });
  }

  #press(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey, target } = event;
    if (ctrlKey || metaKey || altKey || event.defaultPrevented || event.isComposing) return;
    if (!this.list.running.value || (target as Element).matches(TAKES_KEYS)) return;
    const [first] = this.elsewhere.value;
    if (key === "s") this.isOpen.value = true;
    else if (key === "w" && first) this.goTo(first.session, first.need);
    else return;
    event.preventDefault();
  }
}

export function start(socket: Socket, session: ReadonlySignal<Session | undefined>): void {
  overviewTools.value = <Tools overview={new Overview(socket, session)} />;
}
