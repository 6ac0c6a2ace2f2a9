import "./pins.css";
import type { Note } from "../code/notes";
import { useReview } from "../review/hooks";
import type { SurfaceReview } from "../review/state";
import { numberOf } from "../review/threads";

interface Props {
  note: Note;
  style?: Record<string, string>;
  /** Is called before its thread opens. */
  onOpen?(): void;
}

/** The mark of one thread or box. That of a resolved thread shows only while the user is on it. */
export function Marker({ note: { key, thread }, style, onOpen }: Props) {
  const review = useReview() as SurfaceReview;
  const isCurrent = review.current.value === key;
  if (!thread) return <span class="pin" style={style} data-open />;
  if (thread.resolved && !isCurrent) return null;

  const open = (event: MouseEvent) => {
    event.stopPropagation();
    onOpen?.();
    review.select(thread);
    requestAnimationFrame(() =>
      review.frame
        ?.querySelector<HTMLElement>(`[data-thread="${CSS.escape(key)}"]`)
        ?.focus({ preventScroll: true }),
    );
  };
  return (
    <button
      type="button"
      class="pin"
      style={style}
      title={thread.comments[0]?.text.slice(0, 200)}
      aria-label={`Pin ${numberOf(thread)}`}
      data-open={isCurrent || undefined}
      data-review-ui
      onPointerDown={(event) => event.stopPropagation()}
      onClick={open}
    >
      {numberOf(thread)}
    </button>
  );
}
