// What the button in a column's header opens: its distribution, which also filters, and its width.

import "./inspector.css";
import { useState } from "preact/hooks";
import type { TableNode } from "../components.gen";
import { grouped, plural } from "../count";
import { useAnswer } from "../data/answer";
import { formatValue } from "../data/format";
import { useFilters } from "../filters/active";
import { Choices } from "../filters/choices";
import { boundLabel, describeRange, placeOf } from "../filters/clause";
import { Popover } from "../filters/popover";
import type { Bin, Clause, Distribution } from "../wire";
import type { ColumnLayout } from "./columns";
import { COLUMN_WIDTH, type TableState } from "./state";

/** With more values than this, the list can be searched. */
const SEARCH_ABOVE = 10;

interface Props {
  node: TableNode;
  column: ColumnLayout;
  state: TableState;
  mayHide: boolean;
  anchor: HTMLElement;
  onClose(): void;
}

export function Inspector({ node, column: { key, label, fixed }, state, mayHide, anchor, onClose }: Props) {
  const filters = useFilters();
  const [search, setSearch] = useState("");
  const { value, error, stale } = useAnswer(
    { type: "distribution", ...state.query, column: key, search },
    node,
  );
  const clause = filters.of(node.key, key) ?? { by: node.key, column: key };
  const listed = value?.values?.filter(({ value }) => value !== "").length ?? 0;

  function hide(): void {
    // Its header goes, so the focus goes to the way back.
    anchor.closest(".table")?.querySelector<HTMLElement>(".table-tool")?.focus();
    state.change({ hidden: [...state.hidden, key] });
    onClose();
  }

  return (
    <Popover title={label || key} anchor={anchor} onClose={onClose}>
      {error && <p class="failure">{error}</p>}
      {value && (
        <div class="inspector" data-stale={stale}>
          <Figures of={value} />
          {value.bins && <Bins bins={value.bins} zone={value.zone} clause={clause} onChange={filters.set} />}
          {!value.bins && (value.distinct > SEARCH_ABOVE || search) && (
            <input
              type="search"
              class="input"
              placeholder="Search"
              aria-label={`Search ${label || key}`}
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          )}
          {value.values && (
            <Choices counts={value.values} clause={clause} layout="list" onChange={filters.set} />
          )}
          {search && !value.values?.length && <p class="text-caption">No value has that text.</p>}
          {!search && value.values && listed < value.distinct && (
            <p class="text-caption">These are the {listed} commonest.</p>
          )}
        </div>
      )}
      <div class="popover-actions">
        <label class="inspector-width">
          Width
          <input
            type="range"
            min={COLUMN_WIDTH.least}
            max={COLUMN_WIDTH.most}
            step={10}
            value={fixed ?? anchor.closest("th")?.offsetWidth}
            onInput={(event) => state.resize({ [key]: event.currentTarget.valueAsNumber }, false)}
            onChange={(event) => state.resize({ [key]: event.currentTarget.valueAsNumber }, true)}
          />
        </label>
        <button type="button" class="button button-small" disabled={!mayHide} onClick={hide}>
          Hide column
        </button>
      </div>
    </Popover>
  );
}

function Figures({ of }: { of: Distribution }) {
  const figures = {
    Rows: grouped(of.rows),
    Missing: grouped(of.missing),
    Distinct: grouped(of.distinct),
    Min: of.min,
    Median: of.median,
    Max: of.max,
    Mean: of.mean === undefined ? undefined : formatValue(of.mean, of.unit),
    [`Not ${of.type}s`]: of.unreadable && grouped(of.unreadable),
  };
  return (
    <dl class="inspector-figures">
      {Object.entries(figures).map(
        ([name, figure]) =>
          !!figure && (
            <div key={name}>
              <dt>{name}</dt> <dd>{figure}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

interface BinsProps {
  bins: Bin[];
  zone: string | undefined;
  clause: Clause;
  onChange(clause: Clause): void;
}

/** A histogram whose bars are buttons. Shift stretches the filter to a bar. */
function Bins({ bins, zone, clause: { by, column, from, before, exclude }, onChange }: BinsProps) {
  const most = Math.max(1, ...bins.map(({ count }) => count));
  const within = (bin: Bin) =>
    !!from && !!before && placeOf(bin.from) >= placeOf(from) && placeOf(bin.before) <= placeOf(before);

  function choose(bin: Bin, extend: boolean): void {
    const run = bins.filter((other) => other === bin || (extend && within(other)));
    const again = !extend && bin.from === from && bin.before === before;
    onChange(
      again ? { by, column } : { by, column, exclude, from: run[0]?.from, before: run.at(-1)?.before },
    );
  }

  return (
    <div>
      <div class="inspector-bins" data-filtering={!!from} data-excludes={!!exclude}>
        {bins.map((bin) => (
          <button
            key={bin.from}
            type="button"
            title={`${describeRange(bin)}: ${plural(bin.count, "row")}`}
            aria-pressed={within(bin)}
            style={{ "--share": bin.count ? `max(2px, ${(100 * bin.count) / most}%)` : "0px" }}
            onClick={({ shiftKey }) => choose(bin, shiftKey)}
          />
        ))}
      </div>
      <p class="inspector-ends text-caption">
        <span>{boundLabel(bins[0]?.from ?? "")}</span> {zone}{" "}
        <span>{boundLabel(bins.at(-1)?.before ?? "")}</span>
      </p>
    </div>
  );
}
