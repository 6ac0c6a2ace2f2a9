import { useState } from "preact/hooks";

/** The state of a button that opens a popover, and closes it again. */
export function useAnchor() {
  const [anchor, setAnchor] = useState<HTMLElement>();
  return {
    anchor,
    close: () => setAnchor(undefined),
    opener: {
      "aria-haspopup": "dialog" as const,
      "aria-expanded": !!anchor,
      onClick: ({ currentTarget }: Event) => setAnchor(anchor ? undefined : (currentTarget as HTMLElement)),
    },
  };
}
