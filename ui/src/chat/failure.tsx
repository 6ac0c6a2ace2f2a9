import stripAnsi from "strip-ansi";
import { Code } from "../code/code";
import type { ChatState, Failure } from "../wire";
import { Action, OwnerHint } from "./action";
import { Fold } from "./fold";
import { Agents } from "./picker";

const HEADINGS = {
  missing: "is not installed",
  no_adapter: "needs its adapter",
  login: "needs you to log in",
  crashed: "has stopped",
  protocol: "could not be started",
};

export function agentName({ agents, agent }: ChatState): string {
  return (agent !== "custom" && agents.find(({ id }) => id === agent)?.name) || "The agent";
}

/** Why the agent is not running, and what to do about it. */
export function FailureCard({ chat, failure }: { chat: ChatState; failure: Failure }) {
  const { kind, cause, next, command, log } = failure;
  return (
    <div class="timeline-item chat-card chat-failure panel" role="alert">
      <h2>
        {agentName(chat)} {HEADINGS[kind]}
      </h2>
      <p>{cause}</p>
      {log && <Code text={stripAnsi(log).trimEnd()} />}
      <p>{next}</p>
      {command && <Code text={command} />}
      <OwnerHint />
      <div class="chat-buttons">
        <Action
          class="button button-primary"
          request={{ type: "restart_agent" }}
          label={kind === "crashed" ? "Restart" : "Try again"}
        />
        {chat.kept && <span class="chat-quiet">The conversation is kept.</span>}
      </div>
      <Fold summary="Use another agent">{() => <Agents chat={chat} />}</Fold>
    </div>
  );
}
