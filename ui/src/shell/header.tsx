import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ChatMenu } from "../chat/entry";
import { ExportButton } from "../export/button";
import { Icon } from "../icon";
import { folderName, overviewTools, waitingIn } from "../overview/entry";
import type { Session } from "../session/session";
import { colorMode, toggleColorMode } from "../theme/theme";
import { AgentStatus, type State, stateOf } from "./status";

const NEWS: Partial<Record<State, string>> = { busy: "Working", asking: "Answer needed", failed: "Stopped" };

interface Props {
  session?: Session;
  /** They go before the title. */
  children?: ComponentChildren;
  /** More buttons, after the agent's state. */
  tools?: ComponentChildren;
}

/** The bar along the top. Where it is narrow, a "header-tool" shows its icon in place of its label. */
export function Header({ session, children, tools }: Props) {
  const project = session && folderName(session.info.project);
  // The browser's tab says how a chat is getting on, for a user who has turned to something else.
  const state = session?.chat.value && stateOf(session);
  const waiting = waitingIn(session);
  const title = `${waiting ? `(${waiting}) ` : ""}${[state && NEWS[state], project, "Easel"].filter(Boolean).join(" · ")}`;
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
      {overviewTools.value}
      <span class="header-space" />
      {session && <AgentStatus session={session} />}
      {tools}
      {session?.chat.value && <ChatMenu chat={session.chat.value} />}
      {!!(session?.surfaces.value.size || session?.entries.value.length) && (
        <ExportButton class="button header-tool" label="Export all">
          <Icon name="save" />
          <span class="header-label">Export all</span>
        </ExportButton>
      )}
      <button
        type="button"
        class="button header-tool"
        title={`Switch to ${colorMode.value === "dark" ? "light" : "dark"}`}
        onClick={toggleColorMode}
      >
        <Icon name="theme" />
        <span class="header-label">Theme</span>
      </button>
    </header>
  );
}
