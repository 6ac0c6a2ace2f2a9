import { useSession } from "../session/session";

/** The Message box. Enter sends, and Shift+Enter starts a new line. */
export function Composer({ onSend }: { onSend(): void }) {
  const session = useSession();
  const text = session.composing;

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
      <textarea
        aria-label="Message"
        placeholder="Message the agent"
        dir="auto"
        rows={text.value.split("\n", 8).length}
        value={text.value}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => {
          // Safari ends a composition before the Enter that confirms it, and marks that key with code 229.
          const composing = event.isComposing || event.keyCode === 229;
          if (event.key === "Enter" && !event.shiftKey && !composing) send(event);
        }}
      />
      <button type="submit" class="button button-primary">
        Send
      </button>
    </form>
  );
}
