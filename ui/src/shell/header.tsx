import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ChatMenu } from "../chat/entry";
import { ExportButton } from "../export/button";
import type { Session } from "../session/session";
import { colorMode, toggleColorMode } from "../theme/theme";

/** The bar along the top. Its children go before the title. */
export function Header({ session, children }: { session?: Session; children?: ComponentChildren }) {
  const project = session?.info.project.split(/[\\/]/).findLast(Boolean);
  useLayoutEffect(() => {
    document.title = project ? `${project} · Easel` : "Easel";
  }, [project]);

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
  const state = session.connection.status.value === "online" ? agent.state : "offline";
  return (
    <p class="agent-status" data-state={state} role="status">
      <span class="dot" />
      <span class="agent-words">
        {state !== "offline" && <span class="agent-name">{agent.name || "Agent"} is </span>}
        {
          {
            listening: "listening",
            idle: "idle",
            busy: "working",
            away: "not listening",
            offline: "Offline",
          }[state]
        }
      </span>
    </p>
  );
}
