import { type Signal, signal } from "@preact/signals";
import type { SurfaceView, ViewChange } from "../wire";
import type { Transport } from "./transport";

/**
 * The user's filters and sorts, by surface. The server stores them, so that other tabs, exports and the agent see
 * them. A change shows here at once, and is sent again after a lost connection.
 */
export class Views {
  readonly #cells = new Map<string, Signal<SurfaceView>>();
  /** The latest change to each surface, until the server has answered it. */
  readonly #unanswered = new Map<string, ViewChange>();
  readonly #tab = crypto.randomUUID();

  constructor(
    private readonly transport: Transport,
    private readonly onRefusal: (reason: string) => void,
  ) {}

  /** Reading a view subscribes to it. */
  get(surface: string): SurfaceView {
    return this.#cell(surface).value;
  }

  /** Replaces some parts of a view. */
  change(surface: string, parts: SurfaceView): void {
    const before = this.#cell(surface).peek();
    const view = { ...before, ...parts };
    this.#cell(surface).value = view;
    this.#send({ surface, view, by: this.#tab }, before);
  }

  /** Takes a change that the server has stored. One of this tab's that is still on its way will replace it there. */
  take({ surface, view, by }: ViewChange): void {
    if (by !== this.#tab && !this.#unanswered.has(surface)) this.#cell(surface).value = view;
  }

  /** Takes all that the server has stored, on reaching it. */
  reset(stored: Record<string, SurfaceView> = {}): void {
    const views = new Map(Object.entries(stored));
    for (const surface of new Set([...this.#cells.keys(), ...views.keys()])) {
      const view = views.get(surface) ?? {};
      const own = this.#unanswered.get(surface);
      if (own) this.#send({ ...own }, view);
      else this.#cell(surface).value = view;
    }
  }

  /** Forgets the views of every surface that is not open. */
  prune(open: ReadonlyMap<string, unknown>): void {
    for (const kept of [this.#cells, this.#unanswered])
      for (const surface of kept.keys()) if (!open.has(surface)) kept.delete(surface);
  }

  async #send(change: ViewChange, before: SurfaceView): Promise<void> {
    this.#unanswered.set(change.surface, change);
    const error = await this.transport.ask({ type: "set_view", ...change }).catch((error: Error) => error);
    // A lost connection has no code. Like a session that has ended, it leaves the change to be stored later.
    const later = error && (!error.cause || error.cause === "session_ended");
    if (later || this.#unanswered.get(change.surface) !== change) return;
    this.#unanswered.delete(change.surface);
    if (!error) return;
    this.#cell(change.surface).value = before;
    this.onRefusal(error.message);
  }

  #cell(surface: string): Signal<SurfaceView> {
    const cell = this.#cells.get(surface) ?? signal<SurfaceView>({});
    this.#cells.set(surface, cell);
    return cell;
  }
}
