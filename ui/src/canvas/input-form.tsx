import { useRef, useState } from "preact/hooks";
import { controlOf, FieldView } from "../form/field";
import { initialValue, problemWith, type Value } from "../form/values";
import { once } from "../once";
import type { Schema } from "../wire";
import { parse, type Question, questionsFor } from "./schema";

interface Props {
  schema?: Schema;
  /** The submit button's text. */
  verb: string;
  busy?: boolean;
  onSubmit(input: unknown): void;
}

const WHOLE: Question = {
  field: { name: "input", label: "Input (JSON)", type: "textarea", placeholder: "{ }" },
  read: parse,
};

/** Asks for the input that a schema describes: field by field where it can, and otherwise as JSON. */
export function InputForm({ schema, verb, busy, onSubmit }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const fields = questionsFor(schema);
  const [values, setValues] = useState<ReadonlyMap<string, Value>>(new Map());
  const [problems, setProblems] = useState<ReadonlyMap<string, string>>(new Map());
  /** The whole input as text, once the user has chosen to edit that. */
  const [json, setJson] = useState<string>();
  const asJson = !fields || json !== undefined;
  const questions = asJson ? [WHOLE] : fields;

  const answerTo = (question: Question) =>
    question === WHOLE ? (json ?? "") : (values.get(question.field.name) ?? initialValue(question.field));
  const control = (name: string) => controlOf(form.current, name);

  const collect = () => {
    const [answers, found] = [new Map<string, unknown>(), new Map<string, string>()];
    for (const question of questions) {
      const { field } = question;
      const value = answerTo(question);
      try {
        const problem = problemWith(field, { value }, !!control(field.name)?.validity.badInput);
        if (problem) found.set(field.name, problem);
        else if (String(value) !== "") answers.set(field.name, question.read(value));
      } catch (error) {
        found.set(field.name, (error as Error).message);
      }
    }
    return { input: asJson ? answers.get(WHOLE.field.name) : Object.fromEntries(answers), found };
  };

  const submit = (event: Event) => {
    event.preventDefault();
    const { input, found } = collect();
    setProblems(found);
    const [first] = found.keys();
    if (first === undefined) onSubmit(input);
    else control(first)?.focus();
  };

  return (
    <form ref={form} class="input-form" noValidate autocomplete="off" onSubmit={submit}>
      {questions.map((question) => (
        <FieldView
          key={question.field.name}
          field={question.field}
          value={answerTo(question)}
          problem={problems.get(question.field.name)}
          onChange={({ value }) =>
            asJson ? setJson(String(value)) : setValues(new Map(values).set(question.field.name, value))
          }
        />
      ))}
      {asJson && schema && (
        <details>
          <summary class="quiet">Schema</summary>
          <pre class="listing">{JSON.stringify(schema, null, 2)}</pre>
        </details>
      )}
      <div class="buttons">
        <button type="submit" class="button button-small button-primary" aria-disabled={busy} {...once()}>
          {verb}
        </button>
        {!asJson && (
          <button
            type="button"
            class="button-link"
            onClick={() => setJson(JSON.stringify(collect().input, null, 2))}
          >
            Edit as JSON
          </button>
        )}
      </div>
    </form>
  );
}
