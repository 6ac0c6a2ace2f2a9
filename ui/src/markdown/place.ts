// A browser keeps the reader's place by an element, but a redraw gives the same elements other texts.

import { useLayoutEffect, useRef } from "preact/hooks";
import { same } from "../same";
import { scrollerOf } from "../scroller";

const BLOCK = ".markdown [data-line]:not(:has([data-line]))";

/** Keeps the markdown that is being read in `root` where it is on the screen, through a draw with new `inputs`. */
export function useKeptPlace(root: () => Element | null | undefined, inputs: unknown[]): void {
  const last = useRef(inputs);
  const before = same(last.current, inputs) ? undefined : root();
  last.current = inputs;
  const noted = before ? inView(before) : [];
  useLayoutEffect(() => {
    const after = noted.length > 0 && root();
    if (!after) return;
    const blocks = blocksIn(after);
    for (const { text, top } of noted) {
      const block = blocks.get(text);
      if (block) return scrollerOf(after)?.scrollBy({ top: block.getBoundingClientRect().top - top });
    }
  });
}

/** The blocks by their text. One that shares its text with another is null. */
function blocksIn(root: Element): Map<string, Element | null> {
  const blocks = new Map<string, Element | null>();
  for (const block of root.querySelectorAll(BLOCK)) {
    const text = block.textContent.replace(/\s+/g, " ");
    if (block.getClientRects().length > 0) blocks.set(text, blocks.has(text) ? null : block);
  }
  return blocks;
}

/** The blocks in view, and then those above it, nearest first. There are none while the start is in view. */
function inView(root: Element): { text: string; top: number }[] {
  const edge = Math.max(scrollerOf(root)?.getBoundingClientRect().top ?? 0, 0);
  const whole = root.getBoundingClientRect();
  if (whole.top >= edge || whole.bottom <= edge) return [];
  const blocks = [...blocksIn(root)].flatMap(([text, block]) =>
    block ? { text, top: block.getBoundingClientRect().top } : [],
  );
  return [
    ...blocks.filter(({ top }) => top >= edge && top < innerHeight),
    ...blocks.filter(({ top }) => top < edge).reverse(),
  ];
}
