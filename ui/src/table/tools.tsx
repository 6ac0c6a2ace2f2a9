// Ways to take a table elsewhere. Each has the header and every row that passes the filter, in the order shown.

import { useLayoutEffect, useState } from "preact/hooks";
import { writeClipboard } from "../clipboard";
import { useDownload } from "../download";
import { useSession } from "../session/session";
import type { RowView } from "./rows";

export function Copy({ view, query }: { view: RowView; query: string }) {
  const session = useSession();
  const [outcome, setOutcome] = useState("");
  const reset = () => setOutcome("");
  useLayoutEffect(reset, [query, view.count]);

  async function copy() {
    const rows = view.export("tsv");
    const written = writeClipboard(rows).then(
      () => "Copied",
      () => "Clipboard blocked",
    );
    try {
      await rows;
      setOutcome(await written);
    } catch (error) {
      session.refusal.value = { summary: "Copy", reason: (error as Error).message };
    }
  }

  return (
    <button
      type="button"
      class="table-tool"
      title="Copy for a spreadsheet"
      aria-live="polite"
      onClick={copy}
      onBlur={reset}
    >
      {outcome || "Copy"}
    </button>
  );
}

export function SaveCsv({ view, name }: { view: RowView; name: string }) {
  const { busy, save } = useDownload("CSV", async () => {
    const stem = name.match(/[\p{L}\p{N}_]+/gu)?.join("-") ?? "table";
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    return new File(["\ufeff", await view.export("csv")], `${stem}.csv`, { type: "text/csv" });
  });

  return (
    <button type="button" class="table-tool" title="Download as CSV" aria-busy={busy} onClick={save}>
      CSV
    </button>
  );
}
