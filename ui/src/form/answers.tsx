import "./answers.css";
import type { ComponentChildren } from "preact";
import type { Field } from "../components.gen";
import type { MessageEntry } from "../wire";

interface Props {
  details: MessageEntry["details"];
  /** With the form's fields, code is set as code, and the chosen option shows its preview. */
  fields?: Field[];
  previews?: readonly ComponentChildren[];
}

/** What was answered to a form, as the server recorded it. */
export function Answers({ details, fields, previews }: Props) {
  return (
    <dl class="answers">
      {details?.map(({ label, value }) => {
        const field = only(fields, label);
        const preview = previews?.[only(field?.options, value)?.preview ?? -1];
        return (
          <div>
            <dt dir="auto">{label}</dt>
            <dd dir="auto" data-type={value && field?.type}>
              {value || "–"}
              {preview && <div class="answers-preview">{preview}</div>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

/** The one that has a label, unless there are several. */
function only<T extends { label: string }>(all: T[] | undefined, label: string): T | undefined {
  const found = all?.filter((each) => each.label === label);
  return found?.length === 1 ? found[0] : undefined;
}
