import type { ComponentChildren } from "preact";
import { useDownload } from "../download";
import { useSession } from "../session/session";

interface Props {
  surface?: string;
  class: string;
  label: string;
  /** What it shows, if not its label alone. */
  children?: ComponentChildren;
}

/** Saves a surface, or without one the whole session, as an HTML file. */
export function ExportButton({ surface, class: look, label, children }: Props) {
  const session = useSession();
  const { busy, save } = useDownload(label, async () => {
    const { name, html } = await session.ask({ type: "export", surface });
    return new File([html], name, { type: "text/html" });
  });

  return (
    <button
      type="button"
      class={look}
      title="Save as one HTML file that works offline"
      aria-busy={busy}
      onClick={save}
    >
      {children ?? label}
    </button>
  );
}
