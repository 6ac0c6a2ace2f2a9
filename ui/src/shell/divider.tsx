import type { Signal } from "@preact/signals";

const MIN = 18;
const MAX = 70;
const STEP = 2;

/** The handle between the panes. `share` is the first pane's width, in percent of their parent's. */
export function Divider({ share, controls }: { share: Signal<number>; controls: string }) {
  const resize = (percent: number) => {
    share.value = Math.min(MAX, Math.max(MIN, percent));
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an hr cannot be operated
    <div
      class="divider"
      role="separator"
      tabIndex={0}
      aria-label="Timeline width"
      aria-controls={controls}
      aria-orientation="vertical"
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      aria-valuenow={Math.round(share.value)}
      onPointerDown={(event) => {
        event.preventDefault();
        // Capturing keeps the drag alive over frames, which would otherwise swallow the pointer.
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const area = currentTarget.parentElement?.getBoundingClientRect();
        if (area && currentTarget.hasPointerCapture(pointerId))
          resize((100 * (clientX - area.left)) / area.width);
      }}
      onKeyDown={(event) => {
        const next = { ArrowLeft: share.value - STEP, ArrowRight: share.value + STEP, Home: MIN, End: MAX }[
          event.key
        ];
        if (next === undefined) return;
        event.preventDefault();
        resize(next);
      }}
    />
  );
}
