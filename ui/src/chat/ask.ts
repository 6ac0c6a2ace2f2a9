import type { Session } from "../session/session";
import type { Query } from "../wire";

/** Makes a request and resolves to whether it was taken. A refusal is shown under the name `summary`. */
export async function ask(session: Session, request: Query, summary: string): Promise<boolean> {
  session.refusal.value = undefined;
  try {
    await session.ask(request);
    return true;
  } catch (error) {
    session.refusal.value = { summary, reason: (error as Error).message };
    return false;
  }
}

/** Moves the focus to the Message box, from a control that is about to go away. */
export function focusMessageBox(): void {
  document.querySelector<HTMLElement>(".composer textarea")?.focus({ preventScroll: true });
}
