import { useId } from "preact/hooks";
import type { Field } from "../components.gen";
import type { Value } from "./values";

interface Props {
  field: Field;
  value: Value;
  problem?: string;
  onChange(value: Value): void;
}

/** The attributes that tie a control to its label and notes. */
interface Wiring {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby"?: string;
}

type ControlProps = Props & { wiring: Wiring };

/** One field of a form: its label, its control, and its help and problem. */
export function FieldView(props: Props) {
  const { field, problem } = props;
  const id = useId();
  const notes = [problem && `${id}-problem`, field.help && `${id}-help`].filter(Boolean).join(" ");
  const wiring: Wiring = { id, "aria-invalid": !!problem, "aria-describedby": notes || undefined };
  const Control = CONTROLS[field.type as keyof typeof CONTROLS] ?? Input;

  return (
    <div class={`field field-${field.type}`} data-field={field.name}>
      <Control {...props} wiring={wiring} />
      {field.help ? (
        <p id={`${id}-help`} class="field-help">
          {field.help}
        </p>
      ) : null}
      {problem && (
        <p id={`${id}-problem`} class="field-problem">
          {problem}
        </p>
      )}
    </div>
  );
}

const CONTROLS = {
  text: Input,
  number: Input,
  date: Input,
  textarea: TextArea,
  select: Select,
  checkbox: Checkbox,
  radio: Choices,
  multiselect: Choices,
};

function RequiredMark({ field }: { field: Field }) {
  return field.required ? <span class="field-required" title="Required" aria-hidden="true" /> : null;
}

function Label({ field, wiring }: ControlProps) {
  return (
    <label class="field-label" for={wiring.id}>
      {field.label}
      <RequiredMark field={field} />
    </label>
  );
}

function textProps({ field, value, wiring, onChange }: ControlProps) {
  return {
    ...wiring,
    class: "input",
    required: field.required,
    value: String(value),
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
}

function Input(props: ControlProps) {
  const { type, min, max, placeholder } = props.field;
  const shared = { ...textProps(props), placeholder };
  return (
    <>
      <Label {...props} />
      {type === "number" && <input {...shared} type="number" step="any" min={min} max={max} />}
      {type === "date" && <input {...shared} type="date" min={min} max={max ?? "9999-12-31"} />}
      {type === "text" && <input {...shared} type="text" dir="auto" />}
    </>
  );
}

function TextArea(props: ControlProps) {
  return (
    <>
      <Label {...props} />
      <textarea
        {...textProps(props)}
        placeholder={props.field.placeholder}
        rows={3}
        dir="auto"
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
            event.currentTarget.form?.requestSubmit();
        }}
      />
    </>
  );
}

function Select(props: ControlProps) {
  const { options = [], placeholder } = props.field;
  return (
    <>
      <Label {...props} />
      <select {...textProps(props)}>
        {!options.some(({ value }) => value === "") && <option value="">{placeholder || "Choose…"}</option>}
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </>
  );
}

function Checkbox({ field, value, wiring, onChange }: ControlProps) {
  return (
    <label class="choice">
      <input
        {...wiring}
        type="checkbox"
        required={field.required}
        checked={value === true}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {field.label}
        <RequiredMark field={field} />
      </span>
    </label>
  );
}

/** Radio buttons, or a checkbox for each option of a multiselect. */
function Choices({ field, value, wiring, onChange }: ControlProps) {
  const chosen = [value].flat().map(String);
  const single = field.type === "radio";
  const choose = (option: string, on: boolean) =>
    onChange(single ? option : on ? [...chosen, option] : chosen.filter((other) => other !== option));

  return (
    <fieldset {...wiring} {...(single && { role: "radiogroup", "aria-required": field.required })}>
      <legend class="field-label">
        {field.label}
        <RequiredMark field={field} />
      </legend>
      {field.options?.map((option) => (
        <label key={option.value} class="choice">
          <input
            {...(single ? { type: "radio" } : { type: "checkbox" })}
            name={wiring.id}
            checked={chosen.includes(option.value)}
            onChange={(event) => choose(option.value, event.currentTarget.checked)}
          />
          <span>{option.label}</span>
        </label>
      ))}
      {single && !field.required && value !== "" && (
        <button type="button" class="button-link field-clear" onClick={() => onChange("")}>
          Clear
        </button>
      )}
    </fieldset>
  );
}
