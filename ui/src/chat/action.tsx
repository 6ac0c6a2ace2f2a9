import type { ComponentChildren } from "preact";
import { once } from "../once";
import { useSession } from "../session/session";
import type { Query } from "../wire";
import { ask, focusMessageBox } from "./ask";

interface Props {
  request: Query;
  label: string;
  class?: string;
  /** Runs once the request is taken. By default the button is taken to go away, and the focus moves on. */
  onDone?(): void;
  /** Shown in place of the label. */
  children?: ComponentChildren;
}

/** A button that makes a request which only the owner's link may make. */
export function Action({ request, label, onDone = focusMessageBox, children, ...look }: Props) {
  const session = useSession();
  return (
    <button
      type="button"
      class={look.class ?? "button"}
      disabled={!session.owner.value}
      {...once(async () => (await ask(session, request, label)) && onDone())}
    >
      {children ?? label}
    </button>
  );
}

/** Says why every {@link Action} is disabled, if they are. */
export function OwnerHint() {
  return useSession().owner.value ? null : (
    <p class="notice notice-warning">
      This link cannot approve anything. Run <code>easel open</code> in the project for one that can.
    </p>
  );
}
