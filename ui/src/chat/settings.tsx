import { useRef, useState } from "preact/hooks";
import { useSession } from "../session/session";
import type { Setting } from "../wire";
import { ask } from "./ask";

/** The keys that open a selector's list. What is then picked from the list is meant. */
const OPENING = [" ", "Enter", "F4"];

/**
 * The agent's mode, its model, or another of its choices. Keys step through a closed selector's values, and one
 * on the way may bypass permissions. So the value that they reach counts only on Enter or on leaving; Escape drops it.
 */
export function SettingSelect({ setting: { id, name, current, choices } }: { setting: Setting }) {
  const session = useSession();
  const [asked, setAsked] = useState<string>();
  const [reached, setReached] = useState<string>();
  const stepping = useRef(false);
  const shown = choices.find(({ value }) => value === (reached ?? asked ?? current));

  async function choose(value: string) {
    setReached(undefined);
    if (value === (asked ?? current)) return;
    setAsked(value);
    await ask(session, { type: "set_setting", setting: id, value }, `Change ${name}`);
    setAsked((latest) => (latest === value ? undefined : latest));
  }

  function press(event: KeyboardEvent) {
    stepping.current = !event.altKey && !OPENING.includes(event.key);
    if (reached === undefined) return;
    if (event.key === "Escape") setReached(undefined);
    if (event.key !== "Enter") return;
    event.preventDefault();
    choose(reached);
  }

  return (
    <select
      class="chat-setting"
      aria-label={name}
      title={[name, shown?.description].filter(Boolean).join(": ")}
      value={reached ?? asked ?? current}
      disabled={!session.owner.value}
      onKeyDown={press}
      onPointerDown={() => {
        stepping.current = false;
      }}
      onChange={({ currentTarget: { value } }) => (stepping.current ? setReached(value) : choose(value))}
      onBlur={() => {
        stepping.current = false;
        // Going to another window also takes the focus, and chooses nothing.
        if (reached !== undefined && document.hasFocus()) choose(reached);
      }}
    >
      {!shown && <option value={current}>{current}</option>}
      {choices.map((choice) => (
        <option value={choice.value} title={choice.description}>
          {choice.name}
        </option>
      ))}
    </select>
  );
}
