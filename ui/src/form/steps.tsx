import type { Field, FormNode } from "../components.gen";
import { Icon } from "../icon";
import type { DraftStore } from "./store";
import { basisOf, questionOf } from "./values";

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

/** The step that the user has reached is a draft, under a name that no field has. */
const REACHED = { name: "" };

/** The fields of the steps before one. */
function fieldsBefore(id: string, { fields }: FormNode): Field[] {
  const steps = stepsOf(fields, fields);
  const at = steps.findIndex((step) => step.id === id);
  return steps.slice(0, Math.max(at, 0)).flatMap((step) => step.fields);
}

const askedBy = (fields: Field[], node: FormNode) =>
  JSON.stringify(fields.map((field) => [questionOf(field, node), basisOf(field, node)]));

export function rememberStep(store: DraftStore, node: FormNode, id: string): void {
  store.set(REACHED, { value: id, basis: askedBy(fieldsBefore(id, node), node) });
}

export function forgetStep(store: DraftStore): void {
  if (store.get(REACHED)) store.set(REACHED, { value: "", answered: "sent" });
}

/** The step that the user had reached, unless one before it now asks something else, or for a secret, which is not kept. */
export function rememberedStep(store: DraftStore, node: FormNode): string | undefined {
  const draft = store.get(REACHED);
  if (typeof draft?.value !== "string") return undefined;
  const passed = fieldsBefore(draft.value, node);
  const holds = draft.basis === askedBy(passed, node) && !passed.some(({ secret }) => secret);
  return holds ? draft.value : undefined;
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
