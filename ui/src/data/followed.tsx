// A document that the server reads from files. It follows them, except while a change would get in the user's way.

import "./followed.css";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { delay } from "../delay";
import { same } from "../same";
import { type Session, useSession } from "../session/session";
import { useScope } from "../surface/scope";
import { coalesced, watchSource } from "./live";

/** How long a file may be missing before that is shown. Some editors save by moving the old one away first. */
const GRACE_MS = 400;

interface Reading<T> {
  /** The last that could be read. It stays through an error. */
  value?: T;
  error?: Error;
}

export interface Followed<T> extends Reading<T> {
  /** Shows the document as it is now. It is set only while a change is kept back. */
  refresh?: () => void;
}

/** What is kept of a document while it is out of view, so that coming back to it changes nothing. */
interface Kept<T> {
  /** The node and the inputs that `shown` is for. */
  subject: unknown[];
  shown: Reading<T>;
  latest: Reading<T>;
}

interface Options<T> {
  /** A component that shows one of several documents names it. */
  part?: string;
  /** How the user has chosen to see the document. It is loaded again when they change. */
  inputs?: unknown[];
  /** Loads the version that is shown under new inputs, so that those let in no change that is kept back. */
  reload?(shown: T): Promise<T>;
}

/**
 * Loads a component's document, and again whenever its files change. A change is kept back while the user has a
 * selection in `element` or unsent comments on the surface, or the surface is a question. A redraw is always shown.
 *
 * `load` is given its last result, and must return that very value if nothing has changed.
 */
export function useFollowed<T>(
  node: { key: string },
  element: RefObject<Element | null>,
  load: (last: T | undefined) => Promise<T>,
  { part = "", inputs = [], reload }: Options<T> = {},
): Followed<T> {
  const session = useSession();
  const scope = useScope();
  const kept = scope.keep<Kept<T>>(`followed ${node.key} ${part}`, () => ({
    subject: [],
    shown: {},
    latest: {},
  }));
  const [, redraw] = useState({});
  const loader = useRef(load);
  loader.current = load;
  const subject = [node, part, ...inputs];

  const isHeld = () =>
    isQuestion(session, scope.id) || session.reviews.of(scope.id).hasUnsent || hasSelection(element.current);
  function show(): void {
    kept.shown = kept.latest;
    redraw({});
  }

  useLayoutEffect(() => {
    let current = true;
    const isNew = () => !same(subject, kept.subject);
    const read = (): Promise<Reading<T>> =>
      loader.current(kept.latest.value).then(
        (value) => ({ value }),
        (error: Error) => ({ value: kept.latest.value, error }),
      );

    async function keepVersion(shown: T): Promise<void> {
      // A version that is gone gives way to the latest.
      const value = await reload?.(shown).catch(() => undefined);
      if (!current || value === undefined) return;
      Object.assign(kept, { subject, latest: { value } });
      show();
    }

    async function update(): Promise<void> {
      if (isNew() && kept.subject[0] === node && kept.shown.value && isHeld())
        await keepVersion(kept.shown.value);
      let reading = await read();
      if (reading.error && !kept.latest.error && !isNew()) {
        await delay(GRACE_MS);
        if (current) reading = await read();
      }
      // The page says that it is offline, and asks again when it is back.
      if (!current || session.transport.status.peek() !== "online") return;
      kept.latest = reading;
      if (isNew() || kept.shown.value === undefined || isSame(reading, kept.shown) || !isHeld()) show();
      else redraw({});
      kept.subject = subject;
    }

    const changed = coalesced(async () => {
      if (!current) return;
      const updated = update();
      scope.holdPaint(updated);
      await updated;
    });
    const stop = watchSource(session, scope.id, node.key, changed);
    return () => {
      current = false;
      stop();
    };
  }, subject);

  const behind = kept.latest !== kept.shown;
  useLayoutEffect(() => (behind ? whenSelectionSettles(() => isHeld() || show()) : undefined), [behind]);
  return { ...kept.shown, refresh: behind ? show : undefined };
}

/** Offers the change that {@link useFollowed} keeps back, if there is one. It belongs in the document's header. */
export function Refresh({ of: { refresh } }: { of: Followed<unknown> }) {
  if (!refresh) return null;
  return (
    <span class="refresh" role="status">
      Changed on disk
      <button type="button" class="button button-small" onClick={refresh}>
        Refresh
      </button>
    </span>
  );
}

function isSame<T>(a: Reading<T>, b: Reading<T>): boolean {
  return a.value === b.value && a.error?.message === b.error?.message;
}

/** The user must not approve text that changed under their eyes. */
function isQuestion(session: Session, id: string): boolean {
  const surface = session.surfaces.peek().get(id);
  return surface?.target === "inline" || !!surface?.waited || !!surface?.review;
}

/** A frame has a selection of its own, for which it is marked. */
function hasSelection(element: Element | null): boolean {
  if (element?.querySelector("iframe[data-selected]")) return true;
  const selection = getSelection();
  return !!element && selection?.type === "Range" && selection.getRangeAt(0).intersectsNode(element);
}

/** Calls `settled` when the selection has changed, but not during a press, which may be the start of another. */
function whenSelectionSettles(settled: () => void): () => void {
  const listening = new AbortController();
  let pressed = false;
  const press = (event: Event) => {
    pressed = event.type === "pointerdown";
    // The click comes first, so that it lands on what the user aimed at.
    if (!pressed) setTimeout(() => listening.signal.aborted || settled());
  };
  const options = { signal: listening.signal, capture: true };
  for (const type of ["pointerdown", "pointerup", "pointercancel"])
    document.addEventListener(type, press, options);
  document.addEventListener("selectionchange", () => pressed || settled(), options);
  return () => listening.abort();
}
