import type { SessionRow } from "../wire";

/** The session that a tab shows, or has failed to. */
export interface Shown {
  id?: string;
  project?: string;
  /** The user went there to read it, knowing that it had ended. */
  isRead: boolean;
}

/** Decides when a tab goes to another session by itself. */
export class Follower {
  /** The sessions that were running when the tab's own last was. */
  #beside?: Set<string>;
  #last?: Set<string>;

  /**
   * Takes the running sessions, and returns the one to go to. A tab whose session has ended goes to one that has started since,
   * and the front tab goes to one that the user has just started with a command.
   */
  next(running: readonly SessionRow[], shown: Shown, isFront: boolean): SessionRow | undefined {
    const ids = new Set(running.map(({ id }) => id));
    const last = this.#last ?? ids;
    this.#last = ids;
    if (ids.has(shown.id ?? "") || shown.isRead) this.#beside = ids;
    this.#beside ??= shown.id ? ids : new Set();
    const started = running.filter(({ id }) => !this.#beside?.has(id));
    return (
      running.find(({ id, requested }) => isFront && requested && id !== shown.id && !last.has(id)) ??
      started.find(({ project }) => project === shown.project) ??
      (isFront ? started[0] : undefined)
    );
  }
}
