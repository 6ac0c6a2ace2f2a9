// Which blocks of a diff are drawn, and keeping the row at the top still while those around it change.

import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type Range,
  Virtualizer,
} from "@tanstack/virtual-core";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { absorbGrowth, coveredIn, elementAt, heightsOfComments, rowAtTop } from "./drawn";
import {
  type Block,
  estimatedHeight,
  HEIGHTS,
  type Layout,
  locate,
  locateLine,
  type Position,
  positionOf,
  spotAt,
} from "./layout";
import type { Goal, Place, Reading } from "./reading";

type List = Virtualizer<HTMLDivElement, HTMLElement>;

interface LastDraw {
  layout?: Layout;
  comments?: unknown;
  /** Those of the comments that were drawn. */
  heights: Map<Element, number>;
  scrolledTo?: number;
  berth?: Element | null;
  width?: number;
  filtered?: boolean;
}

/** A diff of up to this many pixels is drawn whole, so that it can be printed. */
const WHOLE = 4000;
/** How many pixels are drawn beyond each end of the view. */
const AHEAD = 300;

/** How many times the blocks may be drawn and measured again before the browser gets its turn. */
const PASSES = 6;

/** A draw changes sizes, and so can ask for another. However long that goes on, the page stays alive. */
function useRedraw(): () => void {
  const [, setDraws] = useState(0);
  return useMemo(() => {
    const draw = () => setDraws((n) => n + 1);
    let passes = 0;
    let pause: ReturnType<typeof setTimeout> | undefined;
    return () => {
      if (pause === undefined) {
        pause = setTimeout(() => {
          const owed = passes > PASSES;
          [passes, pause] = [0, undefined];
          if (owed) draw();
        });
      }
      if (++passes <= PASSES) draw();
    };
  }, []);
}

/** `comments` is anything that changes when those among the lines do. */
export function useWindow(layout: Layout, reading: Reading, comments: unknown) {
  const scroller = useRef<HTMLDivElement>(null);
  const redraw = useRedraw();
  const last = useRef<LastDraw>({ heights: new Map() }).current;
  const { blocks } = layout;
  const element = scroller.current;
  const kept = element && last.layout ? inUse(element, last.layout, layout) : [];

  const options: ConstructorParameters<typeof Virtualizer<HTMLDivElement, HTMLElement>>[0] = {
    count: blocks.length,
    overscan: 1,
    initialRect: { width: 0, height: innerHeight },
    getItemKey: useMemo(() => (index: number) => blocks[index]?.key ?? index, [blocks]),
    estimateSize: (index) => estimatedHeight(blocks[index] as Block),
    rangeExtractor: (range) => toDraw(layout, range, kept),
    getScrollElement: () => scroller.current,
    scrollToFn: elementScroll,
    observeElementOffset,
    onChange: redraw,
    // Folded away, everything measures zero. The last real sizes stand until it is shown again.
    observeElementRect: (self, report) =>
      observeElementRect(self, (rect) => {
        if (!rect.height) return;
        report(rect);
        redraw();
      }),
    measureElement: (block, _, self) =>
      block.offsetHeight || (self.measurementsCache[self.indexFromElement(block)]?.size ?? 0),
  };
  const [list] = useState<List>(() => new Virtualizer(options));

  // The elements are still those of the last draw, so this is where the user is looking. But a redraw that moves
  // the diff to another berth resets its scroll position, and a new width has already wrapped the lines anew.
  const moved = element?.closest(".berth") !== last.berth || element?.clientWidth !== last.width;
  if (element?.clientHeight && last.layout && !moved) {
    absorbGrowth(element, last.heights);
    // The top of the few files that a filter leaves is not the top of the diff, if the user went to the first.
    const wentThere = last.filtered && reading.place?.position.index === 0 && reading.place.inset === 0;
    reading.place = placeIn(element, last.layout, list) ?? (wentThere ? reading.place : undefined);
  }
  const steady = last.layout === layout && last.comments === comments;
  const atEnd = !!element && steady && element.scrollTop > 0 && isAtEnd(element);
  const goal = reading.goal.value;
  const place = (goal && placeOf(goal, layout, element, last.layout)) ?? carriedOver(reading.place, layout);

  list.setOptions(options);
  list.shouldAdjustScrollPositionOnItemSizeChange = () => false;
  list.getTotalSize();
  if (place) kept.push(place.position.index);
  if (goal || last.layout !== layout) {
    const start = place && list.measurementsCache[place.position.index]?.start;
    list.scrollOffset = Math.max(
      place ? (start ?? 0) + place.position.row * HEIGHTS.row - place.inset : 0,
      0,
    );
  }
  const items = list.getVirtualItems();

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const changed = last.layout !== layout;
    last.layout = layout;
    last.comments = comments;
    last.filtered = !!reading.filter.peek();
    last.heights = heightsOfComments(element);
    last.berth = element.closest(".berth");
    last.width = element.clientWidth;
    list._willUpdate();
    const row = place && elementAt(element, place.position);
    let top = changed ? 0 : element.scrollTop;
    if (row) top = element.scrollTop + topIn(element, row) - place.inset;
    if (atEnd && !goal) top = element.scrollHeight - element.clientHeight;
    if (Math.abs(top - element.scrollTop) >= 1) {
      element.scrollTop = top;
      last.scrolledTo = element.scrollTop;
    }
    if (element.clientHeight && Math.abs(element.scrollTop - (list.scrollOffset ?? 0)) >= 1) {
      list.scrollOffset = element.scrollTop;
      redraw();
    }
    reading.place = place;
    if (goal?.focus && row) focusLine(row as HTMLElement);
    if (goal) reading.goal.value = undefined;
    else if (changed) follow();
    for (const block of element.querySelectorAll<HTMLElement>(".diff-file > [data-index]")) {
      list.measureElement(block);
      // During a scroll the list would wait for the next frame. Until then, the height of a block that wraps would move the
      // view to where the block is not drawn, and its estimate back again.
      if (block.offsetHeight) list.resizeItem(list.indexFromElement(block), block.offsetHeight);
    }
    // Lets go of the blocks that have left.
    list.measureElement(null);
  });
  useLayoutEffect(() => list._didMount(), []);

  function follow(): void {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const top = list.getVirtualItemForOffset(scrollTop + 1)?.index ?? 0;
    const bottom = list.getVirtualItemForOffset(scrollTop + clientHeight - 1)?.index ?? top;
    const start = layout.starts.get(reading.chosen ?? "") ?? -1;
    if (start < top || start > bottom) reading.chosen = undefined;
    reading.current.value = reading.chosen ?? (blocks[top]?.entry ?? blocks[top + 1]?.entry)?.id;
  }

  return {
    scroller,
    items,
    below: list.getTotalSize() - (items.at(-1)?.end ?? 0),
    onScroll() {
      // Going to a line leaves its file the current one.
      if (scroller.current?.scrollTop !== last.scrolledTo) follow();
    },
    /** The browser's own End would stop short, since blocks grow as they are measured. Home matches it. */
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "End" && event.key !== "Home") return;
      if (event.shiftKey || (event.target as Element).closest(".diff-under")) return;
      event.preventDefault();
      scroller.current?.scrollTo({ top: event.key === "End" ? scroller.current.scrollHeight : 0 });
    },
  };
}

/** The blocks in and near the view, those that are `kept`, and the headers of their files and of the next. */
function toDraw({ blocks, starts, headers }: Layout, range: Range, kept: number[]): number[] {
  const height = (index: number) => estimatedHeight(blocks[index] as Block);
  const reach = (from: number, step: number, pixels: number) => {
    let index = from;
    for (let left = pixels; left > 0 && blocks[index + step]; left -= height(index)) index += step;
    return index;
  };
  const whole = reach(0, 1, WHOLE) === blocks.length - 1;
  const startIndex = whole ? 0 : reach(range.startIndex, -1, AHEAD);
  const endIndex = whole ? blocks.length - 1 : reach(range.endIndex, 1, AHEAD);
  const drawn = new Set([...defaultRangeExtractor({ ...range, startIndex, endIndex, overscan: 0 }), ...kept]);
  if (headers) {
    // Tab then always has a next file to go to.
    let next = endIndex + 1;
    while (blocks[next] && blocks[next]?.kind !== "header") next++;
    drawn.add(next);
    for (const index of drawn) drawn.add(starts.get(blocks[index]?.entry?.id ?? "") ?? index);
  }
  return [...drawn].filter((index) => blocks[index]).sort((a, b) => a - b);
}

/** The blocks that hold the focus or an end of the selection, which would be lost with them. */
function inUse(scroller: HTMLElement, drawn: Layout, layout: Layout): number[] {
  const selection = getSelection();
  return [document.activeElement, selection?.anchorNode, selection?.focusNode].flatMap((node) => {
    const inside = node && scroller.contains(node) && (node instanceof Element ? node : node.parentElement);
    const index = Number((inside ? inside.closest<HTMLElement>("[data-index]") : null)?.dataset.index);
    const block = drawn.blocks[index];
    if (!block) return [];
    return drawn === layout ? index : layout.blocks.findIndex(({ key }) => key === block.key);
  });
}

function isAtEnd({ scrollTop, clientHeight, scrollHeight }: HTMLElement): boolean {
  return scrollTop + clientHeight >= scrollHeight - 1;
}

/** How far below the scroller's top an element is. A sticky header counts as where it would be. */
function topIn(scroller: HTMLElement, element: Element): number {
  const box = element.matches(".diff-header") ? (element.parentElement as Element) : element;
  return box.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
}

/** An export's lines have no buttons, so there the row itself is the cursor. */
function focusLine(row: HTMLElement): void {
  const button = [...row.querySelectorAll("button")].at(-1);
  if (!button) row.tabIndex = -1;
  (button ?? row).focus({ preventScroll: true });
}

/** The first row that no header covers. */
function placeIn(scroller: HTMLElement, layout: Layout, list: List): Place | undefined {
  if (scroller.scrollTop === 0) return undefined;
  const at = (position: Position, inset: number) => ({
    layout,
    position,
    spot: spotAt(layout, position),
    inset,
  });
  const position = rowAtTop(scroller, layout);
  const row = position && elementAt(scroller, position);
  if (row) return at(position, topIn(scroller, row));
  // The user has jumped to where nothing is drawn yet.
  const item = list.getVirtualItemForOffset(scroller.scrollTop + coveredIn(layout));
  return item && at({ index: item.index, row: 0 }, item.start - scroller.scrollTop);
}

/** The same place in another layout. If its file is gone, the next one takes over. */
function carriedOver(place: Place | undefined, layout: Layout): Place | undefined {
  if (!place || place.layout === layout) return place;
  const { spot, layout: old } = place;
  if (!spot) return layout.blocks[0] && { ...place, layout };
  const was = old.blocks[place.position.index];
  const index = was?.kind === "comments" ? layout.blocks.findIndex(({ key }) => key === was.key) : -1;
  if (index >= 0) return { ...place, layout, position: { index, row: 0 } };
  const position = locate(layout, spot);
  if (position) {
    const sameKind =
      (layout.blocks[position.index]?.kind === "header") ===
      (old.blocks[place.position.index]?.kind === "header");
    return { layout, position, spot, inset: sameKind ? place.inset : 0 };
  }
  for (const [id, start] of old.starts) {
    const next = start > place.position.index && locate(layout, { id });
    if (next) return { layout, position: next, spot: { id }, inset: 0 };
  }
  return undefined;
}

/** A file goes to the top. A line stays where it is if that is in view, and otherwise goes above the middle. */
function placeOf(
  goal: Goal,
  layout: Layout,
  scroller: HTMLElement | null,
  drawn?: Layout,
): Place | undefined {
  const { entry, line } = goal;
  const position = line === undefined ? positionOf(layout, entry, goal.row) : locateLine(layout, entry, line);
  if (!position || !scroller) return undefined;
  const place: Place = { layout, position, spot: spotAt(layout, position), inset: 0 };
  const topOf = (row?: Element | false) => (row ? topIn(scroller, row) : -1);
  if (line === undefined && !goal.row) {
    const index = drawn?.starts.get(entry.id) ?? -1;
    const top = goal.unlessInView ? topOf(elementAt(scroller, { index, row: 0 })) : -1;
    return top > 0 && top < scroller.clientHeight / 2 ? { ...place, inset: top } : place;
  }
  const top = topOf(drawn === layout && elementAt(scroller, position));
  const inView = top >= HEIGHTS.header && top < scroller.clientHeight - 2 * HEIGHTS.row;
  return { ...place, inset: inView ? top : Math.max(Math.round(scroller.clientHeight / 3), HEIGHTS.header) };
}
