import type { Field } from "../components.gen";
import { Icon } from "../icon";

/** The fields that are in view together. */
export interface Step {
  /** It stays the same while fields come and go. */
  id: string;
  title?: string;
  fields: Field[];
}

/** Divides a form's fields into steps, of which some may have none to show. */
export function stepsOf(all: Field[], shown: Field[]): Step[] {
  const steps: Step[] = [];
  const isShown = new Set(shown);
  for (const field of all) {
    const title = field.step_title;
    if (title || steps.length === 0) {
      const namesakes = steps.filter((step) => step.title === title).length;
      steps.push({ id: `${namesakes} ${title ?? ""}`, title, fields: [] });
    }
    if (isShown.has(field)) steps.at(-1)?.fields.push(field);
  }
  return steps;
}

/** How far the user has come. */
export function StepList({ steps, at }: { steps: Step[]; at: number }) {
  return (
    <ol class="steps" aria-label={`Step ${at + 1} of ${steps.length}`}>
      {steps.map(({ id, title }, i) => (
        <li key={id} aria-current={i === at ? "step" : undefined} data-done={i < at || undefined}>
          <b aria-hidden="true">{i < at ? <Icon name="check" size={12} /> : i + 1}</b>
          <span dir="auto">{title ?? "Start"}</span>
        </li>
      ))}
    </ol>
  );
}
