import type { MetricNode } from "../components.gen";
import { plural } from "../count";
import { useFilters } from "../filters/active";
import { MetricView } from "../surface/metric";
import { useScope } from "../surface/scope";
import { useAnswer } from "./answer";
import { formatFigure, isCurrency } from "./format";
import { Notes } from "./notes";

/** A metric whose value the server works out from rows. */
export function ComputedMetric({ node }: { node: MetricNode }) {
  const { clauses: filters } = useFilters();
  const { value, error, stale } = useAnswer(
    { type: "metric", surface: useScope().id, key: node.key, filters },
    node,
  );
  const figure = value?.figure;
  const problem = error ?? value?.problem;
  // The cells' own unit is the one that the number is in. A sign goes with the digits, and a word after them.
  const unit = figure?.unit || node.unit;
  const sign = isCurrency(unit) || unit === "%" ? unit : undefined;
  const shown =
    figure?.value == null
      ? { value: value || error ? "–" : "\u00a0", unit: undefined }
      : { value: formatFigure(figure.value, sign), unit: sign ? undefined : unit };
  return (
    <MetricView
      node={{ ...node, ...shown }}
      stale={stale}
      title={figure && `${figure.value ?? "No value"}, from ${plural(figure.rows, "row")}`}
    >
      <dd class="metric-notes">
        {problem && <p class="failure">{problem}</p>}
        <Notes reading={value} notes={figure?.notes} />
      </dd>
    </MetricView>
  );
}
