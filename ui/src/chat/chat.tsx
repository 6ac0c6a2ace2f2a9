import "./chat.css";
import { useSession } from "../session/session";
import type { ChatEntry, ChatState, ConversationEntry } from "../wire";
import { Action } from "./action";
import { Activity, type Step } from "./activity";
import { ChatComposer } from "./composer";
import { FailureCard } from "./failure";
import { Question } from "./permission";
import { Picker } from "./picker";
import { Plan } from "./plan";
import { Reply } from "./reply";
import { TurnStatus } from "./status";
import { ToolOutput } from "./tool";

export { ChatMenu } from "./menu";

/** One row of the timeline: a run of steps that fold away together, or a single entry. */
export function ChatRow({ of }: { of: ChatEntry | ChatEntry[] }) {
  if (Array.isArray(of)) return <Activity steps={of as Step[]} />;
  switch (of.kind) {
    case "reply":
    case "thought":
      return <Reply entry={of} />;
    case "tool":
      return <ToolOutput seq={of.seq} content={of.data.content} only="diff" />;
    case "plan":
      return <Plan entry={of} />;
    case "permission":
      return <Question entry={of} />;
    case "conversation":
      return <Boundary entry={of} />;
  }
}

function Boundary({ entry: { data, at } }: { entry: ConversationEntry }) {
  const resumed = data.title ? `Resumed “${data.title}”` : "Resumed conversation";
  return (
    <h2 class="chat-boundary" title={new Date(at).toLocaleString()}>
      <span>
        {data.resumed ? resumed : "New conversation"} with {data.agent}
      </span>
    </h2>
  );
}

/** What follows the last row: whatever stands between the user and a running agent. */
export function ChatTail({ chat }: { chat: ChatState }) {
  const { agent } = useSession();
  if (chat.status === "choosing") return <Picker chat={chat} />;
  if (chat.failure) return <FailureCard chat={chat} failure={chat.failure} />;
  return (
    <div class="timeline-item timeline-empty chat-welcome">
      <h2>What shall we work on?</h2>
      <p>
        {agent.value.name || "The agent"} works in this project as it does in your terminal, and can draw
        tables, forms and charts on the canvas. Type <kbd>/</kbd> for commands.
      </p>
    </div>
  );
}

export function ChatFoot({ chat, onSend }: { chat: ChatState; onSend(): void }) {
  return (
    <>
      {chat.noCanvas && (
        <p class="notice notice-warning" role="status">
          {chat.noCanvas} <Action class="button-link" request={{ type: "restart_agent" }} label="Restart" />
        </p>
      )}
      <TurnStatus chat={chat} onShow={onSend} />
      <ChatComposer chat={chat} onSend={onSend} />
    </>
  );
}
