// Comments on a table's rows. A comment names its row by the row's content, and so follows it through sorting and
// through changes to the other rows.

import "./pins.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Note, notesIn } from "../code/notes";
import { selectedLines } from "../code/selection";
import { Icon } from "../icon";
import type { Box } from "../review/boxes";
import { useKeys, useReview, useTarget } from "../review/hooks";
import type { SurfaceReview } from "../review/state";
import { ownText, split } from "../review/text";
import { same } from "../same";
import { nextFrame } from "../surface/paint";
import { useScope } from "../surface/scope";
import { MAX_SCROLLED, ROW_HEIGHT } from "../table/scroller";
import type { Place, RowQuery, RowWindow, Spot } from "../wire";
import { Marker } from "./marker";

/** How many times the scroller is moved towards a row. Rows that wrap are only estimated until they are drawn. */
const ATTEMPTS = 12;

const isNumber = (row = "") => /^\d+$/.test(row);

interface Props {
  query: RowQuery;
  rows: RowWindow;
}

/** It belongs beside the table, in its scroller, and must be drawn whenever the rows are. */
export function RowPins({ query, rows }: Props) {
  const review = useReview() as SurfaceReview;
  const { session } = review;
  const { key } = query;
  const layer = useRef<HTMLDivElement>(null);
  const scroller = () => layer.current?.parentElement as HTMLElement;
  const drawnRows = () => [...scroller().querySelectorAll<HTMLElement>("[data-row]")];
  const indexOf = (row: Element) => Number(row.getAttribute("aria-rowindex")) - 2;
  const notes = notesIn(review, key).filter(({ spot }) => spot.row);

  // The window of an exported table names its rows by their numbers alone.
  const numbers = useScope().keep(`pinned rows ${key}`, () => new Map<string, number>());
  function rowOf(spot: Spot): HTMLElement | undefined {
    const stored = notes.some((note) => note.spot === spot && note.thread && !note.thread.pending);
    const name =
      rows.ids || isNumber(spot.row)
        ? spot.row
        : String(stored ? (spot as Place).order[1] : numbers.get(spot.row ?? ""));
    return drawnRows().find(({ dataset }) => dataset.row === name);
  }
  const locate = (row: string) => session.ask({ type: "row_place", ...query, row });

  // A number may name another row by the time that the comment is added, so a box exchanges it for the id at once.
  const unnamed = notes.flatMap(({ box, spot }) => (box && isNumber(spot.row) ? box : []));
  useLayoutEffect(() => {
    for (const box of unnamed) identify(box);
  }, [unnamed.map(({ id }) => id).join()]);
  async function identify(box: Box): Promise<void> {
    const spot = box.spots.at(-1) as Spot;
    const seen = rows.rows[rows.numbers?.indexOf(Number(spot.row)) ?? -1];
    const found = await locate(spot.row as string).catch(() => undefined);
    if (session.transport.status.peek() !== "online") return;
    const others = box.spots.slice(0, -1);
    if (found && same(found.cells, seen ?? found.cells)) {
      numbers.set(found.id, found.number);
      review.boxes.change(box, { spots: [...others, { ...spot, row: found.id }] });
    } else {
      const problem = "The row has just changed, so this comment is about the whole table.";
      review.boxes.change(box, { spots: [...others, { key }], problem });
    }
  }

  const chosenRow = () => scroller().querySelector<HTMLElement>("tr[data-current]");
  const comment = (row: HTMLElement | null) => row && review.comment([{ key, row: row.dataset.row }]);
  /** It takes the row with the focus, or else the one that the pointer or the arrow keys have chosen. */
  function commentAtHand(): boolean {
    const focused = drawnRows().find((row) => row.contains(document.activeElement));
    return scroller().matches(":hover, :focus-within") && !!comment(focused ?? chosenRow());
  }
  useKeys(review.readOnly ? [] : [{ key: "c", label: "Comment on a table's row", run: commentAtHand }]);

  async function reveal({ row, order }: Place): Promise<void> {
    // An export knows its rows only by their numbers.
    const found = row
      ? await locate(review.readOnly ? String(order[1]) : row).catch(() => undefined)
      : undefined;
    const index = found?.index ?? -1;
    for (let i = 0; i < ATTEMPTS && index >= 0 && layer.current; i++) {
      const drawn = [...scroller().querySelectorAll("tr[data-index]")];
      const wanted = drawn.find((one) => indexOf(one) === index);
      if (wanted) return wanted.scrollIntoView({ block: "center" });
      const pixels = (index - indexOf(drawn[drawn.length >> 1] as Element)) * ROW_HEIGHT;
      // A long way is a share of all the rows, as when the scrollbar is dragged.
      const far = Math.abs(pixels) > 100 * scroller().clientHeight;
      const step = far ? pixels * Math.min(MAX_SCROLLED / rows.count, 1) : pixels;
      scroller().scrollTop += step;
      await nextFrame();
    }
  }
  useTarget({
    reveal,
    spotOf(range) {
      const selection = split(range, ownText(scroller().closest("[data-key]") as HTMLElement));
      const [row, other] = selectedLines(range, drawnRows());
      return selection.text.trim()
        ? { spot: { key, selection, row: other ? undefined : row?.dataset.row } }
        : undefined;
    },
    rectOf(spot) {
      const rect = spot.row && rowOf(spot)?.getBoundingClientRect();
      return rect ? new DOMRect(scroller().getBoundingClientRect().right, rect.y, 0, rect.height) : undefined;
    },
  });

  const onRows = new Map<string | undefined, Note[]>();
  for (const note of notes) onRows.set(note.spot.row, [...(onRows.get(note.spot.row) ?? []), note]);
  /** Puts each row's markers, and the button, beside their rows. */
  function arrange(): void {
    const top = layer.current?.getBoundingClientRect().top ?? 0;
    const spots = [...onRows.values()].map(([note]) => note?.spot as Spot);
    const targets = [chosenRow(), ...spots.map(rowOf)];
    const tops = targets.map((row) => row?.getBoundingClientRect().top);
    ([...(layer.current?.children ?? [])] as HTMLElement[]).forEach((element, i) => {
      element.hidden = tops[i] === undefined;
      element.style.top = `${(tops[i] ?? top) - top}px`;
    });
  }
  useLayoutEffect(() => {
    const element = scroller();
    const observer = new ResizeObserver(arrange);
    observer.observe(element);
    const chosen = new MutationObserver(arrange);
    chosen.observe(element, { subtree: true, attributeFilter: ["data-current"] });
    arrange();
    return () => {
      observer.disconnect();
      chosen.disconnect();
    };
  });

  return (
    <div ref={layer} class="pin-rows" data-review-ui>
      <div>
        {!review.readOnly && (
          <button
            type="button"
            class="pin-row-button"
            aria-label="Comment on row"
            title="Comment on this row (c)"
            // The keys choose a row at the button that opens one.
            tabIndex={-1}
            onClick={() => comment(chosenRow())}
          >
            <Icon name="pin" size={13} />
          </button>
        )}
      </div>
      {[...onRows].map(([row, own]) => (
        <div key={row}>
          {own.map((note) => (
            <Marker key={note.key} note={note} />
          ))}
        </div>
      ))}
    </div>
  );
}
