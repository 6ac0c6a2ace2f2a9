import type { Session } from "../session/session";

/** What the header says of each state, with * for the agent's name, and what becomes of a message then. */
const STATES = {
  listening: ["* is listening", "A message reaches it at once."],
  idle: ["* is idle", "A message starts its next turn."],
  busy: ["* is working", "A message is sent when its turn ends."],
  away: ["Messages will wait for *", "They are kept until it checks the canvas."],
  script: ["A script is listening", "It gets your answer to what it asked."],
  asking: ["* is waiting for you", "It goes on once you have answered."],
  choosing: ["No agent yet", "Choose one to begin."],
  starting: ["* is starting", "A message is sent once it is ready."],
  failed: ["* is not running", "A message is sent once it runs again."],
  ended: ["Ended", "A message is sent once its conversation is resumed."],
  offline: ["Offline", "A message is sent once Easel is back."],
} as const;

export type State = keyof typeof STATES;

export function stateOf({ transport, chat, asking, agent, ended }: Session): State {
  if (!["online", "connecting"].includes(transport.status.value)) return "offline";
  if (ended.value) return "ended";
  const status = chat.value?.status;
  if (status === "choosing" || status === "starting" || status === "failed") return status;
  if (asking.value) return "asking";
  const { state, script } = agent.value;
  return script && state !== "listening" ? "script" : state;
}

/** The words that name the agent, which a narrow header leaves out. */
const NAMING = /(\* is | for \*)/;

export function AgentStatus({ session }: { session: Session }) {
  const { name } = session.agent.value;
  const state = stateOf(session);
  const [words, outlook] = STATES[state];
  const named = (part: string) => part.replace("*", () => name || (part[0] === "*" ? "Agent" : "the agent"));
  return (
    <p class="agent-status" data-state={state} data-chat={!!session.chat.value} role="status">
      <span class="dot" />
      <span class="agent-words" title={outlook}>
        {words.split(NAMING).map((part, i) => (i % 2 ? <span class="agent-name">{named(part)}</span> : part))}
      </span>
    </p>
  );
}
