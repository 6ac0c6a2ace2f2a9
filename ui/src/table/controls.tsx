// What a table needs only if the user can answer with it: row actions, a selection and editable cells.

import type { VNode } from "preact";
import type { TableNode } from "../components.gen";
import type { RowQuery, RowWindow } from "../wire";
import { useRowActions } from "./actions";
import { useEdits } from "./edits";
import type { Editor, Margins } from "./grid";

export interface Controls {
  margins?: Margins;
  editor?: Editor;
  footer?: VNode;
}

interface Props {
  node: TableNode;
  query: RowQuery;
  rows: RowWindow | undefined;
  draw(controls: Controls): VNode;
}

export function WithControls({ node, query, rows, draw }: Props) {
  const actions = useRowActions(node, query, rows);
  const edits = useEdits(node, query, rows);
  const footer = (
    <div class="table-footers">
      {actions.footer}
      {edits.footer}
    </div>
  );
  return draw({ margins: actions.margins, editor: edits.cell, footer });
}
