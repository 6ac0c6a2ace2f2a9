import { useId } from "preact/hooks";
import { Code } from "../code/code";
import { Markdown } from "../markdown/markdown";
import { useSession } from "../session/session";
import type { PermissionEntry, PermissionOption } from "../wire";
import { Action, OwnerHint } from "./action";
import { Fold } from "./fold";
import { commandOf, drawContent, titleOf } from "./tool";

const QUESTIONS: Record<string, string> = {
  execute: "Run this command?",
  read: "Read this?",
  edit: "Make this edit?",
  delete: "Delete this?",
  move: "Move this?",
  search: "Run this search?",
  fetch: "Fetch this?",
  switch_mode: "Switch mode?",
};

/** Agents order their options as they like. Here the least that lets the work go on comes first. */
const ORDER: PermissionOption["kind"][] = ["allow_once", "allow_always", "reject_once", "reject_always"];

const VERDICTS = {
  allow_once: "Allowed",
  allow_always: "Always allowed",
  reject_once: "Rejected",
  reject_always: "Always rejected",
};

/** A permission request that waits for the user. It never takes the focus, so typing cannot answer it. */
export function Question({ entry: { seq, data } }: { entry: PermissionEntry }) {
  const { tool } = data;
  const heading = useId();
  const { surfaces } = useSession();
  const reviewed = data.plan ? surfaces.value.get(data.plan) : undefined;
  const command = commandOf(tool);
  const options = data.options.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const input = () => <Code text={tool.input ?? ""} language="json" />;
  const content = () =>
    tool.content?.map((part, index) =>
      part.type === "text" ? (
        <Explanation text={part.text ?? ""} />
      ) : (
        <div class="chat-output">{drawContent(part, seq, index)}</div>
      ),
    );
  // Arguments are folded away only where what they amount to is already shown.
  const explained =
    command || tool.content?.some(({ type }) => type === "diff") || tool.kind === "switch_mode";

  return (
    // biome-ignore lint/a11y/useSemanticElements: it has no fields
    <div class="chat-card chat-question panel" role="group" aria-labelledby={heading}>
      <h2 id={heading}>
        {data.plan ? "Go ahead with this plan?" : (QUESTIONS[tool.kind] ?? "Use this tool?")}
      </h2>
      {!data.plan && titleOf(tool) !== command && <p class="chat-subject">{titleOf(tool)}</p>}
      {command && <pre class="chat-subject">{command}</pre>}
      {reviewed?.plan ? (
        <>
          <p>Comment on it and give your verdict in the tab “{reviewed.title}”, or answer here.</p>
          <Fold summary="The plan">{content}</Fold>
        </>
      ) : (
        content()
      )}
      {tool.input && (explained ? <Fold summary="Arguments">{input}</Fold> : input())}
      <OwnerHint />
      <div class="chat-buttons">
        {options.map(({ id, name, kind }, index) => (
          <Action
            key={id}
            class={index === 0 && kind === "allow_once" ? "button button-primary" : "button"}
            request={{ type: "answer_permission", seq, option: id }}
            label={name}
          />
        ))}
      </div>
    </div>
  );
}

function chosenKind({ data }: PermissionEntry): PermissionOption["kind"] | undefined {
  return data.options.find(({ id }) => id === data.chosen)?.kind;
}

export function wasRejected(entry: PermissionEntry): boolean {
  return !!chosenKind(entry)?.startsWith("reject");
}

/** How a permission request ended. */
export function Verdict({ entry }: { entry: PermissionEntry }) {
  const { tool, by, reason, plan } = entry.data;
  const kind = chosenKind(entry);
  return (
    <p class="chat-quiet chat-verdict">
      {kind ? VERDICTS[kind] : "Not answered"}
      {by && ` by ${by}`}: {plan ? "the plan" : <code>{commandOf(tool) ?? titleOf(tool)}</code>}
      {reason && ` (${reason})`}
    </p>
  );
}

/** All that is to be approved must be in sight, and markdown would hide a comment or a folded part. */
function Explanation({ text }: { text: string }) {
  return /<(!--|details)/i.test(text) ? <Code text={text} /> : <Markdown source={text} />;
}
