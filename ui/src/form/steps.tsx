import type { Field } from "../components.gen";
import { Icon } from "../icon";

/** The fields that are in view together. */
export interface Step {
  /** The name of the field that begins it, whether or not that is shown. */
  id: string;
  title?: string;
  fields: Field[];
}

/** Divides a form's fields into steps, of which some may have none to show. */
export function stepsOf(all: Field[], shown: Field[]): Step[] {
  const steps: Step[] = [];
  const isShown = new Set(shown);
  for (const field of all) {
    if (field.step_title || steps.length === 0)
      steps.push({ id: field.name, title: field.step_title, fields: [] });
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
