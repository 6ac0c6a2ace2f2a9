import type { ComponentChildren } from "preact";
import type { PermissionEntry, TextEntry, ToolCall, ToolEntry } from "../wire";
import { Fold } from "./fold";
import { Verdict, wasRejected } from "./permission";
import { Reply, useText } from "./reply";
import { ToolDetails, ToolLine } from "./tool";

export type Step = TextEntry | ToolEntry | PermissionEntry;

/** For each kind of tool: what was done, to one thing, and to several. */
const DEEDS: Record<string, [verb: string, one: string, many: string]> = {
  execute: ["ran", "command", "commands"],
  read: ["read", "file", "files"],
  edit: ["edited", "file", "files"],
  delete: ["deleted", "file", "files"],
  move: ["moved", "file", "files"],
  search: ["ran", "search", "searches"],
  fetch: ["fetched", "page", "pages"],
};

/** What the agent thought and did between two things that it said, folded into a line. */
export function Activity({ steps }: { steps: Step[] }) {
  const [first] = steps;
  const body = () => {
    if (steps.length > 1 || !first) return steps.map((step) => <StepView key={step.seq} step={step} />);
    return <StepDetails step={first} />;
  };
  if (steps.length === 1 && first?.kind === "permission") return <Verdict entry={first} />;
  return <Fold summary={<Summary steps={steps} />}>{body}</Fold>;
}

function StepView({ step }: { step: Step }) {
  if (step.kind === "permission") return <Verdict entry={step} />;
  return <Fold summary={<StepLine step={step} />}>{() => <StepDetails step={step} />}</Fold>;
}

function StepDetails({ step }: { step: Step }) {
  if (step.kind === "permission") return null;
  if (step.kind === "tool") return <ToolDetails entry={step} />;
  return (
    <div class="chat-thought">
      <Reply entry={step} />
    </div>
  );
}

function StepLine({ step }: { step: TextEntry | ToolEntry }) {
  return step.kind === "tool" ? <ToolLine entry={step} /> : <ThoughtLine entry={step} />;
}

function ThoughtLine({ entry }: { entry: TextEntry }) {
  const opening = useText(entry).trimStart().slice(0, 200).split("\n", 1)[0];
  return (
    <span class="chat-line" data-live={entry.live}>
      {entry.live ? "Thinking" : "Thought"}: {opening?.replace(/[*#`]/g, "")}
    </span>
  );
}

function Summary({ steps }: { steps: Step[] }) {
  const own = steps.filter((step) => step.kind !== "permission");
  const running = own.findLast(({ live }) => live);
  const tools = own.filter((step) => step.kind === "tool");
  const rejected = steps.filter((step) => step.kind === "permission" && wasRejected(step)).length;
  const shown = running ?? (own.length === 1 && !rejected ? own[0] : tools.length ? undefined : own[0]);
  if (shown) return <StepLine step={shown} />;

  const done = tools.filter(({ data, interrupted }) => data.status !== "failed" && !interrupted);
  const onlyCommandsFailed = tools.every(({ data }) => data.status !== "failed" || data.kind === "execute");
  const stopped = tools.filter(({ interrupted }) => interrupted).length;
  // A tool that was not allowed to run is reported as failed too.
  const failed = tools.length - done.length - stopped - rejected;
  const what = `${onlyCommandsFailed ? "command" : "call"}${failed === 1 ? "" : "s"}`;
  const calls = done.map(({ data }) => data);
  const kindOf = ({ kind }: ToolCall) => (Object.hasOwn(DEEDS, kind) ? kind : "");
  const parts = [
    ...[...new Set(calls.map(kindOf))].map((kind) =>
      deed(
        kind,
        calls.filter((call) => kindOf(call) === kind),
      ),
    ),
    rejected > 0 && `${rejected} rejected`,
    stopped > 0 && `${stopped} interrupted`,
    failed > 0 && <span class="chat-failed">{`${failed} ${what} failed`}</span>,
  ].filter(Boolean);
  return <span class="chat-line chat-deeds">{parts.map((part, i) => [i > 0 && " · ", part])}</span>;
}

function deed(kind: string, calls: ToolCall[]): ComponentChildren {
  const [verb, one, many] = DEEDS[kind] ?? ["used", "tool", "tools"];
  const paths = new Set(calls.flatMap(({ locations = [] }) => locations.map(({ path }) => path)));
  const named = one === "file" && calls.every(({ locations }) => locations?.length);
  const count = named ? paths.size : calls.length;
  if (named && count === 1) return [`${verb} `, <code>{[...paths][0]?.split(/[\\/]/).at(-1)}</code>];
  return `${verb} ${count} ${count === 1 ? one : many}`;
}
