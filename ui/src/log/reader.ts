// Asks the server for a log's lines, counts and hits. The Go side is internal/scrollback.

import { batch, signal } from "@preact/signals";
import { coalesced } from "../data/live";
import type { Session } from "../session/session";
import type { ComponentRef, LogCounts, LogHit, LogWindow } from "../wire";
import { Viewport } from "./viewport";

export class LogReader {
  readonly viewport = new Viewport();
  readonly shown = signal<LogWindow>();
  /** Why the log cannot be read. */
  readonly failure = signal<string>();
  /** The file has been cleared or replaced while the user was reading it. */
  readonly restarted = signal(false);
  readonly search = signal("");
  /** The latest counts that are known. */
  readonly counts = signal<Omit<LogCounts, "edition">>({});
  /** The match or error that the user last went to. */
  readonly hit = signal<LogHit & { search: string }>();
  /** Requests for lines go one at a time, and those that wait share one. */
  #loading: Promise<void> = Promise.resolve();
  #waiting = false;
  /** Steps go in order too, so that each starts from the hit before. */
  #stepping: Promise<void> = Promise.resolve();

  constructor(
    readonly session: Session,
    readonly ref: ComponentRef,
  ) {}

  /** Resolves once the lines of the log as it is now are shown. The counts follow. */
  async refresh(): Promise<void> {
    await this.load();
    void this.#count();
  }

  load(): Promise<void> {
    if (this.#waiting) return this.#loading;
    this.#waiting = true;
    this.#loading = this.#loading.then(async () => {
      this.#waiting = false;
      try {
        const range = { ...this.ref, ...this.viewport.wanted(), search: this.search.peek() };
        this.#show(await this.session.ask({ type: "log_lines", ...range }));
      } catch (error) {
        this.#fail(error as Error);
      }
    });
    return this.#loading;
  }

  #show(next: LogWindow): void {
    const old = this.shown.peek();
    batch(() => {
      this.failure.value = undefined;
      if (next.missing && old) {
        this.shown.value = { ...old, missing: true };
        return;
      }
      if (old && old.edition !== next.edition) {
        this.restarted.value = !this.viewport.pinned;
        this.counts.value = {};
        this.hit.value = undefined;
      }
      this.shown.value = next;
    });
  }

  #fail({ message, cause }: Error): void {
    // Offline, the page says so itself, and asks again when it is back. A component that has changed is about to go.
    if (this.session.transport.status.peek() !== "online" || cause === "control_changed") return;
    batch(() => {
      this.failure.value = message;
      this.shown.value = undefined;
      this.counts.value = {};
    });
  }

  /** The server counts for a moment each time that it is asked. */
  readonly #count = coalesced(async () => {
    for (let numbered = false; ; ) {
      const shown = this.shown.peek();
      if (!shown || shown.missing || shown.saved) return;
      const search = this.search.peek();
      // Whatever fails here also fails the next request for lines, which reports it.
      const counts = await this.session.ask({ type: "log_count", ...this.ref, search }).catch(() => {});
      if (counts?.edition !== this.shown.peek()?.edition || !counts) return;
      if (search !== this.search.peek()) continue;
      this.counts.value = { ...this.counts.peek(), ...counts };
      if (counts.lines && !numbered) {
        numbered = true;
        await this.#loading;
        if (!this.shown.peek()?.lines[0]?.number) void this.load();
      }
      if (counts.errors !== undefined) return;
    }
  });

  /** Searches for a text, from the top of the view on. */
  find(search: string): void {
    const from = this.hit.peek()?.search ? this.hit.peek()?.at : undefined;
    batch(() => {
      this.search.value = search;
      this.hit.value = undefined;
      this.counts.value = { ...this.counts.peek(), matches: undefined };
    });
    void this.refresh();
    if (search) this.step(search, false, from ?? this.viewport.at);
  }

  /** Goes to the next or previous match of a search, or for "" error. At the end, the next error is the first. */
  step(search: string, back: boolean, start?: number): void {
    const outdated = () => search !== "" && search !== this.search.peek();
    this.#stepping = this.#stepping.then(async () => {
      if (outdated()) return;
      const last = this.hit.peek();
      const here = this.viewport.following.peek() && !search ? 0 : this.viewport.at;
      const from = start ?? (last?.search === search ? last.at + (back ? 0 : 1) : here);
      const hit = await this.session
        .ask({ type: "log_find", ...this.ref, search, from, back })
        .catch(() => {});
      if (!hit || outdated() || hit.edition !== this.shown.peek()?.edition) return;
      this.viewport.goTo(hit.at);
      this.hit.value = { ...hit, search };
      await this.load();
    });
  }

  toStart(): void {
    this.viewport.goTo(0);
    this.viewport.restore();
    void this.load();
  }

  toEnd(): void {
    if (this.viewport.scroller?.contains(getSelection()?.anchorNode ?? null))
      getSelection()?.removeAllRanges();
    batch(() => {
      this.viewport.following.value = true;
      this.restarted.value = false;
      this.hit.value = undefined;
    });
    this.viewport.restore(undefined, true);
    void this.load();
  }

  /** Goes to the line that starts at an offset. */
  async reveal(at: number): Promise<void> {
    this.viewport.goTo(at);
    this.viewport.restore();
    await this.load();
  }

  /** The whole log as plain text. An export has only its lines, and so has a log whose file is gone. */
  async text(): Promise<{ text: string; partial?: boolean }> {
    const shown = this.shown.peek();
    if (!shown?.saved && !shown?.missing) return this.session.ask({ type: "log_text", ...this.ref });
    const lines = shown.lines.map(
      ({ spans }, i) => spans.map(({ text }) => text).join("") + (shown.lines[i + 1]?.continued ? "" : "\n"),
    );
    return { text: lines.join(""), partial: shown.start > 0 || shown.end < shown.size };
  }
}
