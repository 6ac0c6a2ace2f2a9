// Comments on a log's lines, which are named by their offsets.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Choice, takesComments, useGutter } from "../code/gutter";
import { notesIn, shadeOf } from "../code/notes";
import { selectedLines, selectionIn } from "../code/selection";
import { useReview, useTarget } from "../review/hooks";
import { nextFrame } from "../surface/paint";
import type { LogLine, Spot } from "../wire";
import type { LogReader } from "./reader";

type Line = Pick<LogLine, "at" | "number">;

const has = ({ log }: Spot, at: number) => !!log && log.from <= at && at <= log.to;

export function useComments(scroller: RefObject<HTMLElement | null>, reader: LogReader) {
  const review = useReview();
  const { key } = reader.ref;
  const rows = () => [...(scroller.current?.querySelectorAll<HTMLElement>(".log-row") ?? [])];

  const lineOf = ({ dataset }: HTMLElement): Line => ({
    at: Number(dataset.at),
    number: Number(dataset.line) || undefined,
  });
  function between(anchor: Line, head: Line): Choice {
    const [first, last] = anchor.at <= head.at ? [anchor, head] : [head, anchor];
    return { spot: { key, log: { from: first.at, to: last.at }, line: first.number, endLine: last.number } };
  }
  useTarget({
    draws: ({ log }) => !!log,
    async reveal({ log }) {
      if (!log) return;
      await reader.reveal(log.to);
      await nextFrame();
    },
    spotOf(range) {
      const selected = selectedLines(range, rows());
      const [first, last] = [selected[0], selected.at(-1)];
      if (!first || !last) return undefined;
      return {
        spot: { ...between(lineOf(first), lineOf(last)).spot, selection: selectionIn(range, selected) },
      };
    },
    elementsOf: (spot) => rows().filter((row) => has(spot, lineOf(row).at)),
  });
  const chosen = useGutter(scroller, { lineOf, between }).value?.spot;
  const notes = notesIn(review, key).filter(({ spot }) => spot.log);

  // Once the log has started again, a box's offsets are those of other lines. It is then about the log as a whole.
  const edition = reader.shown.value?.edition;
  const last = useRef(edition);
  useLayoutEffect(() => {
    if (edition === undefined) return;
    if (last.current !== undefined && last.current !== edition)
      for (const { box } of notes) if (box) review?.boxes.change(box, { spots: [{ key }] });
    last.current = edition;
  }, [edition]);

  const attention = { chosen, current: review?.current.value };
  const replied = review?.openBoxes.value.map(({ thread }) => thread) ?? [];
  return {
    commentable: takesComments(review),
    /** The keys of the notes that have an open box. */
    writing: notes.filter(({ box, thread }) => box || replied.includes(thread?.id)).map(({ key }) => key),
    under: (at: number) => notes.filter(({ spot }) => spot.log?.to === at),
    shade: (at: number) => shadeOf(notes, attention, (spot) => has(spot, at)),
  };
}
