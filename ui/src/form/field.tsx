import "./field.css";
import type { FunctionComponent } from "preact";
import { useId } from "preact/hooks";
import type { Field } from "../components.gen";
import { lazy } from "../lazy";
import { Choices, Select } from "./choices";
import { type ControlProps, type FieldProps, Label, Name, type Wiring } from "./control";
import { localTime } from "./moments";

/** One field of a form: its label, its control, and its help and problem. */
export function FieldView(props: FieldProps) {
  const { field, problem } = props;
  const id = useId();
  const notes = [problem && `${id}-problem`, field.help && `${id}-help`].filter(Boolean).join(" ");
  const wiring: Wiring = { id, "aria-invalid": !!problem, "aria-describedby": notes || undefined };
  const Control = CONTROLS[field.type];
  const help = field.help ? (
    <p id={`${id}-help`} class="field-help" dir="auto">
      {field.help}
    </p>
  ) : null;

  return (
    <div class={`field field-${field.type}`} data-field={field.name}>
      <Control {...props} wiring={wiring} help={help} />
      {problem && (
        <p id={`${id}-problem`} class="field-problem">
          {problem}
        </p>
      )}
    </div>
  );
}

/** The element of a field that takes the focus: what is typed under Other, else what is chosen, else the first. */
export function controlOf(form: HTMLElement | null, name: string): HTMLInputElement | undefined {
  const field = form?.querySelector(`[data-field="${CSS.escape(name)}"]`);
  const found = (selector: string) =>
    field?.querySelector<HTMLInputElement>(`:is(${selector}):not([hidden], .option-preview *)`);
  const control =
    found(".other-text[data-chosen]") ??
    found("input:checked") ??
    found("input, textarea, select, [data-control]");
  return control ?? undefined;
}

const CONTROLS: Record<Field["type"], FunctionComponent<ControlProps>> = {
  text: Input,
  number: Input,
  date: Input,
  time: Input,
  datetime: Input,
  textarea: TextArea,
  checkbox: Checkbox,
  slider: Slider,
  select: Select,
  radio: Choices,
  multiselect: Choices,
  rank: lazy(async () => (await import("./rank")).Rank),
  code: lazy(async () => (await import("./code")).CodeField),
  file: lazy(async () => (await import("./files")).Files),
};

function textProps({ field, value, wiring, onChange }: ControlProps) {
  return {
    ...wiring,
    class: "input",
    required: field.required,
    placeholder: field.placeholder,
    value: String(value),
    onInput: (event: { currentTarget: { value: string } }) => onChange({ value: event.currentTarget.value }),
  };
}

function Input(props: ControlProps) {
  const { type, min, max, step, format, secret } = props.field;
  const shared = textProps(props);
  return (
    <>
      <Label {...props} />
      {type === "number" && <input {...shared} type="number" step={step ?? "any"} min={min} max={max} />}
      {type === "date" && <input {...shared} type="date" min={min} max={max ?? "9999-12-31"} />}
      {type === "time" && <input {...shared} type="time" min={min} max={max} />}
      {type === "datetime" && (
        <p class="field-line">
          <input
            {...shared}
            type="datetime-local"
            min={min && localTime(min)}
            max={localTime(max ?? "9999-12-31T23:59")}
          />
          <span class="field-help">{Intl.DateTimeFormat().resolvedOptions().timeZone}</span>
        </p>
      )}
      {type === "text" && secret && <input {...shared} type="password" />}
      {type === "text" && !secret && <input {...shared} type="text" inputMode={format} dir="auto" />}
      {props.help}
    </>
  );
}

function TextArea(props: ControlProps) {
  return (
    <>
      <Label {...props} />
      <textarea {...textProps(props)} rows={3} dir="auto" />
      {props.help}
    </>
  );
}

function Checkbox({ field, value, wiring, help, onChange }: ControlProps) {
  return (
    <>
      <label class="choice">
        <input
          {...wiring}
          type="checkbox"
          required={field.required}
          checked={value === true}
          onChange={(event) => onChange({ value: event.currentTarget.checked })}
        />
        <span dir="auto">
          <Name field={field} />
        </span>
      </label>
      {help}
    </>
  );
}

function Slider(props: ControlProps) {
  const { field, value, wiring, onChange } = props;
  const { min, max, step } = field;
  return (
    <>
      <Label {...props} />
      <div class="slider">
        <input
          {...wiring}
          type="range"
          min={min}
          max={max}
          step={step}
          value={String(value)}
          style={{ "--filled": (Number(value) - Number(min)) / (Number(max) - Number(min)) }}
          onInput={(event) => onChange({ value: event.currentTarget.value })}
        />
        <b aria-hidden="true" style={{ "--digits": `${max}${step}`.length }}>
          {value}
        </b>
        <p class="field-help" aria-hidden="true">
          <span>{min}</span>
          <span>{max}</span>
        </p>
      </div>
      {props.help}
    </>
  );
}
