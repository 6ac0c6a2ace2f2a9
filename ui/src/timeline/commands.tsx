import "./commands.css";
import type { Signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Command } from "../wire";

const LIST = "commands";

/** Completes a slash command in the Message box, whose text is `text`. */
export function useCommands(commands: Command[], text: Signal<string>) {
  const typed = nameIn(text.value);
  // What the user did in the list holds until they type on.
  const [choice, choose] = useState({ typed, index: 0, dismissed: false });
  if (choice.typed !== typed) Object.assign(choice, { typed, index: 0, dismissed: false });

  const matches = typed === undefined || choice.dismissed ? [] : matching(commands, typed);
  const active = matches[choice.index];
  const activeId = active && `${LIST}-${choice.index}`;
  useLayoutEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  const complete = ({ name }: Command) => {
    text.value = `/${name} `;
  };

  /** Returns whether the key was the list's. Enter on a command that is typed out is not, and so sends it. */
  function press({ key, shiftKey }: KeyboardEvent): boolean {
    if (!active || shiftKey) return false;
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[key];
    if (step !== undefined) choose({ ...choice, index: (choice.index + step) % matches.length });
    else if (key === "Escape") dismiss();
    else if (key === "Tab" || (key === "Enter" && text.value !== `/${active.name}`)) complete(active);
    else return false;
    return true;
  }

  const hint = commands.find(({ name }) => text.value === `/${name} `)?.hint;
  const view = active ? (
    <div id={LIST} class="commands panel" role="listbox" aria-label="Commands">
      {matches.map((command, index) => (
        // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the keys stay with the Message box
        <div
          id={`${LIST}-${index}`}
          role="option"
          aria-selected={command === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => complete(command)}
        >
          <code>/{command.name}</code> <span class="commands-purpose">{command.description}</span>{" "}
          {command.extension && <span>{command.extension}</span>}
        </div>
      ))}
    </div>
  ) : (
    hint && <p class="chat-quiet">Then: {hint}</p>
  );
  const aria = {
    "aria-autocomplete": "list",
    "aria-controls": active && LIST,
    "aria-activedescendant": activeId,
  } as const;
  /** Keeps the list shut for the text that is in the box now. */
  const dismiss = () => choose({ typed: nameIn(text.value), index: 0, dismissed: true });
  return { view, press, dismiss, aria };
}

function nameIn(text: string): string | undefined {
  return /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase();
}

/** Names that start with what was typed come before those that only contain it. */
function matching(commands: Command[], typed: string): Command[] {
  const at = ({ name }: Command) => name.toLowerCase().indexOf(typed);
  const rank = (command: Command) => (at(command) > 0 ? 2 : Number(command.name.length > typed.length));
  return commands.filter((command) => at(command) >= 0).sort((a, b) => rank(a) - rank(b));
}
