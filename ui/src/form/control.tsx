// What the controls of all field types share.

import type { ComponentChildren } from "preact";
import type { Field } from "../components.gen";
import type { Entered } from "../session/drafts";
import type { Uploads } from "./uploads";

export interface FieldProps extends Entered {
  field: Field;
  problem?: string;
  /** The form's previews, ready drawn. An option has the index of its own. */
  previews?: readonly ComponentChildren[];
  /** For a file field. */
  uploads?: Uploads;
  onChange(entered: Entered): void;
}

/** The attributes that tie a control to its label and notes. */
export interface Wiring {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby"?: string;
}

export interface ControlProps extends FieldProps {
  wiring: Wiring;
  /** The field's help, which a tall control puts above itself. */
  help: ComponentChildren;
}

export function Name({ field }: { field: Field }) {
  return (
    <>
      {field.label}
      {field.required && <span class="field-required" title="Required" aria-hidden="true" />}
    </>
  );
}

export function Label({ field, wiring }: ControlProps) {
  return (
    <label class="field-label" for={wiring.id} dir="auto">
      <Name field={field} />
    </label>
  );
}

export function Legend({ field, help }: ControlProps) {
  return (
    <>
      <legend class="field-label" dir="auto">
        <Name field={field} />
      </legend>
      {help}
    </>
  );
}
