import { useMemo } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { lazy } from "../lazy";
import { layOut } from "./columns";
import { Panel, useTableState } from "./panel";
import { inlineRows } from "./rows";
import "./table.css";

const ServedTable = lazy(async () => (await import("./served")).ServedTable);

/** Rows come from the server if they are in a file, or if a message may name them, which takes its ids. */
export function Table({ node }: { node: TableNode }) {
  return node.source || node.selectable || node.row_actions ? (
    <ServedTable node={node} />
  ) : (
    <InlineTable node={node} />
  );
}

function InlineTable({ node }: { node: TableNode }) {
  const state = useTableState(node);
  const source = useMemo(() => inlineRows(node.columns, node.rows ?? []), [node.columns, node.rows]);
  const columns = useMemo(() => layOut(node.columns, source.sample), [source]);
  const filter = state.filter.value ?? "";
  const sort = state.sort.value;
  const view = useMemo(() => source.view(filter, sort), [source, filter, sort]);
  return <Panel title={node.title} columns={columns} view={view} state={state} />;
}
