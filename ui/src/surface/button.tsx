import { useComputed } from "@preact/signals";
import type { ButtonNode } from "../components.gen";
import { Icon } from "../icon";
import { once } from "../once";
import { useSession } from "../session/session";
import { useScope } from "./scope";

export function Button({ node }: { node: ButtonNode }) {
  const scope = useScope();
  return (
    <button
      type="button"
      class={`button button-${node.variant}`}
      disabled={node.disabled}
      {...once(() => scope.act(node))}
    >
      <AnswerMark control={node.key} />
      {node.label}
    </button>
  );
}

/** A clock while a control's message is on its way, then a tick until the surface is drawn or answered again. */
export function AnswerMark({ control }: { control: string }) {
  const { outbox, answers, surfaces } = useSession();
  const { id } = useScope();
  const mark = useComputed(() => {
    const unanswered = outbox.pending.value.some(
      ({ request }) => request.type === "act" && request.surface === id && request.key === control,
    );
    if (unanswered) return "clock";
    const answer = answers.value.get(id);
    const current =
      answer?.source?.key === control && answer.source.revision === surfaces.value.get(id)?.revision;
    if (!current || answer.state === "withdrawn") return undefined;
    return answer.state === "held" ? "clock" : "check";
  }).value;
  return mark ? <Icon name={mark} size={14} /> : null;
}
