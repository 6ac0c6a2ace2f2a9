import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { useSession } from "../session/session";
import type { ChatState, Usage } from "../wire";

/** The line above the Message box that says what the agent is at, wherever the timeline is scrolled to. */
export function TurnStatus({ chat, onShow }: { chat: ChatState; onShow(): void }) {
  const session = useSession();
  const asking = session.asking.value;
  const step = useComputed(() => {
    const plan = session.entries.value.findLast((entry) => entry.kind === "plan");
    const current = plan && plan.at >= (session.chat.value?.since ?? 0);
    return current ? plan.data.steps.find(({ status }) => status === "in_progress")?.text : undefined;
  }).value;

  const words = {
    starting: "Starting the agent…",
    working: asking ? "Waiting for your answer" : (step ?? "Working…"),
    stopping: "Stopping…",
    choosing: "",
    idle: "",
    failed: "",
  }[session.transport.status.value === "online" ? chat.status : "idle"];
  const review = () => {
    onShow();
    document
      .querySelector<HTMLElement>(
        ".chat-question .chat-buttons button, .dialog :is(input, select, [type=submit])",
      )
      ?.focus();
  };
  return (
    <div class="chat-status" data-asking={asking}>
      {words && <span class="dot" />}
      <span class="chat-line" aria-live="polite">
        {words}
      </span>
      {words && asking && (
        <button type="button" class="button-link" onClick={review}>
          Review
        </button>
      )}
      {words && chat.since && <Elapsed since={chat.since} />}
      {chat.usage && <UsageNote usage={chat.usage} />}
    </div>
  );
}

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((now - since) / 1000));
  const minutes = Math.floor(seconds / 60);
  return (
    <span class="chat-elapsed">
      {minutes > 0 && `${minutes}m `}
      {seconds % 60}s
    </span>
  );
}

/** How full the context window is, and what the conversation has cost. */
function UsageNote({ usage: { used, size, cost } }: { usage: Usage }) {
  const parts = [
    size > 0 && `${Math.round((100 * used) / size)}% of context`,
    cost && `${cost.amount.toFixed(2)} ${cost.currency}`,
  ];
  return (
    <span class="chat-quiet chat-usage" title={`${used.toLocaleString()} of ${size.toLocaleString()} tokens`}>
      {parts.filter(Boolean).join(" · ")}
    </span>
  );
}
