import { createPortal } from "preact";
import { Icon } from "../icon";
import { lazy } from "../lazy";
import { folderName, waitingIn } from "./entry";
import type { Overview } from "./overview";

const SessionsDialog = lazy(async () => (await import("./sessions")).SessionsDialog);

/** The header's part of the overview. It grows into the free space, so that no button moves under the pointer. */
export function Tools({ overview }: { overview: Overview }) {
  const { list, notifications, isOpen } = overview;
  const elsewhere = overview.elsewhere.value;
  return (
    <>
      {list.running.value && (
        <button
          type="button"
          class="button header-tool sessions-button"
          title={elsewhere.length ? `${elsewhere.length} waiting in other sessions (s)` : "Every session (s)"}
          aria-haspopup="dialog"
          aria-keyshortcuts="s"
          onClick={() => {
            isOpen.value = true;
          }}
        >
          <Icon name="sessions" />
          <span class="header-label">Sessions</span>
          {elsewhere.length > 0 && (
            <span class="sessions-count" aria-hidden="true">
              {elsewhere.length}
            </span>
          )}
        </button>
      )}
      <Shortcut overview={overview} />
      {notifications.isOffered && waitingIn(overview.session.value) > 0 && (
        <span class="notify-offer">
          <button
            type="button"
            class="button-link"
            title="Get a desktop notification when an agent needs you"
            onClick={() => notifications.turn(true)}
          >
            <Icon name="bell" />
            Notify me
          </button>
          <button
            type="button"
            class="button-icon"
            aria-label="No notifications"
            title="No notifications"
            onClick={() => notifications.turn(false)}
          >
            <Icon name="close" />
          </button>
        </span>
      )}
      {isOpen.value && createPortal(<SessionsDialog overview={overview} />, document.body)}
    </>
  );
}

/** Leads to what has waited longest in another session, or else to a session that has just started. */
function Shortcut({ overview }: { overview: Overview }) {
  const [first] = overview.elsewhere.value;
  const row = first?.session ?? overview.arrival.value;
  if (!row || overview.isOpen.value) return null;
  const isSibling = row.project === overview.session.value?.info.project;
  const name = isSibling ? "Another session" : folderName(row.project);
  return (
    <button
      type="button"
      class="sessions-shortcut"
      data-waiting={!!first}
      aria-label={`Go to ${isSibling ? "another session" : name}, which ${first ? "needs you" : "has started"}`}
      aria-keyshortcuts={first && "w"}
      title={first && `${first.need.text} (w)`}
      onClick={() => overview.goTo(row, first?.need)}
    >
      <span class="dot" />
      <strong>{name}</strong> {first ? "needs you" : "has started"}
    </button>
  );
}
