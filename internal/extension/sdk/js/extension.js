// The module @github/copilot-sdk/extension.

import { Connection } from "./connection.js";
import { CopilotSession, unsupported } from "./session.js";

export { Canvas, CanvasError, createCanvas } from "./canvas.js";

/** There is one stdin, however often the extension joins. @type {Connection | undefined} */
let connection;

/**
 * Declares what this extension offers, and returns the session.
 * @param {import("./provider.js").JoinOptions} [options]
 */
export async function joinSession(options = {}) {
  const sessionId = process.env.SESSION_ID;
  if (!sessionId) throw new Error("joinSession() only works in an extension that Easel has started.");
  connection ??= new Connection();
  return CopilotSession.join(sessionId, connection, options);
}

export function defineWorkflow() {
  throw unsupported("defineWorkflow");
}

export function isWorkflowRunTerminal() {
  throw unsupported("isWorkflowRunTerminal");
}

export class WorkflowResumeError extends Error {}
