// How a diff's lines take part in a review: pointing at them, finding a thread among them, and the keys.

import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Choice, takesComments, useGutter } from "../code/gutter";
import { type Attention, hasLine } from "../code/notes";
import { selectedLines, selectionIn } from "../code/selection";
import { useKeys, useReview, useTarget } from "../review/hooks";
import type { Spot } from "../wire";
import type { Comments } from "./comments";
import type { Content } from "./content";
import { columnOf } from "./copy";
import { positionOfRow, rowAtTop } from "./drawn";
import { type Entry, type Layout, nextChange, type Position } from "./layout";
import type { Side } from "./lines";
import type { Reading } from "./reading";
import { entryFinder, type Line, lastLineOf, lineAt, spotBetween, spotOfFile, textOf } from "./spots";

interface Props {
  scroller: RefObject<HTMLElement | null>;
  layout: Layout;
  content: Content;
  reading: Reading;
}

/** Answers for the diff as a whole, which it must do even while it has no files to show. */
export function useThreads(content: Content, reading: Reading, comments: Comments): void {
  const review = useReview();
  const entryOf = useMemo(() => entryFinder(content), [content]);
  const sought = reading.sought.value;

  useTarget(
    {
      shown: { version: content.held.version },
      draws: (spot) => !spot.pin && !!entryOf(spot),
      reveal(place) {
        // What has not changed since the round is only in the whole diff.
        if (review && content.held.since && place.side && !entryOf(place)) review.since.value = undefined;
        return new Promise<void>((done) => {
          reading.sought.peek()?.done();
          reading.sought.value = { spot: place, done };
        });
      },
    },
    content,
  );
  useLayoutEffect(() => {
    const entry = sought && entryOf(sought.spot);
    if (!sought || (!entry && content.held.since && !review?.since.peek())) return;
    reading.sought.value = undefined;
    if (entry) {
      const line = lastLineOf(entry, sought.spot);
      reading.unfoldAround(entry, sought.spot);
      reading.go({ entry, row: line && [line.stretch, line.offset] });
    }
    sought.done();
  }, [sought, content]);

  // A box that comes back after a reload must not be left in what is folded away.
  const boxes = [...comments.values()].flatMap(({ all }) => all.filter(({ box }) => box));
  useLayoutEffect(() => {
    for (const { spot } of boxes) {
      const entry = entryOf(spot) as Entry;
      if (reading.isFolded(entry)) reading.fold(entry, false);
      reading.unfoldAround(entry, spot);
    }
  }, [content, boxes.map(({ key }) => key).join()]);
}

/** Lets the user point at lines. It returns what they are pointing at. */
export function usePointing({ scroller, layout, content }: Props): Attention {
  const review = useReview();
  const entryOf = useMemo(() => entryFinder(content), [content]);

  function lineOf(element: HTMLElement): Line | undefined {
    const entry = layout.blocks[positionOfRow(element)?.index ?? -1]?.entry;
    return (
      entry && lineAt(entry, element.dataset.side as Side, numberOf(element, element.dataset.side as Side))
    );
  }
  function between(anchor: Line, head: Line): Choice | undefined {
    const spot = spotBetween(content, anchor, head);
    return spot && { spot, quote: textOf(content, anchor.entry, spot) };
  }
  /** The drawn code of a spot's lines. */
  function codeOf(spot: Spot): Element[] {
    const { side = "new" } = spot;
    const start = layout.starts.get(entryOf(spot)?.id ?? "");
    if (start === undefined) return [];
    const file = scroller.current?.querySelector(`.diff-file[data-start="${start}"]`);
    const lines = file?.querySelectorAll<HTMLElement>(
      `.diff-lines > .diff-line, .diff-pair > [data-side=${side}]`,
    );
    return [...(lines ?? [])].flatMap(
      (line) => (hasLine(spot, numberOf(line, side)) && line.lastElementChild) || [],
    );
  }

  function spotOf(range: Range): Choice | undefined {
    const column = columnOf(getSelection()) + 1;
    const drawn = `.diff-lines > .diff-line > :last-child, .diff-pair > :nth-child(${column}) > :last-child`;
    const selected = selectedLines(range, scroller.current?.querySelectorAll(drawn) ?? []);
    const lines = selected.flatMap((code) => lineOf(code.parentElement as HTMLElement) ?? []);
    const [first] = lines;
    const last = lines.findLast(({ entry }) => entry === first?.entry);
    const choice = first && last && between(first, last);
    if (!choice) return undefined;
    const { line = 0, endLine = 0, side } = choice.spot;
    const own = codeOf(choice.spot);
    // Where some of its lines are not drawn, or belong to the other side, it is about whole lines.
    if (own.length !== endLine - line + 1 || own[0] !== selected[0] || own.at(-1) !== selected.at(-1))
      return choice;
    const selection = selectionIn(range, own);
    return { spot: { ...choice.spot, selection }, quote: side === "new" ? selection.text : undefined };
  }

  useTarget({ spotOf, elementsOf: codeOf });
  const chosen = useGutter(scroller, { lineOf, between }).value?.spot;
  const current = review?.current.value;
  return useMemo(() => ({ chosen, current }), [chosen, current]);
}

/** A line's number on one side, even if the patch gave none. It is NaN if the line is not on that side. */
function numberOf({ dataset }: HTMLElement, side: Side): number {
  return Number(dataset[side]);
}

export function useDiffKeys({ scroller, layout, content, reading }: Props): void {
  const review = useReview();

  /** The row with the focus, if it is in view. */
  function cursor(): Position | undefined {
    const focused = document.activeElement;
    if (!focused || !scroller.current?.contains(focused)) return undefined;
    const [view, own] = [scroller.current.getBoundingClientRect(), focused.getBoundingClientRect()];
    return own.bottom > view.top && own.top < view.bottom ? positionOfRow(focused) : undefined;
  }
  const listed = () => content.entries.filter(({ id }) => layout.starts.has(id));
  const file = () =>
    layout.blocks[cursor()?.index ?? -1]?.entry ?? listed().find(({ id }) => id === reading.current.peek());
  const focus = () => scroller.current?.focus({ preventScroll: true });

  function toChange(by: 1 | -1): void {
    const top = scroller.current && rowAtTop(scroller.current, layout);
    // A change in the first row in view has not been visited yet.
    const from = cursor() ?? (top ? { ...top, row: top.row - (by > 0 ? 1 : 0) } : { index: 0, row: -1 });
    const change = nextChange(layout, from, by);
    if (change) reading.go({ ...change, focus: true });
  }
  function toFile(by: 1 | -1): void {
    const entries = listed();
    const entry = entries[entries.indexOf(file() as Entry) + by];
    if (!entry) return;
    focus();
    reading.scrollTo({ entry });
  }
  function onFile(act: (entry: Entry) => unknown): boolean {
    const entry = file();
    if (!entry) return false;
    focus();
    reading.choose(entry);
    act(entry);
    return true;
  }

  useKeys([
    { key: "n", label: "Next change", run: () => toChange(1) },
    { key: "p", label: "Previous change", run: () => toChange(-1) },
    { key: "]", label: "Next file", run: () => toFile(1) },
    { key: "[", label: "Previous file", run: () => toFile(-1) },
    ...(takesComments(review)
      ? [
          {
            key: "v",
            label: "Mark the file as viewed, or not",
            run: () => onFile((entry) => reading.setViewed(entry, !reading.isViewed(entry))),
          },
          {
            key: "f",
            label: "Comment on the whole file",
            run: () => onFile((entry) => commentOnFile(content, reading, entry)),
          },
        ]
      : []),
  ]);
}

export function commentOnFile(content: Content, reading: Reading, entry: Entry): void {
  reading.review?.comment([spotOfFile(content, entry, entry.file.status === "deleted" ? "old" : "new")]);
  reading.go({ entry, unlessInView: true });
}
