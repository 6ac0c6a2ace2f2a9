// Types of the modules that the host supplies, for editors, which find this file through jsconfig.json.
// Nothing needs either file at run time.

declare module "@github/copilot-sdk/extension" {
  /** A JSON Schema, read as draft 7. Defaults are not filled in, and types are not coerced. */
  export type Schema = object;
  /** Data from outside, which only a schema describes. */
  // biome-ignore lint/suspicious/noExplicitAny: it could not be used without casts otherwise
  export type Data = any;

  export interface CanvasContext {
    sessionId: string;
    extensionId: string;
    /** The kind of canvas. */
    canvasId: string;
    /** Names the panel, not its data. */
    instanceId: string;
    /** Already checked against the inputSchema. */
    input?: Data;
    host: { capabilities: { canvases: boolean } };
    session: { workingDirectory: string };
  }

  export interface CanvasAction {
    /** Must not start with "canvas.". */
    name: string;
    description?: string;
    inputSchema?: Schema;
    /** Returns plain JSON data, or throws a {@link CanvasError}. */
    handler: (ctx: CanvasContext & { actionName: string }) => unknown;
  }

  export interface CanvasView {
    /** Must be on loopback. Without one, the tab shows the title, the status and the actions. */
    url?: string;
    title?: string;
    status?: string;
  }

  export interface CanvasOptions {
    id: string;
    displayName: string;
    /** Tells the agent when to open it. */
    description: string;
    inputSchema?: Schema;
    actions?: CanvasAction[];
    /** Runs again for the same instance after a reload, so it must be safe to repeat. */
    open: (ctx: CanvasContext) => CanvasView | Promise<CanvasView>;
    /** Has five seconds. */
    onClose?: (ctx: CanvasContext) => unknown;
  }

  export class Canvas {
    constructor(options: CanvasOptions);
    declaration: { id: string; displayName: string; description: string };
  }

  export function createCanvas(options: CanvasOptions): Canvas;

  /** A failure whose code reaches the agent. */
  export class CanvasError extends Error {
    constructor(code: string, message: string);
    code: string;
    static noHandler(): CanvasError;
  }

  export interface Tool {
    /** Must be unique among all extensions. */
    name: string;
    description?: string;
    /** Tells the agent what to pass. Arguments are not checked against it. */
    parameters?: Schema;
    skipPermission?: boolean;
    handler: (
      args: Data,
      invocation: {
        sessionId: string;
        toolCallId: string;
        toolName: string;
        arguments: Data;
        signal: AbortSignal;
      },
    ) => unknown;
  }

  export interface Command {
    name: string;
    description?: string;
    handler: (ctx: { sessionId: string; command: string; commandName: string; args: string }) => unknown;
  }

  /** May return `{additionalContext}`, to tell the agent something. */
  export type Hook = (input: Data, invocation: { sessionId: string }) => unknown;

  export type Hooks = {
    onSessionStart?: Hook;
    onUserPromptSubmitted?: Hook;
    onPreToolUse?: Hook;
    onPostToolUse?: Hook;
    onPostToolUseFailure?: Hook;
    onAgentStop?: Hook;
    onErrorOccurred?: Hook;
    onSessionEnd?: Hook;
  };

  export interface Section {
    action: "replace" | "remove" | "append" | "prepend" | ((content: string) => string | Promise<string>);
    content?: string;
  }

  export interface JoinOptions {
    canvases?: Canvas[];
    tools?: Tool[];
    commands?: Command[];
    hooks?: Hooks;
    systemMessage?: { mode?: "append" | "customize"; content?: string; sections?: Record<string, Section> };
    onPermissionRequest?: (request: Data, invocation: { sessionId: string }) => unknown;
    onEvent?: (event: SessionEvent) => unknown;
    /** Variables that look like secrets are withheld, unless they are named here and the user agrees. */
    requestedEnvironmentVariables?: string[];
  }

  export interface SessionEvent {
    type: string;
    data: Data;
    id: string;
    timestamp: string;
  }

  export interface Message {
    prompt: string;
    /** What the user sees in place of the prompt. */
    displayPrompt?: string;
    mode?: "enqueue" | "immediate";
    /** Such as `{type: "file", path}`. */
    attachments?: object[];
  }

  export interface InputOptions {
    title?: string;
    description?: string;
    minLength?: number;
    maxLength?: number;
    format?: "email" | "uri" | "date" | "date-time";
    default?: string;
  }

  type Methods<Name extends string> = Record<Name, (params?: object) => Promise<Data>>;

  export interface CopilotSession {
    sessionId: string;
    /** The folder for files that end with the session. */
    workspacePath: string | undefined;
    capabilities: { ui?: Record<string, boolean> };
    openCanvases: { instanceId: string }[];
    /** Questions for the user, on the page. */
    ui: {
      confirm(message: string): Promise<boolean>;
      select(message: string, options: string[]): Promise<string | null>;
      input(message: string, options?: InputOptions): Promise<string | null>;
      /** The schema is of an object whose properties are strings, numbers, booleans or lists of choices. */
      elicitation(request: { message: string; requestedSchema: object }): Promise<{
        action: "accept" | "decline" | "cancel";
        content?: Record<string, string | number | boolean | string[]>;
      }>;
    };
    /** What Easel serves. The official SDK's other methods exist too, and reject. */
    rpc: {
      /** Asks the model outside the conversation. It rejects if the agent offers no way to. */
      ui: { ephemeralQuery(params: { question: string }): Promise<{ answer: string }> };
      mode: { get(): Promise<"interactive" | "plan" | "autopilot"> };
      model: Methods<"getCurrent" | "list">;
      name: Methods<"get">;
      plan: Methods<"read" | "readSqlTodos">;
      commands: Methods<"list">;
      canvas: Methods<"list" | "listOpen" | "open" | "close"> & { action: Methods<"invoke"> };
      extensions: Methods<"list" | "reload" | "enable" | "disable" | "sendAttachmentsToMessage">;
      metadata: Methods<"snapshot" | "isProcessing" | "activity">;
      usage: Methods<"getMetrics">;
      permissions: { paths: Methods<"list"> };
    };
    /** Shows the user a line. An ephemeral one is not stored. */
    log(
      message: string,
      options?: { level?: "info" | "warning" | "error"; ephemeral?: boolean },
    ): Promise<void>;
    /** Queues a message for the agent, and returns its id. */
    send(message: string | Message): Promise<string>;
    /** Also waits until the agent is idle, for `timeout` milliseconds, and returns its reply if that is known. */
    sendAndWait(message: string | Message, timeout?: number): Promise<SessionEvent | undefined>;
    /** Listens to one type of event, or to all. Returns a function that stops listening. */
    on(type: string, listener: (event: SessionEvent) => unknown): () => void;
    on(listener: (event: SessionEvent) => unknown): () => void;
    getEvents(): Promise<SessionEvent[]>;
    abort(): Promise<void>;
    disconnect(): Promise<void>;
  }

  /** Declares what this extension offers, and returns the session. */
  export function joinSession(options?: JoinOptions): Promise<CopilotSession>;
}

declare module "@github/copilot-sdk" {
  import type { Tool } from "@github/copilot-sdk/extension";

  export { Canvas, CanvasError, type CopilotSession, createCanvas } from "@github/copilot-sdk/extension";
  export function defineTool(name: string, tool: Omit<Tool, "name">): Tool;
  /** A permission handler that agrees to every request. */
  export function approveAll(): { kind: string };
}
