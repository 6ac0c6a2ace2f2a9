import "../filters/choices.css";
import { toggled } from "../filters/clause";
import { Popover } from "../filters/popover";
import type { ColumnLayout } from "./columns";
import type { TableState } from "./state";

interface Props {
  /** All of them, hidden or not. */
  columns: ColumnLayout[];
  state: TableState;
  anchor: HTMLElement;
  onClose(): void;
}

/** The list in which a table's columns are shown and hidden. */
export function ColumnPicker({ columns, state, anchor, onClose }: Props) {
  const onlyOne = columns.filter(({ key }) => !state.hidden.includes(key)).length === 1;
  return (
    <Popover title="Columns" anchor={anchor} onClose={onClose}>
      <div class="choices-list">
        {columns.map(({ key, label }) => {
          const shown = !state.hidden.includes(key);
          return (
            <label key={key} class="value-choice">
              <input
                type="checkbox"
                checked={shown}
                disabled={shown && onlyOne}
                onChange={() => state.change({ hidden: toggled(state.hidden, key) })}
              />
              <span dir="auto">{label || key}</span>
            </label>
          );
        })}
      </div>
      <div class="popover-actions">
        <button type="button" class="button button-small" onClick={() => state.change({ hidden: [] })}>
          Show all
        </button>
        <button type="button" class="button button-small" onClick={() => state.change({ widths: {} })}>
          Reset widths
        </button>
      </div>
    </Popover>
  );
}
