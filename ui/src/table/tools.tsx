// Ways to take a table elsewhere. Each has the header and every row that passes the filter, in the order shown.

import { useLayoutEffect, useState } from "preact/hooks";
import { writeClipboard } from "../clipboard";
import { useDownload } from "../download";
import { useSession } from "../session/session";
import type { Format } from "./delimited";

type Text = (format: Format) => Promise<Blob>;

/** It says "Copied" until its `subject` changes. */
export function Copy({ text, subject }: { text: Text; subject: unknown }) {
  const session = useSession();
  const [outcome, setOutcome] = useState("");
  const reset = () => setOutcome("");
  useLayoutEffect(reset, [subject]);

  async function copy() {
    const rows = text("tsv");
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

export function SaveCsv({ text, name }: { text: Text; name: string }) {
  const { busy, save } = useDownload("CSV", async () => {
    const stem = name.match(/[\p{L}\p{N}_]+/gu)?.join("-") ?? "table";
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    return new File(["\ufeff", await text("csv")], `${stem}.csv`, { type: "text/csv" });
  });

  return (
    <button type="button" class="table-tool" title="Download as CSV" aria-busy={busy} onClick={save}>
      CSV
    </button>
  );
}
