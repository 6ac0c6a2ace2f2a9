import { useMemo } from "preact/hooks";
import { InstallQuestion } from "../install/question";
import { TrustQuestion } from "../rights/trust";
import { useSession } from "../session/session";
import { storedSignal } from "../stored-signal";
import type { Access, ExtensionInfo } from "../wire";
import { AskButton, Failure, useAsk } from "./ask";

const isUntrusted = ({ status }: ExtensionInfo) => status === "untrusted";
const listed = (items: string[]) => new Intl.ListFormat("en").format(items);

/** What some access lets an extension do, to follow "to". */
export function accessInWords({ env = [], permissions }: Access): string {
  const rights = [];
  if (env.length) rights.push(`read the secret ${env.length > 1 ? "variables" : "variable"} ${listed(env)}`);
  if (permissions) rights.push("answer permission requests for you");
  return rights.join(", and to ");
}

function untrustedInWords(untrusted: ExtensionInfo[]): string {
  if (untrusted.every(({ rights }) => rights.outdated)) {
    return `The code of ${listed(untrusted.map(({ name }) => name))} has changed, and runs only if you trust it again.`;
  }
  return untrusted.length > 1
    ? `This project has ${untrusted.length} extensions that run only if you trust them.`
    : `This project has an extension, ${untrusted[0]?.name}, that runs only if you trust it.`;
}

/**
 * Points out what waits for a decision. Nothing is approved here, where the bar may have just appeared under
 * the pointer. A question that was put off stays away, apart from the dot on "+".
 */
export function ConsentBar() {
  const { extensions, info } = useSession();
  const putOff = useMemo(() => storedSignal<string[]>("localStorage", `put-off:${info.id}`, []), [info.id]);
  const question = ({ id, asks, rights }: ExtensionInfo) =>
    JSON.stringify(rights.outdated ? [id, "changed"] : [id, asks]);
  const fresh = extensions.undecided.value.filter((extension) => !putOff.value.includes(question(extension)));
  const installs = extensions.installs.value.filter(({ ticket }) => !putOff.value.includes(ticket));
  if (fresh.length + installs.length === 0) return null;

  const sentences = fresh.flatMap(({ name, asks }) =>
    asks ? `${name} asks to ${accessInWords(asks)}.` : [],
  );
  if (fresh.some(isUntrusted))
    sentences.unshift(untrustedInWords(extensions.undecided.value.filter(isUntrusted)));
  if (installs.length)
    sentences.unshift(`Your agent asks to install ${listed(installs.map((i) => i.name))}.`);
  return (
    <section class="consent-bar" aria-label="Waiting for your consent">
      <p role="status">{sentences.join(" ")}</p>
      <button
        type="button"
        class="button button-small"
        aria-haspopup="dialog"
        onClick={extensions.openLauncher}
      >
        Review
      </button>
      <button
        type="button"
        class="button-link"
        onClick={() => {
          putOff.value = [...putOff.value, ...fresh.map(question), ...installs.map(({ ticket }) => ticket)];
        }}
      >
        Not now
      </button>
    </section>
  );
}

/** The open questions, each with its answers. */
export function Questions() {
  const { extensions } = useSession();
  const undecided = extensions.undecided.value;
  const untrusted = undecided.filter(isUntrusted);
  return (
    <>
      {extensions.installs.value.map((install) => (
        <InstallQuestion key={install.ticket} install={install} />
      ))}
      {untrusted.length > 0 && <TrustQuestion untrusted={untrusted} />}
      {undecided.map(
        (extension) =>
          extension.asks && (
            <AccessQuestion key={extension.id} extension={extension} access={extension.asks} />
          ),
      )}
    </>
  );
}

function AccessQuestion({ extension, access }: { extension: ExtensionInfo; access: Access }) {
  const asker = useAsk();
  const answer = (allow: boolean) =>
    ({ type: "decide_access", extension: extension.id, access, allow }) as const;
  const title = `Allow ${extension.name} to ${accessInWords(access)}?`;
  return (
    <section class="question panel" aria-label={title}>
      <h3>{title}</h3>
      <p>
        {access.env && "Easel keeps such variables from extensions, and this one waits for your answer. "}
        {access.permissions && "It could then approve the agent's tool calls without asking you. "}
        If you deny this, it runs without. Your answer is remembered.
      </p>
      <p class="path">{extension.dir}</p>
      <div class="buttons">
        <AskButton asker={asker} request={answer(true)} primary approves>
          Allow
        </AskButton>
        <AskButton asker={asker} request={answer(false)} approves>
          Deny
        </AskButton>
      </div>
      <Failure text={asker.error} />
    </section>
  );
}
