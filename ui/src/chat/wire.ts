// What the chat adds to ../wire.ts. The Go side is internal/chat/view.go and internal/web/chat.go.
//
// Typed text, clicks and extensions' messages stay entries of kind "message", and those that are "waiting" are the
// queue. An inline surface takes its seq when it is drawn, so it sorts into its place in the agent's reply.

/** Something that Easel can launch. */
export interface AgentChoice {
  /** "claude", "codex", "gemini", "opencode", "copilot", "tour", or "custom" for the command after `--`. */
  id: string;
  name: string;
  /** "no_adapter": the agent is installed, but not the program that speaks ACP for it. */
  state: "found" | "no_adapter" | "missing";
  /** The shell command that installs what is not there. */
  install?: string;
}

/** Why the agent is not running. The timeline is kept, and messages wait for "restart_agent". */
export interface Failure {
  kind: "missing" | "no_adapter" | "login" | "crashed" | "protocol";
  /** A sentence each: what happened, and what to do. */
  cause: string;
  next: string;
  /** A shell command that `next` speaks of. */
  command?: string;
  /** The last lines of the agent's standard error. */
  log?: string;
}

/** A choice that the agent offers: its mode, its model, or another. */
export interface Setting {
  id: string;
  name: string;
  /** "mode", "model", "thought_level", or anything else. */
  category: string;
  current: string;
  choices: { value: string; name: string; description?: string }[];
}

/** A slash command, which is sent as a "prompt" with the text "/name arguments". */
export interface Command {
  /** Without the slash. */
  name: string;
  description: string;
  /** What its arguments are. */
  hint?: string;
  /** The id of the extension that it belongs to, unless it is the agent's. */
  extension?: string;
}

export interface Usage {
  /** Tokens in the context window, and how many fit. */
  used: number;
  size: number;
  cost?: { amount: number; currency: string };
}

/** One of the agent's sessions in this project. */
export interface Conversation {
  id: string;
  title: string;
  /** Milliseconds since the epoch. */
  updatedAt?: number;
}

export interface ChatState {
  /** "stopping" lasts from a "stop" until the agent has ended its turn. */
  status: "choosing" | "starting" | "idle" | "working" | "stopping" | "failed";
  /** Every agent that Easel knows, found or not, and the tour. */
  agents: AgentChoice[];
  /** The id of the chosen one. */
  agent?: string;
  /** Present while the status is "failed". */
  failure?: Failure;
  /** When the running turn began, in milliseconds since the epoch. */
  since?: number;
  conversation?: Conversation;
  /** The agent can take this conversation up again after a restart. */
  kept?: boolean;
  settings: Setting[];
  commands: Command[];
  usage?: Usage;
}

interface Part {
  seq: number;
  /** Milliseconds since the epoch. */
  at: number;
  /** Text is still coming, the tool is still running, or the question is still open. */
  live?: boolean;
  /** It was live when its turn was stopped, or when the agent or Easel ended. */
  interrupted?: boolean;
}

/** The agent's words in markdown, or its thinking. It grows by "delta" events, and an "entry" event ends it. */
export interface TextEntry extends Part {
  kind: "reply" | "thought";
  text: string;
}

export type ToolContent =
  /** Markdown, often one fenced block. Long output is cut in the middle. */
  | { type: "text"; text: string }
  /** There is no `oldText` for a new file. The texts may be a whole file or only the part that changed. */
  | { type: "diff"; path: string; oldText?: string; newText: string }
  /** `data` is base64. */
  | { type: "image"; mimeType: string; data: string };

export interface ToolCall {
  title: string;
  /** "read", "edit", "delete", "move", "search", "execute", "think", "fetch", "switch_mode" or "other". */
  kind: string;
  status: "pending" | "in_progress" | "completed" | "failed";
  /** The name of the tool, if it is one of Easel's or an extension's. */
  easel?: string;
  /** It only draws, reads or waits on this page, so unless it failed there is little to say about it. */
  display?: boolean;
  /** The arguments as indented JSON. Long ones are cut in the middle. */
  input?: string;
  content?: ToolContent[];
  /** Paths inside the project are relative to it, here and in diffs. */
  locations?: { path: string; line?: number }[];
}

export interface ToolEntry extends Part {
  kind: "tool";
  data: ToolCall;
}

/** A turn has at most one, which is replaced as the agent gets on. */
export interface PlanEntry extends Part {
  kind: "plan";
  data: { steps: { text: string; status: "pending" | "in_progress" | "completed" }[] };
}

export interface PermissionOption {
  id: string;
  name: string;
  kind: "allow_once" | "allow_always" | "reject_once" | "reject_always";
}

/** A question that the agent waits on for as long as it is live. */
export interface PermissionEntry extends Part {
  kind: "permission";
  data: {
    tool: ToolCall;
    options: PermissionOption[];
    /** The id of the option that was chosen. */
    chosen?: string;
    /** The id of the extension that chose, if the user did not, and the reason that it gave. */
    by?: string;
    reason?: string;
  };
}

/** What follows belongs to another conversation than what came before. A resumed one's history follows it. */
export interface ConversationEntry extends Part {
  kind: "conversation";
  data: { agent: string; resumed?: boolean; title?: string };
}

export type ChatEntry = TextEntry | ToolEntry | PlanEntry | PermissionEntry | ConversationEntry;

/** An item of `images` on a message's entry. */
export interface ImageNote {
  name: string;
  thumbnail?: string;
}

export type ChatEvent =
  /** Follows every snapshot, and comes again whenever it changes. Only a chat sends it. */
  | { type: "chat"; chat: ChatState }
  /** Appends to the text of the entry with this seq. A snapshot has all the text so far. */
  | { type: "delta"; seq: number; text: string };

/** A message takes this many images, of this many bytes together before they are encoded. */
export const MAX_IMAGES = 8;
export const MAX_IMAGE_BYTES = 10 << 20;
export const MAX_THUMBNAIL_LENGTH = 32 << 10;

export interface PastedImage {
  name: string;
  /** A PNG, JPEG, GIF or WebP file in base64. An agent that takes no images is given its path. */
  data: string;
  /** A small copy for the timeline, as a `data:image/...` URL. One over {@link MAX_THUMBNAIL_LENGTH} is dropped. */
  thumbnail?: string;
}

/** "say" with images and slash commands. Like it, it takes effect once however often its id arrives. */
export interface PromptRequest {
  type: "prompt";
  /** May be empty if there are images. */
  text: string;
  images?: PastedImage[];
}

/** Sent with a random `id`, and never repeated. All but "stop" need the owner's link. */
export type ChatRequest =
  | { type: "stop" }
  /** Refused with "permission_closed" unless the entry is live. */
  | { type: "answer_permission"; seq: number; option: string }
  | { type: "set_setting"; setting: string; value: string }
  | { type: "unpause_extension"; extension: string }
  /** Its result is a {@link Conversation}[], latest first. */
  | { type: "list_conversations" }
  /** Looks for installed agents again, which updates `agents`. */
  | { type: "find_agents" }
  /** This and the rest end a running turn and reply at once. How it goes shows in `status`. */
  | { type: "choose_agent"; agent: string }
  | { type: "new_conversation" }
  | { type: "resume_conversation"; conversation: string }
  /** Starts the agent again, in the same conversation if it can. */
  | { type: "restart_agent" };
