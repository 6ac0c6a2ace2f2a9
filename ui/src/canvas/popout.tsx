// A window that shows one canvas. It frames it as a tab does, since a browser would give the canvas's own window other storage.

import type { ReadonlySignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { type Session, SessionContext } from "../session/session";
import { Placeholder } from "../shell/placeholder";
import { InstanceView } from "./instance";

interface Props {
  id: string;
  session: ReadonlySignal<Session | undefined>;
}

export function PoppedOut({ id, session: { value: session } }: Props) {
  const instances = session?.extensions.instances.value;
  const instance = instances?.find(({ instanceId }) => instanceId === id);
  useLayoutEffect(() => {
    if (instance) document.title = instance.title;
  }, [instance]);

  if (!session || !instances) return null;
  return (
    <SessionContext.Provider value={session}>
      <main class="popped-out">
        {instance ? (
          <InstanceView instance={instance} />
        ) : (
          <Placeholder title="This canvas is closed">It comes back here when it is opened again.</Placeholder>
        )}
      </main>
    </SessionContext.Provider>
  );
}
