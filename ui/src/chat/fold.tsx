import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  summary: ComponentChildren;
  /** Called only while it is open, so that what is folded away costs nothing. */
  children(): ComponentChildren;
}

/** A quiet line that unfolds. */
export function Fold({ summary, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="chat-fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div class="chat-fold-body">{children()}</div>}
    </details>
  );
}
