import { useState } from "preact/hooks";
import { useSession } from "../session/session";
import type { Setting } from "../wire";
import { ask } from "./ask";

/** The agent's mode, its model, or another of its choices. */
export function SettingSelect({ setting: { id, name, current, choices } }: { setting: Setting }) {
  const session = useSession();
  const [asked, setAsked] = useState<string>();
  const shown = choices.find(({ value }) => value === (asked ?? current));
  return (
    <select
      class="chat-setting"
      aria-label={name}
      title={[name, shown?.description].filter(Boolean).join(": ")}
      value={asked ?? current}
      disabled={!session.owner.value}
      onChange={async ({ currentTarget: { value } }) => {
        setAsked(value);
        await ask(session, { type: "set_setting", setting: id, value }, `Change ${name}`);
        setAsked((latest) => (latest === value ? undefined : latest));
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
