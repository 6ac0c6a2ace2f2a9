import type { MetricNode } from "../components.gen";

export function Metric({
  node: { key, label, value = "", unit, delta, color, progress, caption },
}: {
  node: MetricNode;
}) {
  return (
    <dl class="metric panel" data-key={key}>
      <dt dir="auto">{label}</dt>
      <dd class="metric-figure" style={{ "--length": value.length }}>
        <span class="metric-value" dir="auto" data-color={delta ? undefined : color}>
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
    </dl>
  );
}
