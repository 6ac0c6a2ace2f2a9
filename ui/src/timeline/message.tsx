import "./message.css";
import { useComputed } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import { Code } from "../code/code";
import { markdown } from "../markdown/entry";
import { once } from "../once";
import { SentBatch } from "../review/entry";
import type { Pending } from "../session/outbox";
import { useSession } from "../session/session";
import { isFormer, standingAnswer } from "../surface/answered";
import type { MessageEntry, Request, Source } from "../wire";

const ORIGINS = {
  typed: "",
  button: "",
  form: "",
  html: "From embedded page",
  chart: "Clicked in a chart",
  review: "Review",
  extension: "From",
  app: "From the app",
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

/**
 * Something that the user sent. It says how far it got if it is the latest or has not arrived. The rest of what can
 * be done about it shows under the pointer or the focus.
 */
export function Message({ entry }: { entry: MessageEntry }) {
  const session = useSession();
  const { seq, state, reason, summary } = entry;
  const article = useRef<HTMLElement>(null);
  const press = (request: Request) =>
    once(() => {
      // The button is about to go, and would take the focus with it.
      if (request.type !== "resend") article.current?.focus({ preventScroll: true });
      session.request(request, summary);
    });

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
  const latest = useComputed(() => session.latestMessage.value === seq).value;
  // A form in the timeline shows its own answers.
  const repeats = useComputed(() => {
    const { surface = "", key = "" } = entry.source ?? {};
    if (entry.origin !== "form" || session.surfaces.value.get(surface)?.target !== "inline") return false;
    return standingAnswer(session, surface, key)?.seq === seq;
  }).value;
  const origin = [ORIGINS[entry.origin], entry.from].join(" ").trim();
  const quiet = state === "delivered" && !latest && !origin && !exact;
  const details = !!entry.details?.length && !repeats && (
    <dl>
      {entry.details.map(({ label, value }) => (
        <>
          <dt>{label}</dt>
          <dd dir="auto">{value || "–"}</dd>
        </>
      ))}
    </dl>
  );

  return (
    // A tap gives it the focus, where nothing can hover.
    <article
      ref={article}
      class="message"
      tabIndex={-1}
      data-state={state}
      data-origin={entry.origin}
      data-quiet={quiet}
    >
      {!!entry.images?.length && (
        <p class="message-images">
          {entry.images.map(({ name, thumbnail }) => (
            <img src={thumbnail} alt={name} title={name} />
          ))}
        </p>
      )}
      {entry.source?.lead && <FormerQuestion source={entry.source} />}
      <div class="bubble">
        <p dir="auto">{summary}</p>
        {entry.origin === "review" ? <SentBatch entry={entry}>{details}</SentBatch> : details}
      </div>
      <p class="message-meta" title={new Date(entry.at).toLocaleString()}>
        {origin && <span>{origin}</span>}
        <span>
          {STATES[state]}
          {state === "waiting" && <Outlook entry={entry} />}
        </span>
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
            class="button-link message-send message-more"
            {...press({ type: "resend", seq })}
          >
            Send again
          </button>
        )}
        {!verbatim && (
          <button
            type="button"
            class="button-link message-more"
            aria-expanded={!!exact}
            onClick={toggleExact}
          >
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

/** What a message that waits is waiting for. */
function Outlook({ entry }: { entry: MessageEntry }) {
  const { agent, chat } = useSession();
  const { state } = agent.value;
  let words = " for the agent";
  if (entry.audience) words = " for the script";
  else if (state === "busy") words = " until this turn ends";
  else if (state === "away" && !chat.value) words = " until the agent checks the canvas";
  return <span class="message-outlook">{words}</span>;
}

/** What an answer was given to, once the page no longer shows that. */
function FormerQuestion({ source }: { source: Source }) {
  const session = useSession();
  const gone = useComputed(() => isFormer(session, source));
  return gone.value ? (
    <blockquote class="message-question">
      {source.lead?.map(({ text, variant }) =>
        variant === "body" ? (
          markdown(text)
        ) : (
          <p data-variant={variant} dir="auto">
            {text}
          </p>
        ),
      )}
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
