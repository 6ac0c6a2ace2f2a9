import "./choices.css";
import { grouped } from "../count";
import type { Clause, ValueCount } from "../wire";
import { toggled, valueLabel } from "./clause";

interface Props {
  counts: ValueCount[];
  /** The filter that they make up, which may have no condition yet. */
  clause: Clause;
  /** Side by side, or one to a line with a bar for its count. */
  layout: "pills" | "list";
  onChange(clause: Clause): void;
}

/** A column's values, each with its count and a checkbox. */
export function Choices({ counts, clause: { by, column, values, exclude }, layout, onChange }: Props) {
  const most = Math.max(1, ...counts.map(({ count }) => count));
  return (
    <div class={`choices-${layout}`} data-excludes={!!exclude}>
      {counts.map(({ value, count }) => (
        <label
          key={value}
          class="value-choice"
          title={value}
          data-none={count === 0}
          style={{ "--share": `${(100 * count) / most}%` }}
        >
          <input
            type="checkbox"
            checked={!!values?.includes(value)}
            onChange={() => onChange({ by, column, exclude, values: toggled(values, value) })}
          />
          <span dir="auto">{valueLabel(value)}</span> <small>{grouped(count)}</small>
        </label>
      ))}
    </div>
  );
}
