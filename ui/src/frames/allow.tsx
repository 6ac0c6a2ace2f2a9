import { useLayoutEffect, useState } from "preact/hooks";
import { AskButton, Failure, useAsk } from "../canvas/ask";
import { useSession } from "../session/session";
import type { Query } from "../wire";

const SETTLE_MS = 500;

/**
 * The button by which the owner lets a frame reach something. It takes no click just after it has appeared or changed its
 * meaning, since the agent and its html can time both.
 */
export function Allow({ request }: { request: Query }) {
  const asker = useAsk();
  const { owner } = useSession();
  const meaning = JSON.stringify(request);
  const [settled, setSettled] = useState<string>();
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSettled(meaning), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [meaning]);
  return (
    <>
      <span class="frame-allow" inert={settled !== meaning}>
        <AskButton asker={asker} request={request} approves primary>
          Allow
        </AskButton>
      </span>
      {!owner.value && (
        <p class="frame-hint">
          This page has the agent's link, which cannot allow it. Run <code>easel open</code> for one that can.
        </p>
      )}
      <Failure text={asker.error} />
    </>
  );
}

/** Takes back what {@link Allow} gave. */
export function Revoke({ request, label }: { request: Query; label: string }) {
  const { ask, owner, refusal } = useSession();
  const revoke = () =>
    ask(request).catch(({ message }: Error) => {
      refusal.value = { summary: label, reason: message };
    });
  return owner.value ? (
    <button type="button" class="button button-small" title={label} onClick={revoke}>
      Revoke
    </button>
  ) : null;
}
