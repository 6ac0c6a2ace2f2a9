import { messageOf, ResponseError } from "./connection.js";

/**
 * @typedef {object} CanvasContext
 * @property {string} sessionId
 * @property {string} extensionId
 * @property {string} canvasId
 * @property {string} instanceId Names the panel, not its data.
 * @property {any} [input]
 * @property {{capabilities: {canvases: boolean}}} host
 * @property {{workingDirectory: string}} session
 *
 * @typedef {object} CanvasAction
 * @property {string} name Must not start with "canvas.".
 * @property {string} [description]
 * @property {object} [inputSchema]
 * @property {(ctx: CanvasContext & {actionName: string}) => unknown} handler
 *
 * @typedef {{url?: string, title?: string, status?: string}} CanvasView
 *
 * @typedef {object} CanvasOptions
 * @property {string} id
 * @property {string} displayName
 * @property {string} description
 * @property {object} [inputSchema]
 * @property {CanvasAction[]} [actions]
 * @property {(ctx: CanvasContext) => CanvasView | Promise<CanvasView>} open May be called again for the same instance.
 * @property {(ctx: CanvasContext) => unknown} [onClose]
 */

/** A failure whose code reaches the agent. */
export class CanvasError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "CanvasError";
    this.code = code;
  }

  static noHandler() {
    return new CanvasError(
      "canvas_action_no_handler",
      "This action has no handler. Add one to its declaration.",
    );
  }
}

/** A kind of canvas. Its members are those that extensions with their own copy of the class rely on. */
export class Canvas {
  /** @param {CanvasOptions} options */
  constructor({ id, displayName, description, inputSchema, actions, open, onClose }) {
    // JSON leaves the handlers out.
    this.declaration = { id, displayName, description, inputSchema, actions };
    this.actionHandlers = new Map(actions?.map((action) => [action.name, action.handler]));
    this.open = open;
    this.onClose = onClose;
  }
}

/** @param {CanvasOptions} options */
export function createCanvas(options) {
  return new Canvas(options);
}

/**
 * Runs the handler for one of the runtime's canvas calls.
 * @param {Canvas | undefined} canvas
 * @param {string} method
 * @param {CanvasContext & {actionName: string}} ctx
 */
export async function callCanvas(canvas, method, ctx) {
  try {
    if (!canvas) throw new CanvasError("canvas_not_found", `This extension has no canvas "${ctx.canvasId}".`);
    if (method === "canvas.open") return await canvas.open(ctx);
    if (method === "canvas.close") return void (await canvas.onClose?.(ctx));
    const handler = canvas.actionHandlers.get(ctx.actionName);
    if (typeof handler !== "function") throw CanvasError.noHandler();
    return await handler(ctx);
  } catch (thrown) {
    const code = canvasErrorCode(thrown);
    if (!code) console.error(thrown);
    const message = messageOf(thrown);
    throw new ResponseError({
      code: -32603,
      message,
      data: { code: code ?? "canvas_handler_error", message },
    });
  }
}

/**
 * Knows a CanvasError by its name, because some extensions bundle their own class.
 * @param {any} thrown
 * @returns {string | undefined}
 */
function canvasErrorCode(thrown) {
  const named =
    thrown instanceof CanvasError || [thrown?.name, thrown?.constructor?.name].includes("CanvasError");
  return named && typeof thrown.code === "string" ? thrown.code : undefined;
}
