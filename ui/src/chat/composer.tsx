import "./composer.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Session, useSession } from "../session/session";
import { useCommands } from "../timeline/commands";
import { MessageBox } from "../timeline/composer";
import type { ChatState } from "../wire";
import { ask, focusMessageBox } from "./ask";
import { AttachButton, Attached, useDrop } from "./attach";
import { Attachments } from "./images";
import { SettingSelect } from "./settings";

const PLACEHOLDERS: Partial<Record<ChatState["status"], string>> = {
  choosing: "Your message waits for an agent",
  working: "Queue a message for when this turn ends",
  failed: "Your message waits for the agent",
};

/** The Message box of a chat. Escape stops the agent, and Up in an empty box goes back through what was typed. */
export function ChatComposer({ chat, onSend }: { chat: ChatState; onSend(): void }) {
  const session = useSession();
  const text = session.composing;
  const [attachments] = useState(() => new Attachments(session.info.id));
  const dropping = useDrop(attachments);
  const commands = useCommands(chat.commands, text);
  const running = chat.status === "working" || chat.status === "stopping";
  useLayoutEffect(() => {
    if (document.activeElement === document.body && matchMedia("(hover: hover)").matches) focusMessageBox();
  }, []);

  async function send(event: Event) {
    event.preventDefault();
    const said = text.value.trim() && text.value;
    text.value = "";
    const images = await attachments.take();
    if (!said && images.length === 0) return;
    onSend();
    const summary = said || images.map(({ name }) => name).join(", ");
    if (!(await session.request({ type: "prompt", text: said, images }, summary)))
      attachments.putBack(images);
  }

  function stop() {
    ask(session, { type: "stop" }, "Stop");
    focusMessageBox();
  }

  function press(event: KeyboardEvent): boolean {
    if (commands.press(event)) return true;
    if (recall(session, event)) {
      commands.dismiss(); // or its list would take the next arrow key
      return true;
    }
    if (event.key !== "Escape" || !running) return false;
    if (!event.repeat) stop();
    return true;
  }

  return (
    <form class="composer chat-composer panel" data-dropping={dropping} onSubmit={send}>
      {commands.view}
      <Attached attachments={attachments} />
      <MessageBox
        placeholder={
          dropping ? "Drop images to attach them" : (PLACEHOLDERS[chat.status] ?? "Message the agent")
        }
        onKey={press}
        onPaste={(event) => {
          const { files = [], types = [] } = event.clipboardData ?? {};
          // A spreadsheet copies cells as text and as a picture too, and the text is what is meant.
          if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
          event.preventDefault();
          attachments.add([...files]);
        }}
        {...commands.aria}
      />
      <div class="chat-controls">
        <AttachButton attachments={attachments} />
        <div class="chat-settings">
          {chat.settings.map((setting) => (
            <SettingSelect key={setting.id} setting={setting} />
          ))}
        </div>
        {running && (
          <button type="button" class="button" title="Stop the agent (Esc)" onClick={stop}>
            Stop
          </button>
        )}
        <button type="submit" class="button button-primary">
          Send
        </button>
      </div>
    </form>
  );
}

/** Steps through earlier messages as a shell does, unless that would cost a draft or a move between lines. */
function recall({ entries, composing }: Session, { key, shiftKey, target }: KeyboardEvent): boolean {
  const step = { ArrowUp: 1, ArrowDown: -1 }[key];
  if (!step || shiftKey) return false;
  const { value, selectionStart } = target as HTMLTextAreaElement;
  if ((step > 0 ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes("\n")) return false;
  const typed = entries.value.flatMap((e) => (e.kind === "message" && e.origin === "typed" ? e.summary : []));
  const history = [...new Set(["", ...typed.reverse()])];
  const at = history.indexOf(value);
  const next = at < 0 ? undefined : history[at + step];
  if (next !== undefined) composing.value = next;
  return next !== undefined;
}
