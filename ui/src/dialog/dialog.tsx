import "./dialog.css";
import { useId, useRef, useState } from "preact/hooks";
import { Failure } from "../canvas/ask";
import { OwnerHint } from "../chat/action";
import { focusMessageBox } from "../chat/ask";
import { Answers } from "../form/answers";
import { Ask } from "../form/ask";
import { Icon } from "../icon";
import { once } from "../once";
import { useSession } from "../session/session";
import type { DialogAction, DialogEntry, FormValues } from "../wire";

/** Text that was laid out for a terminal lines up only in a fixed-width font. */
const COLUMNS = /\n.*\S {3,}\S/;

/** An agent's or an extension's own question. It never takes the focus, so typing cannot answer it. */
export function DialogView({ entry }: { entry: DialogEntry }) {
  const { asker, message } = entry.data;
  const id = useId();
  return (
    // biome-ignore lint/a11y/useSemanticElements: its form has the fields
    <div class="dialog panel" role="group" aria-labelledby={`${id}-who ${id}-what`} data-open={!!entry.live}>
      <h2 id={`${id}-who`} class="dialog-asker" title={asker.extension}>
        {asker.extension && "The extension "}
        <bdi>{asker.name}</bdi> {entry.live ? "asks" : "asked"}
      </h2>
      <p id={`${id}-what`} class="dialog-message" dir="auto" data-columns={COLUMNS.test(message)}>
        {message}
      </p>
      {entry.live ? <Open entry={entry} /> : <Ended entry={entry} />}
    </div>
  );
}

function Open({ entry: { seq, data } }: { entry: DialogEntry }) {
  const session = useSession();
  const sending = useRef(false);
  const [error, setError] = useState<string>();

  async function answer(action: DialogAction, values?: FormValues): Promise<boolean> {
    if (sending.current) return false;
    sending.current = true;
    setError(undefined);
    try {
      await session.ask({ type: "answer_dialog", seq, action, values });
      // The control that had the focus is gone, unless the user has moved on.
      setTimeout(() => document.activeElement === document.body && focusMessageBox());
      return true;
    } catch (refusal) {
      sending.current = false;
      setError((refusal as Error).message);
      return false;
    }
  }

  return (
    <>
      <OwnerHint />
      <fieldset disabled={!session.owner.value}>
        <Ask
          node={data.form}
          draftId={`dialog:${session.info.id}:${seq}`}
          onSubmit={(values) => answer("accept", values)}
          actions={
            <button type="button" class="button" {...once(() => answer("decline"))}>
              Decline
            </button>
          }
        />
        <button
          type="button"
          class="button-icon dialog-dismiss"
          aria-label="Dismiss"
          title="Dismiss without an answer"
          {...once(() => answer("cancel"))}
        >
          <Icon name="close" />
        </button>
      </fieldset>
      <Failure text={error} />
    </>
  );
}

function Ended({ entry: { data } }: { entry: DialogEntry }) {
  const { action, answers, form } = data;
  if (answers) return <Answers details={answers} fields={form.fields} />;
  const outcome = action && { accept: "Confirmed", decline: "Declined", cancel: "Dismissed" }[action];
  return (
    <>
      {form.fields.length > 1 && (
        <ul class="dialog-unanswered">
          {form.fields.map(({ label }) => (
            <li dir="auto">{label}</li>
          ))}
        </ul>
      )}
      <p class="dialog-outcome">
        <Icon name={action === "accept" ? "check" : "close"} size={14} />
        {outcome ?? "Not answered, and no longer waiting"}
      </p>
    </>
  );
}
