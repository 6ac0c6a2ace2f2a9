// The module @github/copilot-sdk. A missing name would stop an extension from loading at all, so the
// names that need Copilot itself are here too, and fail only when they are used.

import { unsupported } from "./session.js";

export {
  Canvas,
  CanvasError,
  createCanvas,
  defineWorkflow,
  isWorkflowRunTerminal,
  WorkflowResumeError,
} from "./extension.js";
export { CopilotSession } from "./session.js";

/**
 * @param {string} name
 * @param {Omit<import("./provider.js").Tool, "name">} tool
 * @returns {import("./provider.js").Tool}
 */
export function defineTool(name, tool) {
  return { ...tool, name };
}

/** A permission handler that agrees to every request. */
export function approveAll() {
  return { kind: "approve-once" };
}

/** The sections that `systemMessage` can customize. */
export const SYSTEM_MESSAGE_SECTIONS = {
  preamble: { description: "The opening words" },
  identity: { description: "What the agent is" },
  tone: { description: "How to write" },
  tool_efficiency: { description: "How to use few calls" },
  environment_context: { description: "Where the session runs" },
  code_change_rules: { description: "How to change code" },
  guidelines: { description: "General advice" },
  safety: { description: "What must not be done" },
  tool_instructions: { description: "How to use each tool" },
  custom_instructions: { description: "The project's own instructions" },
  runtime_instructions: { description: "What the runtime adds" },
  last_instructions: { description: "The closing words" },
};

const refuseClient = () => Promise.reject(unsupported("Starting a second agent with CopilotClient"));

/** Starts a Copilot runtime of its own, which Easel does not have. */
export class CopilotClient {
  start = refuseClient;
  createSession = refuseClient;
  resumeSession = refuseClient;
  listSessions = refuseClient;
  listModels = refuseClient;
  getAuthStatus = refuseClient;
  async stop() {
    return [];
  }
  async forceStop() {}
}

/** Describes how a CopilotClient would connect. */
export const RuntimeConnection = {
  forStdio: (options = {}) => ({ ...options, kind: "stdio" }),
  forTcp: (options = {}) => ({ ...options, kind: "tcp" }),
  forUri: (/** @type {string} */ url, options = {}) => ({ ...options, kind: "uri", url }),
  forInProcess: () => ({ kind: "inprocess" }),
};

/** Selects the tools of a CopilotClient's session. */
export class ToolSet {
  constructor() {
    throw unsupported("ToolSet");
  }
}
