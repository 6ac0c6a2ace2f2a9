import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { DialogView } from "../dialog/entry";
import { type Session, useSession } from "../session/session";
import { useFollow } from "../timeline/follow";
import type { DevState, Query, ToolResult } from "../wire";

/** A call that the author made. It has no outcome while it runs. */
export interface Call {
  at: number;
  name: string;
  input: unknown;
  outcome?: Outcome;
}

interface Outcome {
  ms: number;
  text: string;
  failed: boolean;
  code?: string;
}

/** Makes a request, and resolves to what an agent would learn from it. */
export async function perform(ask: Session["ask"], request: Query): Promise<Outcome> {
  const began = performance.now();
  const outcome = (text: string, failed: boolean) => ({
    text,
    failed,
    ms: Math.round(performance.now() - began),
  });
  try {
    const result = await ask(request);
    if (request.type !== "call_extension_tool")
      return outcome(JSON.stringify(result ?? null, null, 2), false);
    const { textResultForLlm, resultType } = result as ToolResult;
    return outcome(textResultForLlm || "(no output)", !["", "success"].includes(resultType));
  } catch (error) {
    const { message, cause } = error as Error;
    return { ...outcome(message, true), code: cause as string | undefined };
  }
}

/** Calls, notices and what an agent would have been sent, in the order that they happened. */
export function Activity({ calls, prompts }: { calls: readonly Call[]; prompts: DevState["prompts"] }) {
  const { scroller, jumpToEnd } = useFollow();
  // A new result comes into sight, also on a small screen, where the whole bench scrolls.
  useEffect(() => {
    if (calls.length === 0) return;
    jumpToEnd();
    scroller.current?.scrollIntoView({ block: "nearest" });
  }, [calls]);
  const rows: [at: number, VNode][] = [
    ...calls.map((call): [number, VNode] => [call.at, <CallView key={`call ${call.at}`} call={call} />]),
    ...prompts.map(({ at, text }): [number, VNode] => [
      at,
      <article key={`prompt ${at}`} class="dev-row dev-prompt" aria-label="For the agent">
        <header>
          <strong>For the agent</strong>
          <Time at={at} />
        </header>
        <Listing text={text} />
      </article>,
    ]),
  ];
  for (const entry of useSession().entries.value) {
    if (entry.kind === "dialog") rows.push([entry.at, <DialogView key={entry.seq} entry={entry} />]);
    if (entry.kind !== "notice") continue;
    rows.push([
      entry.at,
      <p key={`notice ${entry.seq}`} class={`notice notice-${entry.level}`}>
        {entry.from && <strong class="notice-from">{entry.from} </strong>}
        {entry.text}
      </p>,
    ]);
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={scroller} class="timeline-scroll dev-activity" role="log" aria-label="Activity" tabIndex={0}>
      <div class="timeline-items">
        {rows.sort(([a], [b]) => a - b).map(([, row]) => row)}
        <p class="timeline-empty quiet">
          Results appear here, with whatever the extension sends to the agent. Save a file to reload it.
        </p>
      </div>
    </div>
  );
}

function CallView({ call: { at, name, input, outcome } }: { call: Call }) {
  const given = JSON.stringify(input) ?? "{}";
  return (
    <article class={outcome?.failed ? "dev-row dev-failed" : "dev-row"} aria-label={name}>
      <header>
        <strong>{name}</strong>
        <code title={given}>{given === "{}" ? "" : given}</code>
        <span>{outcome ? `${outcome.ms} ms` : "Running…"}</span>
        <Time at={at} />
      </header>
      {outcome && <Listing text={outcome.code ? `${outcome.code}\n${outcome.text}` : outcome.text} />}
    </article>
  );
}

function Time({ at }: { at: number }) {
  const date = new Date(at);
  return <time dateTime={date.toISOString()}>{date.toTimeString().slice(0, 8)}</time>;
}

function Listing({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre class="listing" tabIndex={0}>
      {text}
    </pre>
  );
}
