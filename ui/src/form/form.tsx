import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FormNode } from "../components.gen";
import { Icon } from "../icon";
import { once } from "../once";
import { useSession } from "../session/session";
import { isQuestion, isSending, standingAnswer } from "../surface/answered";
import { AnswerMark } from "../surface/button";
import { useScope } from "../surface/scope";
import type { FormValues } from "../wire";
import { Answers } from "./answers";
import { Ask } from "./ask";
import type { DraftStore } from "./store";

/** A form on a surface: its fields, or once it is answered, the answer. Its children are its options' previews. */
export function Form({ node, children }: { node: FormNode; children: VNode[] }) {
  const scope = useScope();
  const session = useSession();
  const { drafts } = session;
  const answer = useComputed(() => standingAnswer(session, scope.id, node.key));
  const sending = useComputed(() => isSending(session, scope.id, node.key)).value;
  const panel = useRef<HTMLDivElement>(null);

  /** The user has entered something since the answer, or has asked to change it. */
  const [editing, setEditing] = useState<false | "typed" | "asked">(() => {
    const seq = answer.peek()?.seq;
    const isNewer = (name: string) => drafts.get([scope.id, node.key, name])?.after === seq;
    return seq !== undefined && node.fields.some(({ name }) => isNewer(name)) && "typed";
  });
  const edits = useRef(0);
  const store = useMemo<DraftStore>(
    () => ({
      get: ({ name }) => drafts.get([scope.id, node.key, name]),
      set({ name }, draft) {
        const entered = draft.answered === undefined;
        drafts.set([scope.id, node.key, name], { ...draft, after: entered ? answer.peek()?.seq : undefined });
        if (!entered) return;
        edits.current++;
        setEditing((was) => was || "typed");
      },
    }),
    [drafts, scope.id, node.key],
  );

  const submit = async (values: FormValues) => {
    const before = edits.current;
    const taken = await scope.act({ ...node, label: node.submit_label }, { values });
    if (taken && edits.current === before) setEditing(false);
    return taken;
  };

  // A lone line of text on a surface that asks nothing is a box to use over and over, as for a search.
  const asks = useComputed(() => isQuestion(session.surfaces.value.get(scope.id))).value;
  const isBox = !asks && node.fields.length === 1 && node.fields[0]?.type === "text";
  const shown = editing || isBox ? undefined : answer.value;
  // The focus would otherwise go with the fields, back to the start of the page.
  const hadFocus = panel.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (shown && hadFocus) panel.current?.focus({ preventScroll: true });
  }, [!shown]);

  return (
    <div ref={panel} class="form panel" tabIndex={shown ? -1 : undefined}>
      {shown ? (
        <>
          <p class="answers-state">
            <Icon name={shown.state === "held" ? "clock" : "check"} size={14} />
            {shown.state === "held" ? "Answered, and held" : "Answered"}
            <button type="button" class="button-link" {...once(() => setEditing("asked"))}>
              Change answer
            </button>
          </p>
          <Answers details={shown.details} fields={node.fields} previews={children} />
        </>
      ) : (
        <Ask
          node={node}
          store={store}
          previews={children}
          autoFocus={editing === "asked"}
          mark={(sending || isBox) && <AnswerMark control={node.key} />}
          actions={
            answer.value &&
            !isBox && (
              <button type="button" class="button" {...once(() => setEditing(false))}>
                Cancel
              </button>
            )
          }
          onSubmit={submit}
        />
      )}
    </div>
  );
}
