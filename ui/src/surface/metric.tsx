import type { ComponentChildren } from "preact";
import type { MetricNode } from "../components.gen";
import { lazy } from "../lazy";

const ComputedMetric = lazy(async () => (await import("../data/metric")).ComputedMetric);

export function Metric({ node }: { node: MetricNode }) {
  return node.value === undefined ? <ComputedMetric node={node} /> : <MetricView node={node} />;
}

interface Props {
  node: MetricNode;
  /** The value is that of an earlier filter. */
  stale?: boolean;
  /** The value's tooltip. */
  title?: string;
  children?: ComponentChildren;
}

export function MetricView({ node, stale, title, children }: Props) {
  const { key, label, value = "", unit, delta, color, progress, caption } = node;
  return (
    <dl class="metric panel" data-key={key}>
      <dt dir="auto">{label}</dt>
      <dd class="metric-figure" style={{ "--length": value.length }} data-stale={stale}>
        <span class="metric-value" dir="auto" title={title} data-color={delta ? undefined : color}>
          {value}
          {unit && <small> {unit}</small>}
        </span>{" "}
        {delta && <span class={`badge badge-${color}`}>{delta}</span>}
      </dd>
      {progress !== undefined && (
        <dd>
          <div class="progress-track" role="progressbar" aria-label={label} aria-valuenow={progress}>
            <div style={{ width: `${progress}%` }} />
          </div>
        </dd>
      )}
      {caption && (
        <dd class="text-caption" dir="auto">
          {caption}
        </dd>
      )}
      {children}
    </dl>
  );
}
