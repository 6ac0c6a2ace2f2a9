import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Extensions } from "../canvas/state";
import { Reviews } from "../review/state";
import { slot } from "../storage";
import { storedSignal } from "../stored-signal";
import type {
  AgentStatus,
  ChatState,
  Entry,
  FrameGrants,
  MessageEntry,
  Need,
  Paused,
  Request,
  ServerEvent,
  SessionInfo,
  Surface,
  TextEntry,
} from "../wire";
import { Drafts } from "./drafts";
import { Handover, lines, SWITCHES } from "./handover";
import { Outbox, type Pending } from "./outbox";
import { edited } from "./patch";
import { type Transport, whileShown } from "./transport";
import { Views } from "./views";

const LEFT_BEHIND = "This is for another conversation. It is sent if you go back to that one in this tab.";

/** A request that came to nothing, worded for the user. */
export interface Refusal {
  summary: string;
  reason: string;
}

/** The page's copy of one session's state, and the user's unsent work in it. */
export class Session {
  /** Whether this page's link can approve. */
  readonly owner = signal(false);
  /** Whether no Easel is running it. It can then be read, and what the user sends waits until it runs again. */
  readonly ended = signal(false);
  readonly agent = signal<AgentStatus>({ name: "", state: "away" });
  readonly surfaces = signal<ReadonlyMap<string, Surface>>(new Map());
  /** In order of seq. It is changed in place, and copied once for a whole burst of changes. */
  readonly #log = signal<{ entries: Entry[] }>({ entries: [] });
  readonly entries = computed<readonly Entry[]>(() => [...this.#log.value.entries]);
  /** A number that changes with what a component names, by its surface and then by its key. */
  readonly versions = signal<Readonly<Record<string, Record<string, number>>>>({});
  /** Undefined unless Easel runs the agent itself. */
  readonly chat = signal<ChatState>();
  /** What waits for the user. */
  readonly needs = signal<readonly Need[]>([]);
  readonly paused = signal<Paused[]>([]);
  /** What the owner has let frames reach. */
  readonly grants = signal<FrameGrants>({});
  readonly refusal = signal<Refusal>();
  readonly drafts: Drafts;
  readonly views: Views;
  readonly outbox: Outbox;
  readonly reviews: Reviews;
  readonly extensions = new Extensions();
  readonly #composing: Signal<string>;
  /** The session that the page asked to go on to. */
  #successor?: Session;
  readonly #texts = new WeakMap<TextEntry, Signal<string>>();
  readonly #kept = new Map<string, Map<string, unknown>>();

  /** The seq of the last message. */
  readonly latestMessage = computed(() => this.entries.value.findLast(({ kind }) => kind === "message")?.seq);

  /** Each control's latest message that was not withdrawn, by its surface and then by its key. */
  readonly answers = computed(() => {
    const latest = new Map<string, Map<string, MessageEntry>>();
    for (const entry of this.entries.value) {
      if (entry.kind !== "message" || !entry.source || entry.state === "withdrawn") continue;
      const { surface, key } = entry.source;
      latest.set(surface, (latest.get(surface) ?? new Map()).set(key, entry));
    }
    return latest;
  });

  /** Whether a permission prompt or a dialog waits for the user. */
  readonly asking = computed(() =>
    this.entries.value.some((e) => e.live && (e.kind === "permission" || e.kind === "dialog")),
  );

  constructor(
    readonly info: SessionInfo,
    readonly transport: Transport,
    readonly handover: Handover,
  ) {
    // Each tab has a text of its own, and a new one starts with the last that was typed in any.
    const last = slot<string>("localStorage", `message:${info.id}`);
    this.#composing = storedSignal("sessionStorage", `message:${info.id}`, "");
    this.#composing.value ||= last.read() ?? "";
    this.#composing.subscribe((text) => last.write(text || undefined));
    this.drafts = new Drafts(info.id, transport);
    this.views = new Views(transport, (reason) => {
      this.refusal.value = { summary: "Filter", reason };
    });
    this.outbox = new Outbox(info.id, transport, (refused, reason) => this.#refuse(refused, reason));
    this.reviews = new Reviews(this);
  }

  /** The text in the Message box. */
  get composing(): Signal<string> {
    return this.handover.active.value ? this.handover.composing : this.#composing;
  }

  /** Adds a line to this session's text in the Message box. */
  addText(text: string): void {
    this.#composing.value = lines(this.#composing.value, text);
  }

  /** Resolves to whether the server took the request. A refusal appears in {@link refusal}. */
  request(request: Request, summary: string): Promise<boolean> {
    this.refusal.value = undefined;
    if (isTyped(request) && this.handover.active.peek()) return this.handover.hold(request, summary);
    // A message is sent only once its pictures are read, by when the switch may be over.
    if (isTyped(request) && this.#successor) return this.#successor.request(request, summary);
    return this.outbox.send(request, summary);
  }

  /**
   * Gives the page to another session. Words that were never sent go to its Message box, and so does a draft unless
   * the user asked for the change. Other requests wait for this session, and the user is told.
   */
  giveWayTo(next: Session): void {
    for (const { id, request, sent } of this.outbox.pending.value) {
      if (sent || !isTyped(request) || (request.type === "prompt" && request.images?.length)) continue;
      next.addText(request.text);
      this.outbox.cancel(id);
    }
    this.leaveFor(next);
    if (this.handover.active.value) {
      this.#successor = next;
      // The chat's own event follows, and without one the Message box would be drawn twice, losing the focus.
      next.chat.value = this.chat.value;
    } else {
      next.addText(this.#composing.value);
      this.#composing.value = "";
    }
  }

  /** Keeps all that is unsent for when the tab comes back, and tells the user of requests that wait. */
  leaveFor(next: Session): void {
    this.outbox.close();
    const summary = this.outbox.pending.value.map((left) => left.summary).join(", ");
    if (summary) next.refusal.value = { summary, reason: LEFT_BEHIND };
  }

  /** Sends a query once, and resolves to its result. */
  readonly ask: Transport["ask"] = (query) =>
    SWITCHES.has(query.type) ? this.handover.ask(this.transport, query, this) : this.transport.ask(query);

  /** Returns state that lasts as long as the surface, made once for each key. */
  keep<T>(surface: string, key: string, create: () => T): T {
    const kept = this.#kept.get(surface) ?? new Map<string, unknown>();
    this.#kept.set(surface, kept);
    if (!kept.has(key)) kept.set(key, create());
    return kept.get(key) as T;
  }

  /** An entry's text so far. It grows apart from {@link entries}, so that only its own row is redrawn. */
  textOf(entry: TextEntry): Signal<string> {
    const text = this.#texts.get(entry) ?? signal(entry.text);
    this.#texts.set(entry, text);
    return text;
  }

  apply(event: ServerEvent): void {
    this.extensions.apply(event);
    this.reviews.apply(event);
    const { entries } = this.#log.value;
    switch (event.type) {
      case "snapshot":
        this.owner.value = event.owner;
        this.ended.value = !!event.ended;
        this.agent.value = event.agent;
        this.needs.value = [];
        this.#log.value = { entries: keepingUnchanged(entries, event.entries).sort((a, b) => a.seq - b.seq) };
        this.#retain(event.surfaces.map((surface) => this.#known(surface)));
        this.views.reset(event.views);
        this.outbox.flush();
        this.drafts.reportAll();
        break;
      case "surface":
        this.surfaces.value = new Map(this.surfaces.value).set(event.surface.id, event.surface);
        break;
      case "patch": {
        const { surface: id, edits, ...latest } = event.patch;
        const old = this.surfaces.value.get(id);
        if (old) {
          const root = edits.reduce(edited, old.root);
          this.surfaces.value = new Map(this.surfaces.value).set(id, { ...old, ...latest, root });
        }
        break;
      }
      case "surface_closed":
        this.#retain([...this.surfaces.value.values()].filter(({ id }) => id !== event.id));
        break;
      case "entry":
        put(entries, event.entry);
        this.#log.value = { entries };
        break;
      case "delta": {
        const entry = entries.findLast(({ seq }) => seq === event.seq);
        if (entry) this.textOf(entry as TextEntry).value += event.text;
        break;
      }
      case "chat":
        this.chat.value = event.chat;
        break;
      case "agent":
        this.agent.value = event.agent;
        break;
      case "needs":
        this.needs.value = event.needs;
        break;
      case "paused":
        this.paused.value = event.paused;
        break;
      case "grants":
        this.grants.value = event.grants;
        break;
      case "view":
        this.views.take(event.view);
        break;
      case "versions":
        this.versions.value = event.versions;
        break;
      case "reply":
        this.outbox.takeReply(event.id, event.error);
        break;
    }
  }

  /** Prefers the copy that is already drawn, so that a reconnection redraws only what changed. */
  #known(surface: Surface): Surface {
    const drawn = this.surfaces.value.get(surface.id);
    return drawn?.revision === surface.revision && drawn.seq === surface.seq ? drawn : surface;
  }

  #retain(surfaces: Surface[]): void {
    const open = new Map(surfaces.map((surface) => [surface.id, surface]));
    for (const id of this.#kept.keys()) if (!open.has(id)) this.#kept.delete(id);
    this.drafts.prune(open);
    this.views.prune(open);
    this.surfaces.value = open;
  }

  #refuse(refused: Pending, reason: string): void {
    const { request, summary } = refused;
    this.reviews.restore(refused, reason);
    this.refusal.value = { summary, reason };
    if (isTyped(request)) this.#composing.value = lines(request.text, this.#composing.value);
  }
}

/** Whether it comes from the Message box. */
const isTyped = (request: Request) => request.type === "say" || request.type === "prompt";

/** Prefers the entries that are already drawn, as `#known` does surfaces. */
function keepingUnchanged(drawn: readonly Entry[], entries: Entry[]): Entry[] {
  const bySeq = new Map(drawn.map((entry) => [entry.seq, entry]));
  return entries.map((entry) => {
    const old = bySeq.get(entry.seq);
    return old && JSON.stringify(old) === JSON.stringify(entry) ? old : entry;
  });
}

function put(entries: Entry[], entry: Entry): void {
  const at = entries.findLastIndex(({ seq }) => seq <= entry.seq);
  if (entries[at]?.seq === entry.seq) entries[at] = entry;
  else entries.splice(at + 1, 0, entry);
}

/** Opens a transport, and returns the session that it shows: none before the first snapshot. */
export function openSession(transport: Transport): ReadonlySignal<Session | undefined> {
  const session = signal<Session>();
  const handover = new Handover();
  transport.open((event) => {
    const before = session.value;
    if (event.type !== "snapshot") return before?.apply(event);
    const isSame = before?.info.id === event.session.id;
    const next: Session = isSame
      ? before
      : new Session(
          event.session,
          whileShown(transport, () => session.peek() === next),
          handover,
        );
    if (!isSame && transport.visited) before?.leaveFor(next);
    else if (!isSame) before?.giveWayTo(next);
    session.value = next;
    next.apply(event);
    handover.finish(next);
  });
  return session;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("drawn outside a session");
  return session;
}
