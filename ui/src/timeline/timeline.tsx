import "./timeline.css";
import "./bar.css";
import { useState } from "preact/hooks";
import { ChatFoot, ChatTail } from "../chat/entry";
import { Icon } from "../icon";
import { lazy } from "../lazy";
import { useSession } from "../session/session";
import { EmptyCanvas } from "../shell/placeholder";
import { Composer } from "./composer";
import { useFollow } from "./follow";
import type { Item } from "./items";
import { Unsent } from "./message";
import { paginator } from "./pages";

const PausedExtensions = lazy(async () => (await import("./paused")).PausedExtensions);

interface Props {
  id: string;
  items: readonly Item[];
  /** There is no canvas beside it. */
  alone: boolean;
}

/** Messages, notices, a chat's turns and inline surfaces, above the Message box. */
export function Timeline({ id, items, alone }: Props) {
  const { scroller, following, jumpToEnd } = useFollow();
  const [paginate] = useState(paginator);
  const session = useSession();
  const chat = session.chat.value;
  return (
    <section id={id} class="timeline" aria-label="Timeline" data-chat={!!chat}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={scroller} class="timeline-scroll" role="log" aria-label="History" tabIndex={0}>
        <div class="timeline-items">
          {paginate(items)}
          <Unsent />
          {chat ? (
            <ChatTail chat={chat} />
          ) : (
            <div class="timeline-empty">
              {alone ? (
                <EmptyCanvas />
              ) : (
                "The agent's questions appear here, along with what you click and type."
              )}
            </div>
          )}
        </div>
      </div>
      <div class="timeline-foot">
        {!following && (
          <button type="button" class="button button-small timeline-jump" onClick={jumpToEnd}>
            <Icon name="down" size={14} /> Latest
          </button>
        )}
        {session.paused.value.length > 0 && <PausedExtensions />}
        {chat ? (
          <ChatFoot chat={chat} onSend={jumpToEnd} />
        ) : (
          !session.agent.value.absent && (
            <>
              <WaitingHint />
              <Composer onSend={jumpToEnd} />
            </>
          )
        )}
      </div>
    </section>
  );
}

/** With no open wait and no bridge to wake the agent, the user has to prompt it. */
function WaitingHint() {
  const { agent, entries, transport } = useSession();
  const waiting = entries.value.some(
    (entry) => entry.kind === "message" && entry.state === "waiting" && !entry.audience,
  );
  if (!waiting || agent.value.state !== "away" || transport.status.value !== "online") return null;
  return <p class="timeline-hint">If the agent has finished its turn, ask it to check the canvas.</p>;
}
