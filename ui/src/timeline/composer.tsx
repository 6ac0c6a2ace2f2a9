import type { ComponentProps } from "preact";
import { useSession } from "../session/session";
import { useCommands } from "./commands";

/** The Message box and its Send button. */
export function Composer({ onSend }: { onSend(): void }) {
  const session = useSession();
  const text = session.composing;
  const commands = useCommands(
    session.extensions.commands.value.map(({ extensionId, ...command }) => ({
      ...command,
      extension: extensionId,
    })),
    text,
  );

  const send = (event: Event) => {
    event.preventDefault();
    const said = text.value;
    if (!said.trim()) return;
    text.value = "";
    session.request({ type: "say", text: said }, said);
    onSend();
  };

  return (
    <form class="composer panel" onSubmit={send}>
      {commands.view}
      <MessageBox placeholder="Message the agent" onKey={commands.press} {...commands.aria} />
      <button type="submit" class="button button-primary">
        Send
      </button>
    </form>
  );
}

interface BoxProps extends ComponentProps<"textarea"> {
  /** Sees each key first, and returns whether it took it. */
  onKey?(event: KeyboardEvent): boolean;
}

/** Enter submits its form, and Shift+Enter starts a new line. */
export function MessageBox({ onKey, ...props }: BoxProps) {
  const text = useSession().composing;
  return (
    <textarea
      {...props}
      aria-label="Message"
      dir="auto"
      rows={text.value.split("\n", 8).length}
      value={text.value}
      onInput={(event) => {
        text.value = event.currentTarget.value;
      }}
      onKeyDown={(event) => {
        // Safari ends a composition before the Enter that confirms it, and marks that key with code 229.
        if (event.isComposing || event.keyCode === 229) return;
        if (onKey?.(event)) {
          event.preventDefault();
        } else if (event.key === "Enter" && !event.shiftKey) {
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }
      }}
    />
  );
}
