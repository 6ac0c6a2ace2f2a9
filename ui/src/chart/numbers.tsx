import { useMemo, useState } from "preact/hooks";
import { plural } from "../count";
import { sized } from "../table/columns";
import { delimited, type Format } from "../table/delimited";
import { Grid } from "../table/grid";
import { Copy, SaveCsv } from "../table/tools";
import type { Plot } from "../wire";
import { aligned, placeName } from "./marks";

/** More rows than this scroll. */
const WINDOW_ABOVE = 8;

/** A chart's numbers as a table: a row for each x and a column for each series, unrounded and before any stacking. */
export function Numbers({ name, plot }: { name: string; plot: Plot }) {
  const [place] = useState({ row: 0, inset: 0, left: 0, atEnd: false });
  const { header, rows, columns } = useMemo(() => tabulate(plot), [plot]);
  const text = async (format: Format) => new Blob([delimited([header, ...rows], format)]);
  return (
    <div class="table chart-numbers">
      <Grid
        name={`Data of ${name}`}
        columns={columns}
        view={{ count: rows.length, at: (index) => rows[index] }}
        windowed={rows.length > WINDOW_ABOVE}
        wraps={rows.length <= WINDOW_ABOVE}
        place={place}
      />
      <div class="table-selection">
        <span class="table-count">{plural(rows.length, "row")}</span>
        <div class="table-tools">
          <Copy text={text} subject={plot} />
          <SaveCsv text={text} name={name} />
        </div>
      </div>
    </div>
  );
}

function tabulate({ x, series, unit }: Plot) {
  const traces = aligned(
    series.map(({ points }) => ({
      color: "",
      marks: points.map(([x, y, label, before]) => ({ x, y, label, before, color: "" })),
    })),
  );
  const header = [x, ...series.map(({ name }) => (unit ? `${name} (${unit})` : name))];
  const rows = (traces[0]?.marks ?? []).map((mark, i) => [
    placeName(mark),
    ...traces.map(({ marks }) => String(marks[i]?.y ?? "")),
  ]);
  const columns = header.map((label, at) => {
    const widest = rows.reduce(
      (most, row) => ((row[at] ?? "").length > most.length ? (row[at] ?? "") : most),
      "",
    );
    return sized({ key: String(at), label, at, format: at > 0 ? "number" : undefined }, false, [widest]);
  });
  return { header, rows, columns };
}
