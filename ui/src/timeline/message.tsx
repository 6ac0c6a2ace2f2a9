import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import { Code } from "../code/code";
import { once } from "../once";
import type { Pending } from "../session/outbox";
import { useSession } from "../session/session";
import type { MessageEntry, Request, Source } from "../wire";

const ORIGINS = {
  typed: "",
  button: "Clicked",
  form: "Submitted",
  html: "From embedded page",
  chart: "Clicked in a chart",
  review: "Review",
  extension: "From",
  hook: "Asked to go on by",
};
const STATES = { waiting: "Waiting", held: "Held", delivered: "Delivered", withdrawn: "Withdrawn" };
const REASONS = {
  restart: "Easel restarted, or the agent did, before it had taken this. Send it if it still applies.",
  conversation: "This answers something from an earlier conversation. Send it if it still applies.",
  question: "The question changed before the agent had this. Send it if it still applies.",
  script: "A script sent this without a click from you. Send it only if you agree.",
  loop: "The extension was paused when it sent this. Send it if it still applies.",
};

/** Something that the user sent, with how far it got and what they can still do about it. */
export function Message({ entry }: { entry: MessageEntry }) {
  const session = useSession();
  const { seq, state, reason, summary } = entry;
  const press = (request: Request) => once(() => session.request(request, summary));

  const [exact, setExact] = useState<string>();
  const toggleExact = async () => {
    try {
      setExact(exact ? undefined : await session.ask({ type: "message_text", seq }));
    } catch (error) {
      session.refusal.value = { summary: "Exact text", reason: (error as Error).message };
    }
  };
  // The agent gets typed words just as the bubble has them.
  const verbatim = entry.origin === "typed" && !entry.redelivered && !entry.images?.length;

  return (
    <article class="message" data-state={state} data-origin={entry.origin}>
      {!!entry.images?.length && (
        <p class="message-images">
          {entry.images.map(({ name, thumbnail }) => (
            <img src={thumbnail} alt={name} title={name} />
          ))}
        </p>
      )}
      {entry.source?.question && <FormerQuestion source={entry.source} />}
      <div class="bubble">
        <p dir="auto">{summary}</p>
        {!!entry.details?.length && (
          <dl>
            {entry.details.map(({ label, value }) => (
              <>
                <dt>{label}</dt>
                <dd dir="auto">{value || "–"}</dd>
              </>
            ))}
          </dl>
        )}
      </div>
      <p class="message-meta" title={new Date(entry.at).toLocaleString()}>
        {ORIGINS[entry.origin] && <span>{[ORIGINS[entry.origin], entry.from].join(" ").trim()}</span>}
        <span>{STATES[state]}</span>
        {/* With keys, neither a press that has begun nor the focus passes from one button to the other. */}
        {state === "waiting" && (
          <button key="withdraw" type="button" class="button-link" {...press({ type: "withdraw", seq })}>
            Withdraw
          </button>
        )}
        {(state === "delivered" || state === "withdrawn") && (
          <button
            key="resend"
            type="button"
            class="button-link message-send"
            {...press({ type: "resend", seq })}
          >
            Send again
          </button>
        )}
        {!verbatim && (
          <button type="button" class="button-link" aria-expanded={!!exact} onClick={toggleExact}>
            Exact text
          </button>
        )}
      </p>
      {exact && <Code text={exact} />}
      {state === "held" && (
        <div key={reason} class="held panel">
          <p>
            {reason && REASONS[reason]}
            {entry.redelivered && " The agent may have seen it already."}
          </p>
          <button
            type="button"
            class="button button-primary message-send"
            {...press({ type: "release", seq, reason })}
          >
            Send
          </button>
          <button type="button" class="button" {...press({ type: "withdraw", seq })}>
            Discard
          </button>
        </div>
      )}
    </article>
  );
}

/** What an answer was given to, once the page no longer shows that. */
function FormerQuestion({ source }: { source: Source }) {
  const { surfaces } = useSession();
  const gone = useComputed(() => {
    const surface = surfaces.value.get(source.surface);
    return !surface || (surface.reworded ?? 0) > source.revision;
  });
  return gone.value ? (
    <blockquote class="message-question" dir="auto">
      {source.question}
    </blockquote>
  ) : null;
}

/** The messages that wait in this tab for the server to come back. */
export function Unsent() {
  const { transport, outbox } = useSession();
  if (transport.status.value === "online") return null;
  const isMessage = ({ request }: Pending) =>
    ["say", "prompt", "act", "resend", "review_send"].includes(request.type);
  return outbox.pending.value.filter(isMessage).map(({ id, summary, sent, unsaved }) => (
    <article key={id} class="timeline-item message" data-state="unsent">
      <p class="bubble" dir="auto">
        {summary}
      </p>
      <p class="message-meta">
        <span>Sends when Easel is back</span>
        {!sent && (
          <button type="button" class="button-link" {...once(() => outbox.cancel(id))}>
            Withdraw
          </button>
        )}
      </p>
      {unsaved && (
        <p class="notice notice-warning" role="alert">
          The browser's storage is full or turned off. Keep this tab open: reloading it would lose this
          message.
        </p>
      )}
    </article>
  ));
}
