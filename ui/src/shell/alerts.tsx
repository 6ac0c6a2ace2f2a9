import { missingChunks } from "../chunks";
import { Icon } from "../icon";
import { useSession } from "../session/session";

/** Says that the server or some of the page's code is out of reach, and what to do about it. */
export function ConnectionBanner() {
  const { transport, ended, agent } = useSession();
  const status = transport.status.value;
  if (agent.value.absent && (status === "offline" || ended.value)) {
    return (
      <p class="banner banner-quiet" role="status">
        <strong>This round is over.</strong> Go back to your terminal. The next one will open in this tab.
      </p>
    );
  }
  if (status === "offline") {
    return (
      <p class="banner" role="alert">
        <strong>Reconnecting to Easel…</strong> This tab keeps what you send until then. If your agent has
        stopped, start it again.
      </p>
    );
  }
  if (status === "unauthorized") {
    return (
      <p class="banner" role="alert">
        <strong>This session is no longer served.</strong> Run <code>easel open</code> in your project for the
        current one.
      </p>
    );
  }
  if (ended.value) {
    return (
      <p class="banner banner-quiet" role="status">
        <strong>This session has ended.</strong> You can read it. This tab keeps what you send until its
        conversation is resumed.
      </p>
    );
  }
  if (status === "online" && missingChunks.value.length > 0) {
    return (
      <p class="banner" role="alert">
        <strong>Part of the page has not loaded.</strong> Easel keeps trying. If this stays, reload the page.
      </p>
    );
  }
  return null;
}

/** Shows the latest refusal until the user dismisses it or tries something else. */
export function RefusalToast() {
  const { refusal } = useSession();
  if (!refusal.value) return null;
  const dismiss = () => {
    refusal.value = undefined;
  };
  return (
    <div class="toast panel" role="alert">
      <div>
        <strong>Refused: {refusal.value.summary.slice(0, 200)}</strong>
        <p>{refusal.value.reason}</p>
      </div>
      <button type="button" class="button-icon" aria-label="Dismiss" onClick={dismiss}>
        <Icon name="close" />
      </button>
    </div>
  );
}
