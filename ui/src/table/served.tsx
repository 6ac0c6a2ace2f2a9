// A table whose rows the server sorts, filters and sends a window at a time.

import { useMemo } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { useRows } from "../data/window";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { RowWindow } from "../wire";
import { useRowActions } from "./actions";
import { sized } from "./columns";
import { Panel, useTableState } from "./panel";
import type { RowView } from "./rows";
import { Slide } from "./slide";

export function ServedTable({ node }: { node: TableNode }) {
  const session = useSession();
  const scope = useScope();
  const state = useTableState(node);
  const filter = state.filter.value;
  const sort = state.sort.value;
  const query = useMemo(() => ({ surface: scope.id, key: node.key, filter, sort }), [filter, sort]);
  const { rows, show } = useRows(node, query);
  const { margins, footer } = useRowActions(node, query, rows);
  const slide = scope.keep(`slide ${node.key}`, () => new Slide());
  const file = node.source?.split(/[\\/]/).at(-1);
  if (!rows) return <p class="panel table-empty">Reading {file ?? "the rows"}…</p>;

  const columns = rows.columns.map(({ key, numeric, decimalComma = false, widest }) => {
    const column = node.columns.find((column) => column.key === key) ?? { key, label: key };
    return { ...sized(column, numeric, [widest]), decimalComma };
  });
  const view: RowView = {
    total: rows.total,
    count: rows.count,
    at: (index) => rows.rows[index - rows.start],
    export: (format) => session.transport.download({ ...query, format }),
    skipped: slide.skipped.value,
    onScroll: (scroller) => slide.follow(scroller, rows.count),
    onShow: show,
  };
  const live = rows.state === "live" || rows.state === "writing";
  const unfinished = rows.state === "writing" ? ", last line unfinished" : "";
  return (
    <Panel
      title={node.title}
      columns={columns}
      view={view}
      state={state}
      origin={file && (live ? `live from ${file}${unfinished}` : `last read from ${file}`)}
      margins={margins}
      notices={<Notices rows={rows} file={file} />}
      footer={footer}
    />
  );
}

function Notices({ rows: { state, problem, doubts }, file }: { rows: RowWindow; file: string | undefined }) {
  const trouble = state === "gone" ? `${file} is gone. The table carries on when the file is back.` : problem;
  return (
    <>
      <div role="status">{trouble && <p class="table-notice table-trouble">{trouble}</p>}</div>
      {doubts && (
        <details class="table-notice">
          <summary>Part of this file can be read in more than one way</summary>
          {doubts.map((doubt) => (
            <p key={doubt}>{doubt}</p>
          ))}
          <p>If it was read wrongly, tell the agent which to set.</p>
        </details>
      )}
    </>
  );
}
