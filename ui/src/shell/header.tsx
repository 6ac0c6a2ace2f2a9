import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ChatMenu } from "../chat/entry";
import { ExportButton } from "../export/button";
import type { Session } from "../session/session";
import { colorMode, toggleColorMode } from "../theme/theme";

const STATES = {
  listening: "listening",
  idle: "idle",
  busy: "working",
  away: "not listening",
  offline: "Offline",
  choosing: "not chosen yet",
  starting: "starting",
  asking: "waiting for you",
  failed: "not running",
};
type State = keyof typeof STATES;

const NEWS: Partial<Record<State, string>> = { busy: "Working", asking: "Answer needed", failed: "Stopped" };

function stateOf({ transport, chat, asking, agent }: Session): State {
  if (!["online", "connecting"].includes(transport.status.value)) return "offline";
  const status = chat.value?.status;
  if (status === "choosing" || status === "starting" || status === "failed") return status;
  return asking.value ? "asking" : agent.value.state;
}

/** The bar along the top. Its children go before the title. */
export function Header({ session, children }: { session?: Session; children?: ComponentChildren }) {
  const project = session?.info.project.split(/[\\/]/).findLast(Boolean);
  // The browser's tab says how a chat is getting on, for a user who has turned to something else.
  const state = session?.chat.value && stateOf(session);
  const title = [state && NEWS[state], project, "Easel"].filter(Boolean).join(" · ");
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <header class="header">
      {children}
      <h1>
        <span class="header-brand">easel</span>
        {session && (
          <span class="header-project" title={`${session.info.project}\nSession ${session.info.name}`}>
            {project}
          </span>
        )}
      </h1>
      {session && <AgentStatus session={session} />}
      {session?.chat.value && <ChatMenu chat={session.chat.value} />}
      {!!(session?.surfaces.value.size || session?.entries.value.length) && (
        <ExportButton class="button header-export">Export all</ExportButton>
      )}
      <button
        type="button"
        class="button"
        title={`Switch to ${colorMode.value === "dark" ? "light" : "dark"}`}
        onClick={toggleColorMode}
      >
        Theme
      </button>
    </header>
  );
}

function AgentStatus({ session }: { session: Session }) {
  const agent = session.agent.value;
  const state = stateOf(session);
  return (
    <p class="agent-status" data-state={state} role="status">
      <span class="dot" />
      <span class="agent-words">
        {state !== "offline" && <span class="agent-name">{agent.name || "Agent"} is </span>}
        {STATES[state]}
      </span>
    </p>
  );
}
