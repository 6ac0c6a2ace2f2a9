// The part of the page that only `easel ext dev` loads.

import "./dev.css";
import { useEffect, useState } from "preact/hooks";
import { AskButton, Failure, useAsk } from "../canvas/ask";
import { Log } from "../canvas/log";
import { useSession } from "../session/session";
import { Composer } from "../timeline/composer";
import { PausedExtensions } from "../timeline/paused";
import type { DevState, ExtensionInfo } from "../wire";
import { Activity, type Call, perform } from "./activity";
import type { Operation } from "./operations";
import { Runner } from "./runner";

const MAX_CALLS = 100;

/** Takes the timeline's place: the author plays the agent, and sees what the agent would. */
export function Bench({ id, state }: { id: string; state: DevState }) {
  const { ask, extensions, paused } = useSession();
  const [extension] = extensions.all.value;
  const [calls, setCalls] = useState<readonly Call[]>([]);

  const run = async ({ name, request }: Operation, input: unknown) => {
    const call: Call = { at: Date.now(), name, input };
    setCalls((calls) => [...calls, call].slice(-MAX_CALLS));
    const outcome = await perform(ask, request(input));
    setCalls((calls) => calls.map((other) => (other === call ? { ...call, outcome } : other)));
  };

  return (
    <section id={id} class="timeline dev-bench" aria-label="Development">
      {extension && <Heading extension={extension} />}
      <Runner tools={state.tools} onRun={run} />
      <Activity calls={calls} prompts={state.prompts} />
      {extension && <LogDrawer extension={extension} />}
      <div class="timeline-foot">
        {paused.value.length > 0 && <PausedExtensions />}
        <Composer onSend={() => {}} />
      </div>
    </section>
  );
}

function Heading({ extension: { id, name, status, dir } }: { extension: ExtensionInfo }) {
  const asker = useAsk();
  return (
    <header class="dev-heading">
      <h2 title={dir}>{name}</h2>
      <span class="status-chip" data-status={status}>
        {status}
      </span>
      <AskButton asker={asker} request={{ type: "reload_extensions", extension: id }} approves>
        Restart
      </AskButton>
      <Failure text={asker.error} />
    </header>
  );
}

/** The log, which unfolds by itself when the extension fails. */
function LogDrawer({ extension }: { extension: ExtensionInfo }) {
  const [open, setOpen] = useState(true);
  useEffect(() => {
    if (extension.status === "failed") setOpen(true);
  }, [extension.status]);
  return (
    <details class="dev-log" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Log</summary>
      {open && <Log extension={extension} />}
    </details>
  );
}
