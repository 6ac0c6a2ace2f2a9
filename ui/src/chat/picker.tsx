import { useState } from "preact/hooks";
import { Code } from "../code/code";
import type { AgentChoice, ChatState } from "../wire";
import { Action, OwnerHint } from "./action";
import { Fold } from "./fold";

const NOTES: Record<string, string> = {
  tour: "Needs no agent or login",
  custom: "The command that Easel was started with",
};

/** The first thing that a chat with no agent shows. */
export function Picker({ chat }: { chat: ChatState }) {
  const found = chat.agents.some(({ id, state }) => state === "found" && id !== "tour");
  return (
    <div class="timeline-item chat-picker">
      <h2>Choose an agent</h2>
      <p>
        {found
          ? "It runs in this project with its own login. Easel remembers your pick."
          : "No agent is ready on this computer. Take the tour, or install one and look again."}
      </p>
      <OwnerHint />
      <Agents chat={chat} />
    </div>
  );
}

/** The agents that can be started, and how to install the others. */
export function Agents({ chat, onChosen }: { chat: ChatState; onChosen?(): void }) {
  const [looked, setLooked] = useState(false);
  const having = (state: AgentChoice["state"]) => chat.agents.filter((agent) => agent.state === state);
  const install = ({ id, name, state, install }: AgentChoice) => (
    <div key={id} class="chat-install">
      <p>
        <strong>{name}</strong>
        {state === "no_adapter" && " is installed, and needs its adapter:"}
      </p>
      {install && <Code text={install} />}
    </div>
  );
  return (
    <>
      <ul class="chat-choices">
        {having("found").map(({ id, name }) => (
          <li key={id}>
            <Action
              class="chat-choice chat-agent"
              request={{ type: "choose_agent", agent: id }}
              label={name}
              onDone={onChosen}
            >
              <strong>{name}</strong>{" "}
              <span class="chat-quiet">{id === chat.agent ? "Current" : NOTES[id]}</span>
            </Action>
          </li>
        ))}
      </ul>
      {having("no_adapter").map(install)}
      {having("missing").length > 0 && (
        <Fold summary="Install another agent">{() => having("missing").map(install)}</Fold>
      )}
      <p class="chat-buttons">
        <Action
          class="button button-small"
          request={{ type: "find_agents" }}
          label="Look again"
          onDone={() => setLooked(true)}
        />
        <span class="chat-quiet" role="status">
          {looked && "The list is up to date."}
        </span>
      </p>
    </>
  );
}
