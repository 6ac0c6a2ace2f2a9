import { useComputed } from "@preact/signals";
import type { ButtonNode } from "../components.gen";
import { Icon } from "../icon";
import { once } from "../once";
import { useSession } from "../session/session";
import { isSending, standingOf } from "./answered";
import { useScope } from "./scope";

export function Button({ node }: { node: ButtonNode }) {
  const scope = useScope();
  const standing = useStanding(node.key);
  return (
    <button
      type="button"
      class={`button button-${node.variant}`}
      data-key={node.key}
      disabled={node.disabled}
      data-standing={standing}
      aria-current={standing === "chosen" || undefined}
      {...once(() => scope.act(node))}
    >
      {standing && <AnswerMark control={node.key} />}
      {node.label}
    </button>
  );
}

const MARKS = { sending: "clock", held: "clock", chosen: "check", done: "check", passed: undefined } as const;

/** A clock while a control's message is on its way, then a tick until the surface is drawn or answered again. */
export function AnswerMark({ control }: { control: string }) {
  const standing = useStanding(control);
  const mark = standing && MARKS[standing];
  return mark ? <Icon name={mark} size={14} /> : null;
}

function useStanding(key: string) {
  const session = useSession();
  const { id } = useScope();
  return useComputed(() => (isSending(session, id, key) ? "sending" : standingOf(session, id, key))).value;
}
