import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import { useSession } from "../session/session";
import type { ChatState, Conversation } from "../wire";
import { Action, OwnerHint } from "./action";
import { focusMessageBox } from "./ask";
import { Agents } from "./picker";

/** The header's way to a new conversation, an earlier one, or another agent. */
export function ChatMenu({ chat }: { chat: ChatState }) {
  const [open, setOpen] = useState(false);
  if (chat.status === "choosing") return null;
  return (
    <>
      <button type="button" class="button header-tool" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon name="chats" />
        <span class="header-label">Chats</span>
      </button>
      {open && <Dialog chat={chat} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({ chat, onClose }: { chat: ChatState; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const chosen = () => {
    close();
    focusMessageBox();
  };
  return (
    <dialog
      ref={dialog}
      class="chat-menu panel"
      aria-label="Chats"
      onClose={onClose}
      onPointerDown={(event) => event.target === dialog.current && close()}
    >
      <div>
        <div class="chat-buttons">
          <Action
            class="button button-primary"
            request={{ type: "new_conversation" }}
            label="New conversation"
            onDone={chosen}
          />
          <button type="button" class="button-icon" aria-label="Close" onClick={close}>
            <Icon name="close" />
          </button>
        </div>
        <OwnerHint />
        {chat.status === "working" && <p class="notice">Leaving this conversation stops the running turn.</p>}
        <h2>Earlier conversations</h2>
        <Earlier current={chat.conversation?.id} onChosen={chosen} />
        <h2>Agent</h2>
        <Agents chat={chat} onChosen={chosen} />
      </div>
    </dialog>
  );
}

function Earlier({ current, onChosen }: { current?: string; onChosen(): void }) {
  const { ask } = useSession();
  const [listed, setListed] = useState<Conversation[] | Error>();
  useEffect(() => {
    ask({ type: "list_conversations" }).then((all) => setListed(all ?? []), setListed);
  }, []);

  if (!listed) return <p class="chat-quiet">Asking the agent…</p>;
  if (listed instanceof Error) return <p class="notice notice-error">{listed.message}</p>;
  const others = listed.filter(({ id }) => id !== current);
  if (others.length === 0) return <p class="chat-quiet">There are none in this project yet.</p>;
  return (
    <ul class="chat-choices chat-earlier">
      {others.map(({ id, title, updatedAt }) => (
        <li key={id}>
          <Action
            class="chat-choice"
            request={{ type: "resume_conversation", conversation: id }}
            label="Resume"
            onDone={onChosen}
          >
            <span class="chat-line">{title || "Untitled"}</span>{" "}
            {!!updatedAt && (
              <span class="chat-quiet">
                {new Date(updatedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
              </span>
            )}
          </Action>
        </li>
      ))}
    </ul>
  );
}
