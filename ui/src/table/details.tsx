import type { TableNode } from "../components.gen";
import { grouped } from "../count";
import { useAnswer } from "../data/answer";
import { Popover } from "../filters/popover";
import { useScope } from "../surface/scope";

interface Props {
  node: TableNode;
  /** Its id. */
  row: string;
  anchor: HTMLElement;
  onClose(): void;
}

/** One row in full: every column of its source, shown or not, and no cell cut short. */
export function RowDetails({ node, row, anchor, onClose }: Props) {
  const { value, error } = useAnswer({ type: "row", surface: useScope().id, key: node.key, row }, node);
  return (
    <Popover title={value ? `Row ${grouped(value.number)}` : "Row"} anchor={anchor} wide onClose={onClose}>
      {error && <p class="failure">{error}</p>}
      <dl class="table-details">
        {value?.keys.map((key, i) => (
          <div key={key}>
            <dt dir="auto">{value.labels[i] || key}</dt>
            <dd dir="auto">{value.cells[i]}</dd>
          </div>
        ))}
      </dl>
    </Popover>
  );
}
