// All that reviewing adds around a surface. It is loaded when the surface asks for a review, has a thread, or is selected in.

import "./review.css";
import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeptPlace } from "../markdown/place";
import { Bar } from "./bar";
import { batchOf } from "./batch";
import { Floating, Offer } from "./floating";
import { highlight } from "./highlights";
import { ReviewContext } from "./hooks";
import { Help } from "./keys";
import { List, looseBoxes } from "./list";
import { isInline } from "./places";
import { followStandings } from "./standings";
import type { SurfaceReview } from "./state";

export { step } from "./jump";
export { press } from "./keys";
export { SentBatch } from "./sent";

/** A tab of this width has room for the list beside the surface. */
const WIDE = 760;
/** In a narrow tab that is lower than this, the bar would cover half of the surface, and so follows it. */
const LOW = 420;

/** The list is at the side of a wide tab, a sheet at the foot of a narrow one, and follows a surface that is in no tab. */
interface Room {
  layout: "side" | "sheet" | "flow";
  height?: number;
}

function useRoom(frame: HTMLElement): Room {
  const tab = frame.parentElement?.matches("[role=tabpanel]") ? frame.parentElement : undefined;
  const measure = (): Room =>
    tab
      ? { layout: tab.offsetWidth >= WIDE ? "side" : "sheet", height: tab.clientHeight }
      : { layout: "flow" };
  const [room, setRoom] = useState(measure);
  useLayoutEffect(() => {
    if (!tab) return;
    const observer = new ResizeObserver(() => setRoom(measure()));
    observer.observe(tab);
    return () => observer.disconnect();
  }, [tab]);
  return room;
}

export function Layer({ review, seen }: { review: SurfaceReview; seen: { revision: number } }) {
  const frame = review.frame as HTMLElement;
  const { layout, height } = useRoom(frame);
  const follows = layout === "flow" || (layout === "sheet" && (height ?? 0) < LOW);
  const bar = useRef<HTMLDivElement>(null);
  const loose = useComputed(() => looseBoxes(review).length).value;
  const hasBar =
    useComputed(
      () =>
        review.threads.value.length > 0 ||
        review.rounds.value.length > 0 ||
        !!review.deleted.value ||
        (!review.readOnly && (!!review.surface.value?.review || !!batchOf(review).note)),
    ).value || loose > 0;
  // The list opens by itself for threads that would not be seen otherwise.
  const unseen = useComputed(() =>
    review.threads.value.some(({ places }) => !isInline(review, places[0])),
  ).value;
  const listed = hasBar && (review.listed.value ?? (loose > 0 || (unseen && layout !== "sheet")));

  useLayoutEffect(() => followStandings(review), [review]);
  useLayoutEffect(() => highlight(review, frame.firstElementChild as HTMLElement), [review]);
  useLayoutEffect(() => {
    if (loose > 0 && review.listed.peek() === false) review.listed.value = undefined;
  }, [loose]);
  const rounds = review.rounds.value;
  useLayoutEffect(() => {
    if (!rounds.some(({ number }) => number === review.since.peek())) review.since.value = undefined;
  }, [rounds]);
  useLayoutEffect(() => {
    if (!bar.current) return;
    frame.dataset.review = layout;
    const observer = new ResizeObserver(() => {
      if (!follows) frame.parentElement?.style.setProperty("--review-bar", `${bar.current?.offsetHeight}px`);
    });
    observer.observe(bar.current);
    return () => {
      observer.disconnect();
      delete frame.dataset.review;
      frame.parentElement?.style.removeProperty("--review-bar");
    };
  }, [hasBar, layout, follows]);
  // The list takes its width from the text.
  useKeptPlace(() => frame.firstElementChild, [listed && layout === "side"]);

  return (
    <>
      {!review.readOnly && <Offer review={review} />}
      <Floating review={review} listed={listed} />
      {hasBar && (
        <div class="review-foot" data-follows={follows}>
          {listed && <List review={review} height={height} />}
          <Bar {...{ review, listed, seen }} element={bar} />
        </div>
      )}
      {review.helping.value && <Help review={review} />}
    </>
  );
}

/** What is left of a closed surface in the timeline: its threads, and what was never sent. */
export function Closed({ review }: { review: SurfaceReview }) {
  useLayoutEffect(() => followStandings(review), [review]);
  const [open] = useState(review.hasUnsent || review.readOnly);
  const listed = review.listed.value ?? open;
  const title = review.info.value?.title ?? review.id;
  return (
    <ReviewContext.Provider value={review}>
      {/* biome-ignore lint/a11y/useSemanticElements: it is not a set of fields */}
      <div class="review-closed panel" role="group" aria-label={`Comments on ${title}`} data-review="flow">
        <p>
          <strong dir="auto">{title}</strong> <span class="text-caption">Closed</span>
        </p>
        <div class="review-foot">
          {listed && <List review={review} />}
          <Bar review={review} listed={listed} />
        </div>
      </div>
    </ReviewContext.Provider>
  );
}
