import stripAnsi from "strip-ansi";
import { Code } from "../code/code";
import { lazy } from "../lazy";
import { Markdown } from "../markdown/markdown";
import type { ToolCall, ToolContent, ToolEntry } from "../wire";

const ToolDiff = lazy(async () => (await import("./diff")).ToolDiff);

export function titleOf({ easel, title }: ToolCall): string {
  // Some agents write a title as a markdown code span.
  return easel ?? (title.replace(/^`([^`]+)`$/, "$1") || "Tool call");
}

/** The shell command that a tool runs, where its arguments hold one. Its title may be only a description. */
export function commandOf({ kind, input = "" }: ToolCall): string | undefined {
  if (kind !== "execute") return undefined;
  try {
    const { command } = JSON.parse(input);
    return typeof command === "string" ? command : undefined;
  } catch {
    return undefined;
  }
}

/** A tool call in a line. */
export function ToolLine({ entry: { data, live, interrupted } }: { entry: ToolEntry }) {
  return (
    <>
      <span class="chat-line" data-live={live}>
        {data.kind === "execute" ? <code>{titleOf(data)}</code> : titleOf(data)}
      </span>
      {interrupted ? (
        <span>interrupted</span>
      ) : (
        data.status === "failed" && <span class="chat-failed">failed</span>
      )}
    </>
  );
}

/** What a tool was given, and what came of it. */
export function ToolDetails({ entry: { seq, data: tool } }: { entry: ToolEntry }) {
  const command = commandOf(tool);
  const places = tool.locations?.map(({ path, line }) => (line ? `${path}:${line}` : path)) ?? [];
  if (!tool.input && !tool.content?.length && places.length === 0) {
    return <p class="chat-quiet">The agent reported nothing more than “{titleOf(tool)}”.</p>;
  }
  return (
    <>
      {places.length > 0 && (
        <p class="chat-quiet">
          <code>{places.join(", ")}</code>
        </p>
      )}
      {tool.input && <Code text={command ?? tool.input} language={command ? "bash" : "json"} />}
      <ToolOutput seq={seq} content={tool.content} />
    </>
  );
}

/** The content of the entry `seq`, or `only` its parts of one type. */
export function ToolOutput({
  seq,
  content = [],
  only,
}: {
  seq: number;
  content?: ToolContent[];
  only?: "diff";
}) {
  const parts = content.map((part, index) => (!only || part.type === only) && drawContent(part, seq, index));
  return parts.some(Boolean) ? <div class="chat-output">{parts}</div> : null;
}

export function drawContent(part: ToolContent, seq: number, index: number) {
  switch (part.type) {
    case "diff":
      return <ToolDiff entry={seq} part={index} of={part} />;
    case "image":
      return <img src={`data:${part.mimeType};base64,${part.data}`} alt="Returned by the tool" />;
    case "text": {
      const text = stripAnsi(part.text ?? "");
      // Unfenced output is mostly a program's, whose spaces and asterisks markdown would eat.
      return /^(```|~~~)/m.test(text) ? <Markdown source={text} /> : <Code text={text} />;
    }
  }
}
