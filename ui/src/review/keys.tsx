import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../icon";
import { edit, reply, resolve } from "./actions";
import { batchOf } from "./batch";
import type { Key } from "./hooks";
import { step } from "./jump";
import { commentOnSelection, componentOf } from "./places";
import { stepChange } from "./since";
import type { SurfaceReview } from "./state";
import { type Discussion, isDraft } from "./threads";

function ownKeys(review: SurfaceReview): Key[] {
  const onCurrent = (act: (thread: Discussion) => void) => () => {
    const thread = review.threads.value.find(({ key }) => key === review.current.value);
    return !!thread && act(thread);
  };
  const draftOf = ({ comments }: Discussion) => comments.findLast(isDraft);
  return [
    { key: "c", label: "Comment on the selection", run: () => commentOnSelection(review) },
    { key: ".", label: "Next comment", run: () => step(review, 1) },
    { key: ",", label: "Previous comment", run: () => step(review, -1) },
    ...(review.since.value
      ? [
          { key: "n", label: "Next change", run: () => stepChange(review, 1) },
          { key: "p", label: "Previous change", run: () => stepChange(review, -1) },
        ]
      : []),
    {
      key: "r",
      label: "Reply, or edit your draft",
      run: onCurrent((thread) => {
        const draft = draftOf(thread);
        if (draft) edit(review, thread, draft);
        else reply(review, thread);
      }),
    },
    {
      key: "e",
      label: "Resolve or reopen",
      run: onCurrent((thread) => draftOf(thread) || resolve(review, thread)),
    },
    {
      key: "l",
      label: "Show or hide the list",
      run: () => review.frame?.querySelector<HTMLElement>(".review-toggle")?.click(),
    },
    {
      key: "s",
      label: "Go to the note and the buttons that send",
      run: () => review.frame?.querySelector<HTMLElement>(".review-send :enabled")?.focus(),
    },
    {
      key: "?",
      label: "List the keys",
      run() {
        review.awake.value = true;
        review.helping.value = true;
      },
    },
  ];
}

/** The keys of the components in view, starting with the one that the user is at. */
function componentKeys(review: SurfaceReview): Key[] {
  const rank = (component: Element) =>
    component.contains(document.activeElement) ? 0 : component.matches(":hover") ? 1 : 2;
  return [...review.keys]
    .flatMap(({ key, current }) => {
      const component = componentOf(review, key);
      return component && !component.closest("[inert]") ? { current, rank: rank(component) } : [];
    })
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ current }) => current);
}

/** Takes a key that was pressed outside any text field, or the one that sends. */
export function press(review: SurfaceReview, event: KeyboardEvent): void {
  const { key } = event;
  if (key === "Enter") {
    event.preventDefault();
    batchOf(review).send("comment");
  } else if (key === "Escape") {
    review.current.value = undefined;
  } else if (
    (key === "c" && commentOnSelection(review)) ||
    [...componentKeys(review), ...ownKeys(review)].some((one) => one.key === key && one.run() !== false)
  ) {
    event.preventDefault();
  }
}

export function Help({ review }: { review: SurfaceReview }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const command = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
  const rows = new Map<string, string>([
    ...[...componentKeys(review), ...ownKeys(review)].map(({ key, label }): [string, string] => [
      label,
      key.replace(/^[A-Z]$/, "Shift $&"),
    ]),
    ["Add the comment that you are writing", `${command} Enter`],
    ["Send comments", `${command} Shift Enter`],
  ]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes it
    <dialog
      ref={dialog}
      class="review-keys panel"
      aria-label="Keys"
      data-review-ui
      onClick={({ target }) => target === dialog.current && dialog.current?.close()}
      onClose={() => {
        review.helping.value = false;
      }}
    >
      <header>
        <h2>Keys</h2>
        <button type="button" class="button-icon" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </header>
      <dl>
        {[...rows].map(([label, keys]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </dialog>
  );
}
