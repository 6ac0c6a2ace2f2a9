// What loads the rest of reviewing, when it is first needed.

import { computed, type ReadonlySignal } from "@preact/signals";
import { TAKES_KEYS } from "../keys";
import { lazy } from "../lazy";
import { same } from "../same";
import type { Session } from "../session/session";
import type { SurfaceReview } from "./state";

const Layer = lazy(async () => (await import("./layer")).Layer);
export const ClosedReview = lazy(async () => (await import("./layer")).Closed);
export const SentBatch = lazy(async () => (await import("./layer")).SentBatch);

interface Props {
  review: SurfaceReview;
  asked: boolean;
  seen: { revision: number };
}

export function Reviewing({ review, asked, seen }: Props) {
  return (asked || review.awake.value) && review.frame ? (
    <Layer key={review.frame} review={review} seen={seen} />
  ) : null;
}

/** The reviews of closed surfaces that have a thread, a note or a box. */
export function closedReviews({ reviews, surfaces }: Session): ReadonlySignal<SurfaceReview[]> {
  let last: SurfaceReview[] = [];
  return computed(() => {
    const ids = new Set([
      ...reviews.stored.value.keys(),
      ...reviews.boxes.all.value.map(({ surface }) => surface),
    ]);
    const now = [...ids]
      .filter((id) => !surfaces.value.has(id))
      .map((id) => reviews.of(id))
      .filter(
        ({ threads, openBoxes, info, deleted }) =>
          threads.value.length + openBoxes.value.length > 0 || info.value?.note || deleted.value,
      );
    if (!same(last, now)) last = now;
    return last;
  });
}

/** Listens for selections and keys. Returns a function that stops. */
export function listen({ reviews }: Session): () => void {
  function reviewAt(node: Node | null | undefined): SurfaceReview | undefined {
    const element = node instanceof Element ? node : node?.parentElement;
    const id = element?.closest<HTMLElement>("[data-surface]")?.dataset.surface;
    return id === undefined ? undefined : reviews.of(id);
  }
  function selected(): SurfaceReview | undefined {
    const selection = getSelection();
    return selection?.type === "Range"
      ? (reviewAt(selection.anchorNode) ?? reviewAt(selection.focusNode))
      : undefined;
  }
  function wake(): void {
    const review = selected();
    if (review) review.awake.value = true;
  }
  async function onKey(event: KeyboardEvent): Promise<void> {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const target = event.target as Element;
    const sends = key === "Enter" && shiftKey && (ctrlKey || metaKey) && !event.repeat;
    const modified = (ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph");
    if (event.defaultPrevented || event.isComposing || event.keyCode === 229) return;
    if (target.matches(TAKES_KEYS) && !(sends && target.closest(".review-bar"))) return;
    if (!sends && (modified || (key.length > 1 && key !== "Escape"))) return;
    const review =
      selected() ??
      reviewAt(target) ??
      reviewAt(document.querySelector(".tab-panels > * > :not([inert]) > [data-surface]")) ??
      reviewAt([...document.querySelectorAll(".timeline [data-surface]")].at(-1));
    if (review && (review.awake.value || review.keys.size > 0 || sends || key === "c" || key === "?"))
      (await import("./layer")).press(review, event);
  }
  document.addEventListener("selectionchange", wake);
  document.addEventListener("keydown", onKey);
  return () => {
    document.removeEventListener("selectionchange", wake);
    document.removeEventListener("keydown", onKey);
  };
}
