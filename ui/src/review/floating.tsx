// What floats beside a spot: the offer to comment on a selection, a box, and a thread.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import type { Spot } from "../wire";
import { CommentBox } from "./box";
import { isBlank } from "./boxes";
import { commentOnSelection, Finder, isInline, lastLineOf, selectedIn, selectionIn } from "./places";
import type { SurfaceReview } from "./state";
import { ThreadCard } from "./thread";

const GAP = 6;

interface FloatProps {
  review: SurfaceReview;
  /** What it stays beside, in the viewport. */
  rectOf(): DOMRect | undefined;
  /** Whether it lines up with the end of that, and not the start. */
  atEnd?: boolean;
  children: ComponentChildren;
}

/** It is placed in the surface's frame by its margins, so that it scrolls with the frame and the frame grows to hold it. */
function Float({ review, rectOf, atEnd, children }: FloatProps) {
  const element = useRef<HTMLDivElement>(null);
  const place = useRef(() => {});
  place.current = () => {
    const own = element.current;
    const frame = own?.parentElement?.getBoundingClientRect();
    const surface = own?.parentElement?.firstElementChild?.getBoundingClientRect();
    const rect = rectOf();
    if (!own || !frame || !surface || !rect) return;
    const width = own.offsetWidth;
    const left = Math.min(atEnd ? rect.right - width / 2 : rect.left, surface.right - width - GAP);
    // Of a whole component, it is the top that is pointed at.
    const bottom = rect.height > innerHeight / 3 ? Math.max(rect.top, 0) + 40 : rect.bottom;
    const top = Math.min(Math.max(bottom, surface.top), surface.bottom) + GAP;
    own.style.marginLeft = `${Math.max(left - frame.left, Math.min(GAP, frame.width - width))}px`;
    own.style.marginTop = `${top - frame.top}px`;
  };
  useLayoutEffect(() => place.current());
  useEffect(() => {
    const surface = review.frame?.firstElementChild as Element;
    let frame = 0;
    const moved = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => place.current());
    };
    const resized = new ResizeObserver(moved);
    resized.observe(surface);
    surface.addEventListener("scroll", moved, true);
    surface.addEventListener("click", moved, true);
    return () => {
      resized.disconnect();
      surface.removeEventListener("scroll", moved, true);
      surface.removeEventListener("click", moved, true);
      cancelAnimationFrame(frame);
    };
  }, []);
  return (
    <div ref={element} class="review-float" data-review-ui>
      {children}
    </div>
  );
}

/** The button that a selection offers, once the user has let go of it. */
export function Offer({ review }: { review: SurfaceReview }) {
  const [offered, offer] = useState<Range>();
  useLayoutEffect(() => {
    const listening = new AbortController();
    let pressed = document.body.matches(":active");
    const update = () => {
      const range = pressed ? undefined : selectionIn(review);
      offer(range && selectedIn(review, range) ? range.cloneRange() : undefined);
    };
    const press = ({ type, target, pointerType }: PointerEvent) => {
      if ((target as Element).closest?.(".review-offer")) return;
      pressed = type === "pointerdown" && pointerType === "mouse";
      setTimeout(() => listening.signal.aborted || update());
    };
    const options = { signal: listening.signal, capture: true };
    for (const type of ["pointerdown", "pointerup", "pointercancel"] as const)
      document.addEventListener(type, press, options);
    document.addEventListener("selectionchange", update, options);
    update();
    return () => listening.abort();
  }, [review]);

  if (!offered) return null;
  return (
    <Float review={review} rectOf={() => endOf(review, offered)} atEnd>
      <button
        type="button"
        class="button button-small review-offer"
        title="Comment (c)"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => commentOnSelection(review)}
      >
        <Icon name="comment" size={14} />
        Comment
      </button>
    </Float>
  );
}

/** A triple click ends in whatever follows the paragraph, so the end is that of the words. */
function endOf(review: SurfaceReview, range: Range): DOMRect | undefined {
  const last = selectedIn(review, range)?.spots.at(-1);
  return lastLineOf((last && new Finder(review).rangeOf(last)) ?? range);
}

/** The boxes that no component draws, and the thread that the user is on unless the list shows it. */
export function Floating({ review, listed }: { review: SurfaceReview; listed: boolean }) {
  const boxes = review.openBoxes.value.filter(
    (box) => review.isAtSpot(box) && !isInline(review, box.spots.at(-1)),
  );
  const current = review.current.value;
  const thread = current && !listed ? review.threads.value.find(({ key }) => key === current) : undefined;
  const place = thread?.places.at(-1);
  const beside = (spot?: Spot) => () => spot && new Finder(review).rectOf(spot);

  useEffect(() => {
    const away = ({ target }: Event) => {
      if ((target as Element).closest("[data-review-ui]")) return;
      review.current.value = undefined;
      for (const box of review.openBoxes.peek()) {
        const floats = box.spots[0]?.selection && !isInline(review, box.spots[0]);
        if (floats && isBlank(review.boxes.body(box))) review.boxes.close(box);
      }
    };
    const { frame } = review;
    frame?.addEventListener("pointerdown", away);
    return () => frame?.removeEventListener("pointerdown", away);
  }, [review]);

  return (
    <>
      {boxes.map((box) => (
        <Float key={box.id} review={review} rectOf={beside(box.spots.at(-1))}>
          <CommentBox box={box} />
        </Float>
      ))}
      {thread && place && !isInline(review, thread.places[0]) && (
        <Float key={thread.key} review={review} rectOf={beside(place)}>
          <ThreadCard thread={thread} />
        </Float>
      )}
    </>
  );
}
