// What a form's fields hold, and what is wrong with that. These are hints as the user types: the server decides,
// in internal/surface/form_answer.go.

import type { Component, Field, FormNode } from "../components.gen";
import { answerIn, type Draft, type Entered } from "../session/drafts";
import type { FormValues } from "../wire";
import { localTime, zonedTime } from "./moments";

export type Value = FormValues[string];

/** Whether a field's answer means something only under its label and among its options, as typed text does not. */
function isChoice(field: Field): boolean {
  return field.type === "checkbox" || field.type === "slider" || !!field.options;
}

/** What a field's form adds to its question. */
type Around = Pick<FormNode, "about" | "children">;

const digests = new WeakMap<Component, number>();

/** An update may leave a component's members in another order than a reload does. */
function inOrder(_: string, value: unknown): unknown {
  return value?.constructor === Object ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;
}

/** A number that changes with a preview, which may be too large to keep. */
function digestOf(preview?: Component): number | undefined {
  if (preview && !digests.has(preview)) {
    const text = JSON.stringify(preview, inOrder);
    let digest = 0;
    for (let i = 0; i < text.length; i++) digest = Math.imul(digest ^ text.charCodeAt(i), 0x01000193) + 1;
    digests.set(preview, digest);
  }
  return preview && digests.get(preview);
}

/** What a choice is made under. A tick on "Drop staging" is no tick on "Drop production". */
export function basisOf(field: Field, { about, children }: Around): string | undefined {
  const options = field.options?.map((option) => ({
    ...option,
    preview: digestOf(children?.[option.preview ?? -1]),
  }));
  return isChoice(field) ? JSON.stringify([field.label, options, field.other, about]) : undefined;
}

/** What a field asks. A submitted value stays in the field until the agent asks something else with it. */
export function questionOf(field: Field, { about }: Around): string {
  return JSON.stringify([field.label, field.default, about]);
}

/** What a field holds before the user has touched it. */
export function initialValue(field: Field): Value {
  const given = field.default;
  switch (field.type) {
    case "checkbox":
      return given ?? false;
    case "multiselect":
    case "file":
      return given ?? [];
    case "rank":
      return [
        ...new Set([...((given ?? []) as string[]), ...(field.options ?? []).map(({ value }) => value)]),
      ];
    case "datetime":
      return localTime(String(given ?? ""));
    default:
      return given ?? "";
  }
}

/** What a field holds: as much of the draft as still applies, or else its default. */
export function enteredIn(field: Field, draft: Draft | undefined, form: Around): Entered {
  const fresh = { value: initialValue(field) };
  if (!draft || (draft.answered !== undefined && draft.answered !== questionOf(field, form))) return fresh;
  if (draft.basis === basisOf(field, form) && fits(field, draft.value))
    return { value: draft.value, other: draft.other };
  return field.other && draft.other ? { ...fresh, other: { chosen: false, text: draft.other.text } } : fresh;
}

const SPELLINGS: Partial<Record<Field["type"], RegExp>> = {
  date: /^\d+-\d\d-\d\d$/,
  time: /^\d\d:\d\d$/,
  datetime: /^\d+-\d\d-\d\dT\d\d:\d\d$/,
};

/** A field may have changed its type or its bounds since the value was entered. */
function fits(field: Field, value: Value): boolean {
  if (typeof value !== typeof initialValue(field)) return false;
  if (Array.isArray(value)) return field.type !== "rank" || value.length === field.options?.length;
  if (field.type === "slider") return !numberProblem(field, Number(value));
  if (typeof value !== "string" || value === "") return true;
  return field.type === "number"
    ? !Number.isNaN(Number(value))
    : (SPELLINGS[field.type]?.test(value) ?? true);
}

/** What the server is sent for a field. */
export function sentFor(field: Field, entered: Entered): Value {
  return field.type === "datetime" ? zonedTime(String(entered.value)) : answerIn(entered);
}

/** The fields that the answers show. One that depends on a hidden field is hidden. */
export function shownFields(fields: Field[], read: (field: Field) => Entered): Field[] {
  const byName = new Map(fields.map((field) => [field.name, field]));
  const known = new Map<Field, boolean>();
  const holds = ([name, expected]: [string, string[]]) => {
    const on = byName.get(name);
    if (!on || !isShown(on)) return false;
    const given = [answerIn(read(on))].flat().map(String);
    if (on.type !== "number" && on.type !== "slider") return expected.some((want) => given.includes(want));
    return given[0] !== "" && expected.some((want) => sameNumber(want, given[0] as string));
  };
  const isShown = (field: Field): boolean => {
    if (!known.has(field)) known.set(field, Object.entries(field.when ?? {}).every(holds));
    return known.get(field) as boolean;
  };
  return fields.filter(isShown);
}

function sameNumber(a: string, b: string): boolean {
  return /^-?\d+ -?\d+$/.test(`${a} ${b}`) ? BigInt(a) === BigInt(b) : Number(a) === Number(b);
}

const UNREADABLE: Partial<Record<Field["type"], string>> = {
  date: "Enter a complete date.",
  time: "Enter a complete time.",
  datetime: "Enter a complete date and time.",
};

/** Says what is wrong with an answer. An input is `unreadable` if the browser could make nothing of its text. */
export function problemWith(field: Field, entered: Entered, unreadable: boolean): string | undefined {
  if (unreadable) return UNREADABLE[field.type] ?? "Enter a number.";
  if (entered.other?.chosen && !entered.other.text.trim()) return "Type your answer, or choose another.";
  const value = answerIn(entered);
  if (typeof value === "boolean") return field.required && !value ? "Tick this box to continue." : undefined;
  if (field.required && (typeof value === "string" ? value.trim() : value).length === 0) {
    if (field.type === "file") return "Attach a file.";
    return field.options ? "Choose an option." : "This field is required.";
  }
  if (value.length === 0) return undefined;
  if (Array.isArray(value)) {
    const verb = field.type === "file" ? "Attach" : "Choose";
    return outOfRange(field, value.length, (bound) => `${verb} ${bound}.`);
  }
  switch (field.type) {
    case "select":
    case "radio":
      return undefined;
    case "number":
    case "slider":
      return numberProblem(field, Number(value));
    case "date":
    case "time":
    case "datetime":
      return momentProblem(field, value);
    default:
      return textProblem(field, value);
  }
}

function numberProblem(field: Field, number: number): string | undefined {
  const steps = (number - (field.type === "slider" ? Number(field.min) : 0)) / Number(field.step);
  if (Math.abs(steps - Math.round(steps)) > 1e-9 * Math.max(1, Math.abs(steps)))
    return field.step === "1" ? "Enter a whole number." : `Must be a multiple of ${field.step}.`;
  return outOfRange(field, number, (bound) => `Must be ${bound}.`);
}

function momentProblem(field: Field, value: string): string | undefined {
  if (field.type !== "time" && !/^\d{4}-/.test(value)) return "Enter a year of four digits.";
  if (field.type === "datetime" && localTime(zonedTime(value)) !== value)
    return "The clocks skip this time in your zone. Enter another.";
  const [min, max] = [localTime(field.min ?? ""), localTime(field.max ?? "")];
  if (min && value < min) return `Must be ${min.replace("T", " ")} or later.`;
  return max && value > max ? `Must be ${max.replace("T", " ")} or earlier.` : undefined;
}

function textProblem(field: Field, text: string): string | undefined {
  if (field.format === "email" && !/^[^\s@]+@[^\s@]+$/.test(text)) return "Enter an email address.";
  if (field.format === "url" && !URL.canParse(text)) return "Enter a whole URL, such as https://example.com.";
  return outOfRange(field, [...text].length, (bound) => `Use ${bound} characters.`);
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
