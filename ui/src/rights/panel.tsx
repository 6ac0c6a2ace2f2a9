import "./rights.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { AskButton, Failure, useAsk, ViewerHint } from "../canvas/ask";
import { accessInWords } from "../canvas/consent";
import { LogButton, SwitchButton } from "../canvas/controls";
import { Log } from "../canvas/log";
import { Icon } from "../icon";
import { useSession } from "../session/session";
import type { Access, ExtensionInfo } from "../wire";
import { Removal } from "./removal";

/** Lists every extension with all that the user has allowed it, and takes any of that back. */
export function RightsPanel({ onClose }: { onClose(): void }) {
  const extensions = useSession().extensions.all.value;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // While no extension runs, Easel does not look for what was decided in a terminal.
  const asker = useAsk();
  useEffect(() => void asker.ask({ type: "refresh_extensions" }), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class="launcher rights panel"
      aria-labelledby="rights-title"
      onClose={onClose}
      onPointerDown={(event) => event.target === dialog.current && close()}
    >
      <header>
        <h2 id="rights-title">Manage extensions</h2>
        <button type="button" class="button-icon" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      <div class="launcher-body">
        <ViewerHint />
        <Failure text={asker.error} />
        {extensions.map((extension) => (
          <Extension key={extension.id} extension={extension} />
        ))}
        {extensions.length === 0 && <p class="quiet">No extension is installed.</p>}
      </div>
    </dialog>
  );
}

function Extension({ extension }: { extension: ExtensionInfo }) {
  const { id, name, status, source, dir } = extension;
  const owner = useSession().owner.value;
  const asker = useAsk();
  const [logShown, setLogShown] = useState(false);
  const [removing, setRemoving] = useState(false);
  const remove = useRef<HTMLButtonElement>(null);
  const keep = () => {
    setRemoving(false);
    remove.current?.focus();
  };
  return (
    <section class="rights-extension" aria-label={id}>
      <header>
        <div class="row-text">
          <h3>{name}</h3>{" "}
          <span class="status-chip" data-status={status}>
            {status}
          </span>{" "}
          <span class="quiet">{source}</span>
        </div>
        <div class="buttons">
          <LogButton name={name} shown={logShown} onToggle={setLogShown} />
          <SwitchButton extension={extension} asker={asker} />
          <button
            ref={remove}
            type="button"
            class="button button-small"
            aria-label={`Remove ${name}…`}
            aria-expanded={removing}
            disabled={!owner}
            onClick={() => setRemoving(!removing)}
          >
            Remove…
          </button>
        </div>
      </header>
      <p class="path">{dir}</p>
      {removing && <Removal extension={extension} onCancel={keep} />}
      <Rights extension={extension} />
      <Failure text={asker.error} />
      {logShown && <Log extension={extension} />}
    </section>
  );
}

/** Each right in some access, by itself. */
const each = ({ env = [], permissions }: Access = {}): Access[] => [
  ...env.map((name) => ({ env: [name] })),
  ...(permissions ? [{ permissions }] : []),
];

function Rights({ extension: { id, name, rights, denied } }: { extension: ExtensionInfo }) {
  const asker = useAsk();
  const grants = each(rights.granted);
  const trust = rights.outdated
    ? "You trusted other code than is there now."
    : rights.trusted &&
      `You trust its code ${rights.edits ? "and any edits in this session" : "as it is now"}.`;
  return (
    <>
      <ul>
        {trust && (
          <li class="rights-line">
            <span>{trust}</span>
            <AskButton
              asker={asker}
              request={{ type: "revoke_extension", extension: id }}
              label={`Revoke trust in ${name}`}
              approves
            >
              Revoke trust
            </AskButton>
          </li>
        )}
        {grants.map((access) => (
          <li key={accessInWords(access)} class="rights-line">
            <span>It may {accessInWords(access)}.</span>
            <AskButton
              asker={asker}
              request={{ type: "decide_access", extension: id, access, allow: false }}
              label={`Revoke the right of ${name} to ${accessInWords(access)}`}
              approves
            >
              Revoke
            </AskButton>
          </li>
        ))}
        {grants.length === 0 && <li class="quiet">It has no secrets, and cannot answer for you.</li>}
        {each(denied).map((access) => (
          <li key={accessInWords(access)} class="rights-line">
            <span>You did not allow it to {accessInWords(access)}.</span>
            <AskButton
              asker={asker}
              request={{ type: "decide_access", extension: id, access, allow: true }}
              approves
            >
              Allow after all
            </AskButton>
          </li>
        ))}
      </ul>
      <Failure text={asker.error} />
    </>
  );
}
