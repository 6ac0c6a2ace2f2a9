import "./install.css";
import { AskButton, Failure, useAsk } from "../canvas/ask";
import { useSession } from "../session/session";
import type { Origin, PendingInstall } from "../wire";
import { Source } from "./source";

const SCOPES = {
  user: "For you, in every project",
  project: "For this project, to commit",
  session: "For this session only",
};

/** Asks whether to install what an agent fetched, and shows where it is from and what is in it. */
export function InstallQuestion({ install }: { install: PendingInstall }) {
  const { ticket, name, replaces, needs } = install;
  const asker = useAsk();
  const owner = useSession().owner.value;
  const answer = (accept: boolean) => ({ type: "decide_install", ticket, accept }) as const;
  const verb = replaces ? "Replace" : "Install";
  return (
    <section class="question install panel" aria-label={`${verb} ${name}?`}>
      <h3>
        {verb} {name}?
      </h3>
      <p>
        Your agent fetched this extension, and none of it has run. Once installed it is a program with your
        rights: it can read and change your files, and use the network.
      </p>
      <dl>
        <dt>From</dt>
        <dd>
          <From origin={install.origin} />
        </dd>
        <dt>Into</dt>
        <dd>
          {SCOPES[install.location]}
          {replaces && ", in place of the one there"}
          <p class="path">{install.dir}</p>
        </dd>
        {needs && (
          <>
            <dt>Needs</dt>
            <dd>
              <code>npm install</code> in its folder afterwards, for {needs.join(", ")}
            </dd>
          </>
        )}
        <Names term="Left out" names={install.skipped} />
        <Names term="Keeps" names={install.keeps} />
        <Names term="Deletes" names={install.deletes} />
        <Names term="Overwrites" names={install.overwrites} />
      </dl>
      {owner && <Source install={install} />}
      <div class="buttons">
        <AskButton asker={asker} request={answer(true)} primary approves>
          {verb}
        </AskButton>
        <AskButton asker={asker} request={answer(false)} approves>
          Decline
        </AskButton>
      </div>
      <Failure text={asker.error} />
    </section>
  );
}

function From({ origin: { kind, address, owner, folder, ref, commit } }: { origin: Origin }) {
  const what = {
    gist: owner ? `A gist by ${owner}` : "A gist",
    git: folder ? `The folder ${folder} of a git repository` : "A git repository",
    folder: "A folder on this computer",
  };
  const version = [ref, commit?.slice(0, 12)].filter((part) => part && part !== commit);
  return (
    <>
      {what[kind]}
      {version.length > 0 && `, at ${version.join(" · ")}`}
      <p class="path">
        {/^https?:\/\//.test(address) ? (
          <a href={address} target="_blank" rel="noreferrer">
            {address}
          </a>
        ) : (
          address
        )}
      </p>
    </>
  );
}

function Names({ term, names }: { term: string; names?: string[] }) {
  return names ? (
    <>
      <dt>{term}</dt>
      <dd>{names.join(", ")}</dd>
    </>
  ) : null;
}
