// Which rows of a long table are in view, and where the user has scrolled to.

import { signal } from "@preact/signals";
import { useContext, useLayoutEffect, useMemo, useReducer, useRef } from "preact/hooks";
import { ScopeContext } from "../surface/scope";
import type * as Library from "./virtual";

/** Of a row with one line, as in table.css. */
export const ROW_HEIGHT = 35;
/** How many rows a scroller holds. Browsers bound the height of an element. */
export const MAX_SCROLLED = 200_000;

/** A scroll position that outlives the element. Rows that wrap differ in height, so it counts rows. */
export interface Place {
  row: number;
  /** How many pixels of that row are scrolled out of view. */
  inset: number;
  left: number;
  /** The user has scrolled to the last row, and so stays with it as more arrive. */
  atEnd: boolean;
}

type List = Library.Virtualizer<HTMLDivElement, HTMLElement>;

const loaded = signal<typeof Library>();

/** The library, once it has come. Until then a long table has no rows, and its surface is not painted. */
function useLibrary(wanted: boolean): typeof Library | undefined {
  const scope = useContext(ScopeContext);
  useLayoutEffect(() => {
    if (!wanted || loaded.peek()) return;
    const loading = import("./virtual").then((library) => {
      loaded.value = library;
    });
    scope?.holdPaint(loading);
  }, [wanted]);
  return loaded.value;
}

/**
 * Says which of `count` rows to draw in `scroller`, and how much space stands for the others: all of them
 * and none, unless `windowed`. If their text `wraps`, it measures rows by their `data-index`.
 * It starts at `place` and keeps that up to date.
 */
export function useScroller(count: number, windowed: boolean, wraps: boolean, place: Place) {
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useReducer((n: number, _: List) => n + 1, 0);
  const library = useLibrary(windowed);
  const options = ({
    elementScroll,
    observeElementOffset,
    observeElementRect,
  }: typeof Library): Parameters<List["setOptions"]>[0] => ({
    count,
    enabled: windowed,
    overscan: 8,
    initialRect: { width: 0, height: 600 },
    initialOffset: Math.min(place.row, count) * ROW_HEIGHT + place.inset,
    estimateSize: () => ROW_HEIGHT,
    getScrollElement: () => scroller.current,
    scrollToFn: elementScroll,
    observeElementOffset,
    onChange: redraw,
    // Folded away, everything measures zero. The last real sizes stand until it is shown again.
    observeElementRect: (self, report) => observeElementRect(self, (rect) => rect.height && report(rect)),
    measureElement: (row, _, self) =>
      row.offsetHeight || (self.itemSizeCache.get(self.indexFromElement(row)) ?? ROW_HEIGHT),
  });
  const list = useMemo(() => library && new library.Virtualizer(options(library)), [library]);
  if (library && list) {
    list.setOptions(options(library));
    // The row at the top holds still while those above it are measured.
    list.shouldAdjustScrollPositionOnItemSizeChange = ({ index }) => index < place.row;
  }
  useLayoutEffect(() => {
    list?._willUpdate();
    if (!list || !windowed || !wraps) return;
    scroller.current?.querySelectorAll<HTMLElement>("[data-index]").forEach(list.measureElement);
    // Lets go of the rows that have left.
    list.measureElement(null);
  });
  useLayoutEffect(() => list?._didMount(), [list]);
  const height = list?.getTotalSize() ?? 0;
  // Rows that wrap also grow when their cells arrive.
  useLayoutEffect(() => {
    if (place.atEnd) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [count, height]);

  const items = list?.getVirtualItems() ?? [];
  return {
    scroller,
    indexes: windowed ? items.map((item) => item.index) : Array.from({ length: count }, (_, i) => i),
    above: items[0]?.start ?? 0,
    below: height - (items.at(-1)?.end ?? 0),
    /** Undoes the reset that comes with being moved in the document. */
    restore() {
      const element = scroller.current;
      if (!element) return;
      element.scrollTop ||= list?.scrollOffset ?? 0;
      element.scrollLeft ||= place.left;
    },
    /** Goes to the first row. The list is told at once, or `restore` would undo it before the scroll event. */
    rewind() {
      scroller.current?.scrollTo({ top: 0 });
      if (!list) return;
      list.scrollOffset = 0;
      redraw(list);
    },
    /** The browser's own End would stop short, since rows grow as they are measured. Home matches it. */
    onKeyDown(event: KeyboardEvent) {
      if (!list || !windowed || (event.key !== "End" && event.key !== "Home")) return;
      event.preventDefault();
      if (event.key === "End") list.scrollToEnd();
      else list.scrollToOffset(0);
    },
    onScroll({ scrollTop, scrollLeft, scrollHeight, clientHeight }: HTMLElement) {
      const top = list?.getVirtualItemForOffset(scrollTop);
      place.row = top?.index ?? 0;
      place.inset = Math.min(scrollTop - (top?.start ?? 0), ROW_HEIGHT - 1);
      place.left = scrollLeft;
      place.atEnd = scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 1;
    },
  };
}
