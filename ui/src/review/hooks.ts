// How a component takes part in its surface's review.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo } from "preact/hooks";
import { ScopeContext } from "../surface/scope";
import type { Place, Shown, Spot } from "../wire";
import type { Registered, SurfaceReview } from "./state";

/** What a component knows better than the surface does. */
export interface Target {
  /** The version of its document that it shows, which need not be the latest. */
  shown?: Shown;
  /** The ids of the threads whose pins it follows, and cannot find. */
  lost?: string[];
  /** Whether it draws a spot's thread and box itself. Any other floats beside its spot. */
  draws?(spot: Spot): boolean;
  /** Where a spot is in the viewport. */
  rectOf?(spot: Spot): DOMRect | undefined;
  /** Unfolds a place, and scrolls to it. */
  reveal?(place: Place): unknown;
  /** Shows the file that a trail of links leads to. */
  follow?(trail: string[]): unknown;
  /** The spot of a selection in it, with the text that a suggestion would replace. */
  spotOf?(range: Range): { spot: Spot; quote?: string } | undefined;
  /** The drawn lines that a spot's selection lies in. */
  elementsOf?(spot: Spot): Element[] | undefined;
}

/** A key that works while no text field has the focus. */
export interface Key {
  /** As a KeyboardEvent names it. */
  key: string;
  label: string;
  /** Returning false leaves the key to others. */
  run(): unknown;
}

export const ReviewContext = createContext<SurfaceReview | undefined>(undefined);
/** The file that a text shows. */
export const ShownContext = createContext<Shown | undefined>(undefined);

/** Undefined where nothing can be commented on: outside a surface, in a screenshot, and in a comment. */
export function useReview(): SurfaceReview | undefined {
  return useContext(ReviewContext);
}

/** The spot of the whole component, or of the file in it, that the caller is drawn in. */
export function useSpot(): Spot {
  const key = useContext(ScopeContext)?.key ?? "";
  const shown = useContext(ShownContext);
  return useMemo(() => ({ key, ...shown }), [key, shown]);
}

function useRegistered<T>(current: T): Registered<T> {
  const key = useContext(ScopeContext)?.key ?? "";
  return Object.assign(
    useMemo(() => ({ key }), [key]),
    { current },
  );
}

/** `view` is whatever else, beside `shown`, decides what it draws. */
export function useTarget(target: Target, view?: unknown): void {
  const review = useReview();
  const own = useRegistered(target);
  useLayoutEffect(() => {
    if (review) review.targets.value = [...review.targets.peek().filter((other) => other !== own), own];
  }, [review, own, view, JSON.stringify([target.shown, target.lost])]);
  useLayoutEffect(
    () => () => {
      if (review) review.targets.value = review.targets.peek().filter((other) => other !== own);
    },
    [review, own],
  );
}

export function useKeys(keys: Key[]): void {
  const review = useReview();
  const own = useRegistered(keys);
  useLayoutEffect(() => {
    review?.keys.add(own);
    return () => void review?.keys.delete(own);
  }, [review, own]);
}
