import { useState } from "preact/hooks";
import { download } from "../download";
import { useSession } from "../session/session";

/** Saves a surface, or without one the whole session, as an HTML file. */
export function ExportButton({
  surface,
  class: look,
  children,
}: {
  surface?: string;
  class: string;
  children: string;
}) {
  const session = useSession();
  const [busy, setBusy] = useState(false);

  async function save() {
    if (busy) return;
    setBusy(true);
    try {
      const { name, html } = await session.host.ask<{ name: string; html: string }>({
        type: "export",
        surface,
      });
      download(name, new Blob([html], { type: "text/html" }));
    } catch (error) {
      session.refusal.value = { summary: children, reason: (error as Error).message };
    }
    setBusy(false);
  }

  return (
    <button
      type="button"
      class={look}
      title="Save as one HTML file that works offline"
      aria-busy={busy}
      onClick={save}
    >
      {children}
    </button>
  );
}
