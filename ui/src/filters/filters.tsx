// The filters component: a control for each of some columns. The Go side is internal/tables/facet.go.

import "./filters.css";
import { useState } from "preact/hooks";
import type { FiltersNode } from "../components.gen";
import { useAnswer } from "../data/answer";
import { Icon } from "../icon";
import { useScope } from "../surface/scope";
import type { Clause, Facet } from "../wire";
import { useFilters, useRoot } from "./active";
import { useAnchor } from "./anchor";
import { Chips } from "./chips";
import { Choices } from "./choices";
import { boundLabel, placeOf, wordsOf } from "./clause";
import { chipsHost } from "./place";
import { Popover } from "./popover";

/** More choices than this are behind a button. */
const MOST_PILLS = 8;
/** Over a shorter time than this, in milliseconds, the user picks times and not days. */
const FEW_DAYS = 3 * 86_400_000;

export function Filters({ node }: { node: FiltersNode }) {
  const filters = useFilters();
  const root = useRoot();
  // The rows are those of other components, so any redraw may change them.
  const { value, error, stale } = useAnswer(
    { type: "facets", surface: useScope().id, key: node.key, filters: filters.clauses },
    root,
  );
  return (
    <div class="filters">
      <div class="panel facets" aria-busy={stale}>
        {error && <p class="failure">{error}</p>}
        {value?.map((facet) => {
          const Control = CONTROLS[facet.control];
          const clause = filters.of(node.key, facet.key) ?? { by: node.key, column: facet.key };
          const unit = facet.unit || facet.zone;
          return (
            <fieldset key={facet.key} class="facet" aria-label={facet.label} disabled={filters.frozen}>
              <legend dir="auto">
                {facet.label}
                {unit && <small> {unit}</small>}
              </legend>
              {facet.problem ? (
                <p class="text-caption">{facet.problem}</p>
              ) : (
                <Control facet={facet} clause={clause} onChange={filters.set} />
              )}
            </fieldset>
          );
        })}
      </div>
      {root && chipsHost(root)?.key === node.key && <Chips />}
    </div>
  );
}

interface ControlProps {
  facet: Facet;
  clause: Clause;
  onChange(clause: Clause): void;
}

const CONTROLS = { choices: ChoicesControl, range: Bounds, dates: Bounds, text: Contains };

function ChoicesControl({ facet: { label, choices = [] }, clause, onChange }: ControlProps) {
  const list = useAnchor();
  const [search, setSearch] = useState("");
  if (choices.length === 0) return <p class="text-caption">No values yet.</p>;
  if (choices.length <= MOST_PILLS)
    return <Choices counts={choices} clause={clause} layout="pills" onChange={onChange} />;

  const found = choices.filter(({ value }) => value.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <>
      <button type="button" class="input facet-menu" {...list.opener}>
        <span class="visually-hidden">{label}: </span>
        <span dir="auto">
          {clause.values
            ? `${clause.exclude ? "Not " : ""}${wordsOf(clause).object}`
            : `All ${choices.length}`}
        </span>
        <Icon name="open" size={14} />
      </button>
      {list.anchor && (
        <Popover title={label} anchor={list.anchor} onClose={list.close}>
          <input
            type="search"
            class="input"
            placeholder="Search"
            aria-label={`Search ${label}`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <Choices counts={found} clause={clause} layout="list" onChange={onChange} />
          {found.length === 0 && <p class="text-caption">No value has that text.</p>}
        </Popover>
      )}
    </>
  );
}

/** The two ends of a range of numbers or dates. An empty one is open. */
function Bounds({ facet: { label, control, min = "", max = "" }, clause, onChange }: ControlProps) {
  const times = `${min}${max}`.includes("T") && placeOf(max) - placeOf(min) < FEW_DAYS;
  const type = control === "range" ? "number" : times ? "datetime-local" : "date";
  const end = (name: "from" | "to", extreme: string) => (
    <span class="facet-bound" data-hint={type === "number" || clause[name] ? undefined : hint(extreme)}>
      <input
        type={type as "number"}
        class="input"
        step={type === "number" ? "any" : undefined}
        aria-label={`${label} ${name}`}
        placeholder={extreme}
        // These take a date field's calendar to where the data is.
        min={type === "date" ? min.slice(0, 10) : undefined}
        max={type === "date" ? max.slice(0, 10) : undefined}
        value={clause[name] ?? ""}
        onInput={(event) => onChange({ ...clause, [name]: event.currentTarget.value || undefined })}
      />
    </span>
  );
  /** A date field has no placeholder of its own. */
  const hint = (extreme: string) => (times ? boundLabel(extreme.slice(0, 16)) : extreme.slice(0, 10));
  return (
    <div class="facet-bounds">
      {end("from", min)} to {end("to", max)}
    </div>
  );
}

function Contains({ facet: { label }, clause, onChange }: ControlProps) {
  return (
    <input
      type="search"
      class="input"
      placeholder="Contains"
      aria-label={`${label} contains`}
      value={clause.contains ?? ""}
      onInput={(event) => onChange({ ...clause, contains: event.currentTarget.value })}
    />
  );
}
