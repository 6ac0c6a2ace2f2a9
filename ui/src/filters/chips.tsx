import "./filters.css";
import { useRef } from "preact/hooks";
import { Icon } from "../icon";
import { useFilters, useRoot } from "./active";
import { valueLabel, wordsOf } from "./clause";
import { hasFilteringChart } from "./place";

/** A surface's active filters. Where a chart can set one, their line is always there, so that a click moves nothing. */
export function Chips() {
  const filters = useFilters();
  const root = useRoot();
  const line = useRef<HTMLDivElement>(null);
  const { clauses, frozen } = filters;
  const invites = !frozen && root && hasFilteringChart(root);
  /** The button that was pressed goes, and the focus must not go with it. */
  const removing = (remove: () => void) => () => {
    line.current?.focus({ preventScroll: true });
    remove();
  };

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div
      ref={line}
      class="chips"
      role="group"
      aria-label="Active filters"
      tabIndex={-1}
      data-state={clauses.length > 0 ? "active" : invites ? "inviting" : "empty"}
    >
      {(clauses.length > 0 || invites) && <Icon name="filter" size={14} />}
      {clauses.length === 0 && invites && <span>Click or drag on a chart to filter.</span>}
      {clauses.map((clause) => {
        const { by, column, values, exclude } = clause;
        const label = filters.labelOf(column);
        const { verb, object } = wordsOf(clause);
        return (
          <span key={`${by} ${column}`} class="chip" data-excludes={!!exclude}>
            <span
              class="chip-text"
              title={`${label} ${verb} ${values?.map(valueLabel).join(", ") ?? object}`}
            >
              <bdi>{label}</bdi> {verb} <strong dir="auto">{object}</strong>
            </span>
            {!frozen && (
              <>
                <button
                  type="button"
                  class="chip-exclude"
                  title={exclude ? "Show only these rows" : "Show all the other rows instead"}
                  onClick={() => filters.set({ ...clause, exclude: !exclude })}
                >
                  {exclude ? "Include" : "Exclude"}
                </button>
                <button
                  type="button"
                  class="button-icon"
                  aria-label={`Remove the filter on ${label}`}
                  onClick={removing(() => filters.set({ by, column }))}
                >
                  <Icon name="close" size={14} />
                </button>
              </>
            )}
          </span>
        );
      })}
      {clauses.length > 0 &&
        (frozen ? (
          <span class="chips-end">As they were when this was exported</span>
        ) : (
          <button type="button" class="button-link chips-end" onClick={removing(filters.clear)}>
            Clear filters
          </button>
        ))}
    </div>
  );
}
