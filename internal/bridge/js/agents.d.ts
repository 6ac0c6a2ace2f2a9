// As much of Claude Code's and OpenCode's plugin interfaces as the bridges use.

interface ClaudeEngine {
  process: {
    run(argv: readonly string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }>;
  };
  prompt: { submit(prompt: { text: string; asUser: true }): Promise<{ drop?: string }> };
  session: { id(): Promise<string> };
}

/** Each event's input and result. */
interface ClaudeEvents {
  "session.start": [object, object];
  "prompt.submit": [{ text: string; context?: readonly string[]; turnId?: string }, { drop?: string }];
  "turn.start": [{ agentId?: string }, object];
  "turn.complete": [{ answer: string; isAborted: boolean; agentId?: string }, object];
  "tool.call": [
    { tool: string; tool_use_id?: string; agentId?: string; [argument: string]: unknown },
    { deny?: string; text?: string; isError?: true; context?: readonly string[] },
  ];
}

export type ClaudeOn = <Name extends keyof ClaudeEvents>(
  event: Name,
  hook: (
    engine: ClaudeEngine,
    input: ClaudeEvents[Name][0],
    next: (input: ClaudeEvents[Name][0]) => Promise<ClaudeEvents[Name][1]>,
  ) => Promise<ClaudeEvents[Name][1]>,
) => void;

interface OpenCodePart {
  type: string;
  sessionID: string;
  text?: string;
  synthetic?: boolean;
  time?: { end?: number };
  tool?: string;
  callID?: string;
  state?: { status: string; input?: unknown; error?: string };
}

interface OpenCodeCall {
  tool: string;
  sessionID: string;
  callID: string;
  args?: unknown;
}

interface OpenCodeEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; parentID?: string };
    part?: OpenCodePart;
    error?: unknown;
  };
}

export type OpenCodePlugin = (input: {
  directory: string;
  client: {
    session: { promptAsync(request: { path: { id?: string }; body: object }): Promise<{ error?: unknown }> };
  };
}) => Promise<{
  "chat.message"(
    input: { sessionID: string; variant?: string },
    output: { message: { agent: string; model: object }; parts: OpenCodePart[] },
  ): Promise<void>;
  "experimental.chat.system.transform"(
    input: { sessionID?: string },
    output: { system: string[] },
  ): Promise<void>;
  "tool.execute.before"(input: OpenCodeCall, output: { args: object }): Promise<void>;
  "tool.execute.after"(input: OpenCodeCall, output?: { output?: string }): Promise<void>;
  event(input: { event: OpenCodeEvent }): Promise<void>;
}>;
