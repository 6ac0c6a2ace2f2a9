import { Icon } from "../icon";
import type { PlanEntry } from "../wire";

const STATUSES = { pending: "To do", in_progress: "In progress", completed: "Done" };

export function Plan({ entry: { data } }: { entry: PlanEntry }) {
  const done = data.steps.filter(({ status }) => status === "completed").length;
  return (
    <div class="chat-card chat-plan panel">
      <h2>
        Plan{" "}
        <span class="chat-quiet">
          {done} of {data.steps.length} done
        </span>
      </h2>
      <ol>
        {data.steps.map(({ text, status }) => (
          <li data-status={status}>
            <span class="chat-plan-mark" role="img" aria-label={STATUSES[status]}>
              {status === "completed" && <Icon name="check" size={10} />}
            </span>
            <span dir="auto">{text}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
