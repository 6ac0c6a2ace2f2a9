import "./shell.css";
import type { ReadonlySignal } from "@preact/signals";
import { type Session, SessionContext } from "../session/session";
import type { Status, Transport } from "../session/transport";
import { Header } from "./header";
import { Placeholder } from "./placeholder";
import { Workspace } from "./workspace";

interface Props {
  transport: Transport;
  /** Empty until the server has sent its first snapshot. */
  session: ReadonlySignal<Session | undefined>;
  /** Why the session cannot be read, if that is so. */
  problem?: ReadonlySignal<string | undefined>;
}

export function App({ transport, session: { value: session }, problem }: Props) {
  if (session) {
    return (
      <SessionContext.Provider key={session.info.id} value={session}>
        <Workspace />
      </SessionContext.Provider>
    );
  }
  return (
    <>
      <Header />
      <main class="gate" aria-live="polite">
        <Gate status={transport.status.value} problem={problem?.value} />
      </main>
    </>
  );
}

function Gate({ status, problem }: { status: Status; problem?: string }) {
  if (problem) return <Placeholder title="This session cannot be shown">Easel says: {problem}.</Placeholder>;
  switch (status) {
    case "unauthorized":
      return (
        <Placeholder title="This link does not open the session">
          Its key is missing or out of date. Run <code>easel open</code> in your project, or ask the agent for
          a new link.
        </Placeholder>
      );
    case "offline":
      return (
        <Placeholder title="Easel is not running">
          Start your agent in the project again. This page connects by itself.
        </Placeholder>
      );
    default:
      return (
        <Placeholder title="Connecting…" late>
          If this takes long, check that your agent is still running.
        </Placeholder>
      );
  }
}
