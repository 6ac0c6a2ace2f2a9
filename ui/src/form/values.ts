// The rules for one field. The server checks the same ones again, in internal/surface/answer.go.

import type { Field } from "../components.gen";
import type { Draft } from "../session/drafts";
import type { FormValues } from "../wire";

export type Value = FormValues[string];

/** What a field asks. A submitted value stays in the field until the agent asks something else with it. */
export function questionOf(field: Field): string {
  return JSON.stringify([field.label, field.default]);
}

export function isChoice(field: Field): boolean {
  return field.type === "checkbox" || !!field.options;
}

/** What a field holds: as much of the draft as still fits it, or else its default. */
export function currentValue(field: Field, draft: Draft | undefined): Value {
  const outdated = draft?.answered !== undefined && draft.answered !== questionOf(field);
  const empty = field.type === "checkbox" ? false : field.type === "multiselect" ? [] : "";
  return fit(field, outdated ? undefined : draft?.value) ?? field.default ?? empty;
}

function fit(field: Field, value: Value | undefined): Value | undefined {
  const offered = (choice: unknown) => field.options?.some((option) => option.value === choice);
  if (field.type === "checkbox") return typeof value === "boolean" ? value : undefined;
  if (field.type === "multiselect") return Array.isArray(value) ? value.filter(offered) : undefined;
  if (typeof value !== "string") return undefined;
  if (value === "") return value;
  switch (field.type) {
    case "select":
    case "radio":
      return offered(value) ? value : undefined;
    case "number":
      return Number.isNaN(Number(value)) ? undefined : value;
    case "date":
      return /^\d+-\d\d-\d\d$/.test(value) ? value : undefined;
    default:
      return value;
  }
}

/** Says what is wrong with a value. An input is `unreadable` if the browser could make nothing of its text. */
export function problemWith(field: Field, value: Value, unreadable: boolean): string | undefined {
  if (unreadable) return field.type === "date" ? "Enter a complete date." : "Enter a number.";
  if (typeof value === "boolean") return field.required && !value ? "Tick this box to continue." : undefined;
  if (field.required && (typeof value === "string" ? value.trim() : value).length === 0) {
    return field.options ? "Choose an option." : "This field is required.";
  }
  if (value.length === 0) return undefined;
  if (Array.isArray(value)) return outOfRange(field, value.length, (bound) => `Choose ${bound}.`);
  switch (field.type) {
    case "select":
    case "radio":
      return undefined;
    case "number":
      return outOfRange(field, Number(value), (bound) => `Must be ${bound}.`);
    case "date":
      if (!/^\d{4}-/.test(value)) return "Enter a year of four digits.";
      if (field.min && value < field.min) return `Must be ${field.min} or later.`;
      return field.max && value > field.max ? `Must be ${field.max} or earlier.` : undefined;
    default:
      return outOfRange(field, [...value].length, (bound) => `Use ${bound} characters.`);
  }
}

function outOfRange(
  { min, max }: Field,
  measure: number,
  word: (bound: string) => string,
): string | undefined {
  if (min && measure < Number(min)) return word(`at least ${min}`);
  if (max && measure > Number(max)) return word(`at most ${max}`);
  return undefined;
}
