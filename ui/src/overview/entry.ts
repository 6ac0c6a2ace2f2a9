// What the first paint knows of the other sessions. The rest is loaded once there is a use for it.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Session } from "../session/session";
import type { Socket } from "../session/socket";

/** The header's buttons for the other sessions and for notifications. */
export const overviewTools = signal<ComponentChildren>();

/** How many things wait for the user in the sessions that the tab does not show. */
export const waitingElsewhere = signal(0);

/** How many things wait for the user in all. */
export const waitingIn = (session?: Session) => (session?.needs.value.length ?? 0) + waitingElsewhere.value;

export const folderName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function loadOverview(socket: Socket, session: ReadonlySignal<Session | undefined>): void {
  let loading = false;
  effect(() => {
    if (loading || !(session.value?.owner.value || waitingIn(session.value) || socket.problem.value)) return;
    loading = true;
    import("./overview").then(({ start }) => start(socket, session));
  });
}
