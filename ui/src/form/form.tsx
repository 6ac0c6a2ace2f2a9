import "./form.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Field, FormNode } from "../components.gen";
import { once } from "../once";
import type { DraftPath } from "../session/drafts";
import { useSession } from "../session/session";
import { AnswerMark } from "../surface/button";
import { useScope } from "../surface/scope";
import { FieldView } from "./field";
import { currentValue, isChoice, problemWith, questionOf } from "./values";

/** A form. Problems show once the user has tried to submit, and from then on follow their typing. */
export function Form({ node }: { node: FormNode }) {
  const scope = useScope();
  const { drafts } = useSession();
  const form = useRef<HTMLFormElement>(null);
  const [failedTries, setFailedTries] = useState(0);

  const pathOf = (field: Field): DraftPath => [scope.id, node.key, field.name];
  const inputOf = (field: Field) =>
    form.current?.querySelector<HTMLInputElement>(
      `[data-field="${CSS.escape(field.name)}"] :is(input, textarea, select)`,
    );
  const read = (field: Field) => currentValue(field, drafts.get(pathOf(field)));
  const check = (field: Field) => problemWith(field, read(field), !!inputOf(field)?.validity.badInput);

  // A tick on "Drop staging" is no tick on "Drop production".
  useLayoutEffect(() => {
    for (const field of node.fields) {
      const label = drafts.get(pathOf(field))?.label;
      if (label !== undefined && label !== field.label)
        drafts.set(pathOf(field), { value: currentValue(field, undefined), answered: "" });
    }
  }, [node.fields]);

  const submit = async (event: Event) => {
    event.preventDefault();
    const invalid = node.fields.find(check);
    setFailedTries(invalid ? failedTries + 1 : 0);
    if (invalid) return inputOf(invalid)?.focus();

    const values = Object.fromEntries(node.fields.map((field) => [field.name, read(field)]));
    const submitted = node.fields.map((field) => ({ field, draft: drafts.get(pathOf(field)) }));
    if (!(await scope.act({ ...node, label: node.submit_label }, { values }))) return;
    for (const { field, draft } of submitted) {
      // What the user has typed since is a new draft.
      if (draft && draft === drafts.get(pathOf(field))) {
        drafts.set(pathOf(field), { value: read(field), answered: questionOf(field) });
      }
    }
  };

  return (
    <form
      ref={form}
      class="form panel"
      noValidate
      autocomplete="off"
      onSubmit={submit}
      onKeyDown={ignoreHeldEnter}
    >
      {node.fields.map((field) => (
        <FieldView
          key={field.name}
          field={field}
          value={read(field)}
          problem={failedTries ? check(field) : undefined}
          onChange={(value) =>
            drafts.set(pathOf(field), { value, label: isChoice(field) ? field.label : undefined })
          }
        />
      ))}
      <button type="submit" class="button button-primary" {...once()}>
        <AnswerMark control={node.key} />
        {node.submit_label}
      </button>
    </form>
  );
}

/** Enter in a field submits the form, and would do so over and over while it is held down. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.target instanceof HTMLInputElement) once().onKeyDown(event);
}
