import { useDownload } from "../download";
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
  const { busy, save } = useDownload(children, async () => {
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
      {children}
    </button>
  );
}
