import "./rights.css";
import { useEffect, useState } from "preact/hooks";
import { AskButton, type Asker, Failure, useAsk } from "../canvas/ask";
import { revealed } from "../install/source";
import { useSession } from "../session/session";
import type { CodeChange, CodeReview, ExtensionInfo } from "../wire";

type Reviews = Record<string, { review?: CodeReview; error?: string } | undefined>;

/** Fetches what each extension's code is, and again after a refusal, which may mean that it has changed. */
function useReviews(untrusted: ExtensionInfo[], refusal?: string): Reviews {
  const session = useSession();
  const owner = session.owner.value;
  const [reviews, setReviews] = useState<Reviews>({});
  useEffect(() => {
    // Code that is on show is replaced only with a refusal beside it, or a click could agree to the unseen.
    const wanted = untrusted.filter(({ id }) => owner && (refusal || !reviews[id]?.review));
    setReviews((all) => Object.fromEntries(untrusted.map(({ id }) => [id, all[id]])));
    for (const { id } of wanted) {
      session.ask({ type: "review_extension", extension: id }).then(
        (review) => setReviews((all) => ({ ...all, [id]: { review } })),
        ({ message }) => setReviews((all) => ({ ...all, [id]: { error: message } })),
      );
    }
  }, [untrusted.map(({ id }) => id).join("/"), owner, refusal]);
  return reviews;
}

/** Asks whether to run a project's extensions, and shows their code or what has changed in it. */
export function TrustQuestion({ untrusted }: { untrusted: ExtensionInfo[] }) {
  const asker = useAsk();
  const reviews = useReviews(untrusted, asker.error);
  const shared = { asker, reviews };
  return (
    <section class="question trust panel">
      <h3>Run this project's {untrusted.length > 1 ? "extensions" : "extension"}?</h3>
      <p>
        An extension is a program with your rights: it can read and change your files, and use the network.
        Trust covers its code as it is now. If that changes, you are asked again.
      </p>
      <ul class="rows">
        {untrusted.map((extension) => {
          const { id, name, dir, rights } = extension;
          const { review, error } = reviews[id] ?? {};
          return (
            <li key={id}>
              <div class="row-text">
                <strong>{name}</strong>{" "}
                {rights.outdated && <span class="quiet">has changed since you trusted it</span>}
                <p class="path">{dir}</p>
              </div>
              <TrustButton
                {...shared}
                some={[extension]}
                label={`Trust ${name}`}
                primary={untrusted.length === 1}
              >
                Trust
              </TrustButton>
              {review && <Changes key={review.digest} review={review} />}
              <div class="trust-edits">
                <p class="quiet">
                  Writing {name} yourself? Run every change to it unasked, even one from a pull, until this
                  session ends. That is not remembered.
                </p>
                <TrustButton {...shared} some={[extension]} edits>
                  Trust edits in this session
                </TrustButton>
              </div>
              <Failure text={error} />
            </li>
          );
        })}
      </ul>
      {untrusted.length > 1 && (
        <div class="buttons">
          <TrustButton {...shared} some={untrusted} primary>
            {`Trust all ${untrusted.length}`}
          </TrustButton>
        </div>
      )}
      <Failure text={asker.error} />
    </section>
  );
}

interface TrustProps {
  asker: Asker;
  reviews: Reviews;
  some: ExtensionInfo[];
  edits?: boolean;
  primary?: boolean;
  label?: string;
  children: string;
}

function TrustButton({ reviews, some, edits, ...button }: TrustProps) {
  const extensions = some.map(({ id }) => ({ extension: id, digest: reviews[id]?.review?.digest ?? "" }));
  return (
    <AskButton
      {...button}
      request={{ type: "trust_extensions", extensions, edits }}
      disabled={extensions.some(({ digest }) => !digest)}
      approves
    />
  );
}

const MOST_CHANGES = 200;

function Changes({ review: { again, changes } }: { review: CodeReview }) {
  const [shown, setShown] = useState(MOST_CHANGES);
  return (
    <details class="code-changes" open={again}>
      <summary>{`${again ? "What changed" : "Its code"} (${changes.length})`}</summary>
      <ul>
        {changes.slice(0, shown).map((change, index) => (
          <Change key={change.path} change={change} first={index === 0} again={again} />
        ))}
      </ul>
      {changes.length > shown && (
        <button type="button" class="button-link" onClick={() => setShown(shown + MOST_CHANGES)}>
          Show more
        </button>
      )}
    </details>
  );
}

function Change({
  change: { path, kind, diff },
  first,
  again,
}: {
  change: CodeChange;
  first: boolean;
  again?: boolean;
}) {
  const [open, setOpen] = useState(first && !!again);
  const title = (
    <>
      <code>{revealed(path)}</code> {again && <span class="quiet">{kind}</span>}
    </>
  );
  if (!diff) return <li class="code-unshown">{title}</li>;
  return (
    <li>
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{title}</summary>
        {open && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <pre class="listing" tabIndex={0}>
            {/* Each run of lines with one sign is one element. */}
            {revealed(diff)
              .match(/([^\n])[^\n]*\n(?:\1[^\n]*\n)*/g)
              ?.map((lines, index) => (
                <span key={index} data-sign={lines[0]}>
                  {lines}
                </span>
              ))}
          </pre>
        )}
      </details>
    </li>
  );
}
