// What the launcher and the panel of rights both have for each extension.

import type { ExtensionInfo } from "../wire";
import { AskButton, type Asker } from "./ask";

export function LogButton({
  name,
  shown,
  onToggle,
}: {
  name: string;
  shown: boolean;
  onToggle(shown: boolean): void;
}) {
  return (
    <button
      type="button"
      class="button-link"
      aria-label={`Log of ${name}`}
      aria-expanded={shown}
      onClick={() => onToggle(!shown)}
    >
      Log
    </button>
  );
}

/** Disables an extension, or enables one that is disabled. */
export function SwitchButton({
  extension: { id, name, status },
  asker,
}: {
  extension: ExtensionInfo;
  asker: Asker;
}) {
  const [verb, type] =
    status === "disabled"
      ? (["Enable", "enable_extension"] as const)
      : (["Disable", "disable_extension"] as const);
  return (
    <AskButton asker={asker} request={{ type, extension: id }} label={`${verb} ${name}`} approves>
      {verb}
    </AskButton>
  );
}
