// Turns an input's JSON Schema into a form's fields, and their values back into the input. The server checks
// the input against the whole schema, so the fields need to express only what helps in filling them in.

import type { Field } from "../components.gen";
import type { Value } from "../form/values";
import type { Schema } from "../wire";

/** A field for one property. */
export interface Question {
  field: Field;
  /** Returns the property's value for a field that is not empty, or throws the reason that it has none. */
  read(value: Value): unknown;
}

const combines = (schema: Schema) => !!(schema.oneOf ?? schema.anyOf ?? schema.allOf ?? schema.$ref);

/** Whether leaving the input out may be refused. */
export function needsInput(schema: Schema = {}): boolean {
  return !!schema.required?.length || !!schema.minProperties || combines(schema);
}

export function takesInput(schema: Schema = {}): boolean {
  return needsInput(schema) || Object.keys(schema.properties ?? {}).length > 0;
}

/** Returns a question for each property, the required ones first, or undefined if a form cannot ask for this. */
export function questionsFor(schema: Schema = {}): Question[] | undefined {
  const { properties = {}, required = [], type = "object" } = schema;
  const names = [...new Set([...required, ...Object.keys(properties)])];
  if (![type].flat().includes("object")) return undefined;
  if (names.length === 0 && (needsInput(schema) || schema.additionalProperties)) return undefined;
  return names.map((name) => question(name, properties[name] ?? {}, required.includes(name)));
}

function question(name: string, schema: Schema, required: boolean): Question {
  const base = { name, label: schema.title ?? name, help: schema.description, required };
  const types = [schema.type].flat().filter((type) => type !== "null");
  const type = types.length === 1 ? types[0] : undefined;
  const preset = schema.default === undefined ? undefined : JSON.stringify(schema.default);

  // A tick box could not leave an optional boolean out, so that is a choice too.
  const choices = schema.enum ?? (type === "boolean" ? [true, false] : undefined);
  if (choices) {
    return { field: { ...base, type: "select", options: choices.map(option), default: preset }, read: parse };
  }
  if (type === "array" && schema.items?.enum) {
    const chosen = [schema.default ?? []].flat().map((choice) => option(choice).value);
    return {
      field: { ...base, type: "multiselect", options: schema.items.enum.map(option), default: chosen },
      read: (value) => [value].flat().map(parse),
    };
  }
  if (type === "number" || type === "integer") {
    const [min, max] = [schema.minimum?.toString(), schema.maximum?.toString()];
    return { field: { ...base, type: "number", min, max, default: preset }, read: Number };
  }
  if (type === "string") {
    return { field: { ...base, type: "text", default: schema.default?.toString() }, read: String };
  }
  const placeholder = { array: "[ ]", object: "{ }" }[type ?? ""];
  const label = `${base.label} (JSON)`;
  return { field: { ...base, label, type: "textarea", placeholder, default: preset }, read: parse };
}

function option(choice: unknown) {
  const value = JSON.stringify(choice);
  return { value, label: typeof choice === "string" ? choice : value };
}

export function parse(text: Value): unknown {
  try {
    return JSON.parse(String(text));
  } catch (error) {
    throw new Error(`This is not JSON: ${(error as Error).message}`);
  }
}
