// Which of a surface's controls the user has answered.

import type { Component } from "../components.gen";
import type { Session } from "../session/session";
import type { MessageEntry, Source, Surface } from "../wire";

export function isQuestion(surface?: Surface): boolean {
  return surface?.target === "inline" || !!surface?.waited;
}

/** Whether the page no longer shows what a message was an answer to. */
export function isFormer({ surfaces }: Session, source: Source): boolean {
  const surface = surfaces.value.get(source.surface);
  return !surface || (surface.reworded ?? 0) > source.revision;
}

/** Whether a control's message has yet to reach the server. */
export function isSending({ outbox }: Session, surface: string, key: string): boolean {
  return outbox.pending.value.some(
    ({ request }) => request.type === "act" && request.surface === surface && request.key === key,
  );
}

/** A control's latest message, unless its surface has been drawn again or reworded since. */
export function standingAnswer(session: Session, id: string, key: string): MessageEntry | undefined {
  const answer = session.answers.value.get(id)?.get(key);
  const surface = answer && session.surfaces.value.get(id);
  if (!surface) return undefined;
  return (answer.source?.revision ?? 0) >= Math.max(surface.drawn ?? 0, surface.reworded ?? 0)
    ? answer
    : undefined;
}

/**
 * How a control stands. In a question, a row of buttons is one choice: the last that was pressed is "chosen", and the rest
 * are "passed". Elsewhere they are commands, of which the last is "done" until the surface changes.
 */
export function standingOf(session: Session, id: string, key: string) {
  const answers = session.answers.value.get(id);
  const surface = answers && session.surfaces.value.get(id);
  if (!surface) return undefined;
  const asks = isQuestion(surface);
  const rivals = asks
    ? rowOf(surface, key).flatMap((each) => standingAnswer(session, id, each) ?? [])
    : [...answers.values()].filter(({ source }) => source?.revision === surface.revision);
  const last = rivals.toSorted((a, b) => a.seq - b.seq).at(-1);
  if (last?.source?.key !== key) return last && asks ? "passed" : undefined;
  if (last.state === "held") return "held";
  return asks ? "chosen" : "done";
}

const rows = new WeakMap<Component, Map<string, string[]>>();

/** The keys of a button and of those that stand next to it. */
function rowOf({ root }: Surface, key: string): string[] {
  const known = rows.get(root) ?? findRows([root], new Map());
  rows.set(root, known);
  return known.get(key) ?? [key];
}

function findRows(siblings: Component[], found: Map<string, string[]>): Map<string, string[]> {
  let row: string[] = [];
  for (const node of siblings) {
    if (node.type === "button") {
      row.push(node.key);
      found.set(node.key, row);
    } else {
      row = [];
      if ("children" in node) findRows(node.children ?? [], found);
    }
  }
  return found;
}
