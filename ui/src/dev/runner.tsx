import { useId, useRef, useState } from "preact/hooks";
import { InputForm } from "../canvas/input-form";
import { useSession } from "../session/session";
import type { DevState } from "../wire";
import { type Operation, operationsOf } from "./operations";

interface Props {
  tools: DevState["tools"];
  onRun(operation: Operation, input: unknown): void;
}

/** A choice of what to call, and a form for its input. */
export function Runner({ tools, onRun }: Props) {
  const { extensions } = useSession();
  const id = useId();
  const [key, setKey] = useState<string>();
  // A save that breaks the extension withdraws its actions. What was typed should be there after the next.
  const known = useRef<Operation[]>([]);
  const running = extensions.all.value[0]?.status === "running";
  const offered = operationsOf(extensions.catalog.value, extensions.instances.value ?? [], tools);
  if (offered.length > 0) known.current = offered;
  const operations = known.current;
  const chosen = operations.find((operation) => operation.key === key) ?? operations[0];

  if (!chosen) return running ? <p class="quiet dev-runner">It declares no canvas and no tool.</p> : null;
  return (
    <section class="dev-runner" aria-label="Call">
      <div class="field field-select">
        <label class="visually-hidden" for={id}>
          What to call
        </label>
        <select
          id={id}
          class="input"
          value={chosen.key}
          onChange={(event) => setKey(event.currentTarget.value)}
        >
          {[...new Set(operations.map(({ group }) => group))].map((group) => (
            <optgroup key={group} label={group}>
              {operations
                .filter((operation) => operation.group === group)
                .map(({ key, name }) => (
                  <option key={key} value={key}>
                    {name}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
        {chosen.description && <p class="field-help">{chosen.description}</p>}
      </div>
      <InputForm
        key={chosen.key}
        schema={chosen.schema}
        verb="Run"
        onSubmit={(input) => onRun(chosen, input)}
      />
    </section>
  );
}
