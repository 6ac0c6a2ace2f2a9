import { PinButton } from "../pins/board";
import type { FrameControls, Width } from "./viewport";

/** The icons are here, and not with the others, to keep them out of the first paint. */
const WIDTHS: [Width, label: string, icon: string][] = [
  ["phone", "Phone", "M5.5 2h5a1 1 0 011 1v10a1 1 0 01-1 1h-5a1 1 0 01-1-1V3a1 1 0 011-1zM7.5 11.5h1"],
  ["tablet", "Tablet", "M3.5 2h9a1 1 0 011 1v10a1 1 0 01-1 1h-9a1 1 0 01-1-1V3a1 1 0 011-1zM7 11.5h2"],
  ["full", "Full width", "M2.5 3h11a1 1 0 011 1v6a1 1 0 01-1 1h-11a1 1 0 01-1-1V4a1 1 0 011-1zM5.5 13.5h5"],
];

/** The buttons that choose a frame's width and pin a comment to it. */
export function FrameTools({
  controls: { width, placing },
  name,
}: {
  controls: FrameControls;
  name: string;
}) {
  return (
    <>
      <fieldset class="frame-widths" aria-label={`Width of ${name}`} data-review-ui>
        {WIDTHS.map(([value, label, icon]) => (
          <button
            key={value}
            type="button"
            class="button button-small"
            title={label}
            aria-label={label}
            aria-current={width.value === value}
            onClick={() => {
              width.value = value;
            }}
          >
            <svg class="icon" width="14" height="14" viewBox="0 0 16 16" aria-hidden="true">
              <path d={icon} />
            </svg>
            <span>{label}</span>
          </button>
        ))}
      </fieldset>
      <PinButton placing={placing} name={name} />
    </>
  );
}
