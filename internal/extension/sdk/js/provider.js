import { callCanvas } from "./canvas.js";
import { messageOf, ResponseError } from "./connection.js";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} [description]
 * @property {any} [parameters] A JSON Schema, or an object with a `toJSONSchema` method.
 * @property {boolean} [skipPermission]
 * @property {(args: any, invocation: ToolInvocation) => unknown} handler
 *
 * @typedef {{sessionId: string, toolCallId: string, toolName: string, arguments: any, signal: AbortSignal}} ToolInvocation
 *
 * @typedef {object} Command
 * @property {string} name
 * @property {string} [description]
 * @property {(ctx: {sessionId: string, command: string, commandName: string, args: string}) => unknown} handler
 *
 * @typedef {"replace" | "remove" | "append" | "prepend" | ((content: string) => string | Promise<string>)} SectionAction
 *
 * @typedef {object} JoinOptions
 * @property {import("./canvas.js").Canvas[]} [canvases]
 * @property {Tool[]} [tools]
 * @property {Command[]} [commands]
 * @property {Record<string, ((input: any, invocation: {sessionId: string}) => unknown) | undefined>} [hooks]
 * @property {(request: any, invocation: {sessionId: string}) => any} [onPermissionRequest]
 * @property {{mode?: "append" | "customize" | "replace", content?: string, sections?: Record<string, {action: SectionAction, content?: string}>}} [systemMessage]
 * @property {string[]} [requestedEnvironmentVariables]
 * @property {(event: import("./session.js").SessionEvent) => unknown} [onEvent]
 */

/** What an extension offers: it declares the options of a join, and runs their handlers. */
export class Provider {
  #options;
  #sessionId;
  #request;
  /** @type {Map<string, AbortController>} */
  #running = new Map();

  /**
   * @param {JoinOptions} options
   * @param {string} sessionId
   * @param {(method: string, params: object) => Promise<unknown>} request
   */
  constructor(options, sessionId, request) {
    this.#options = options;
    this.#sessionId = sessionId;
    this.#request = request;
  }

  /** Returns the parameters of the join. */
  declare() {
    const { canvases, tools, commands, hooks, onPermissionRequest, systemMessage } = this.#options;
    if (canvases?.some((canvas) => !canvas?.declaration)) {
      throw new TypeError("Each entry of `canvases` must be made by createCanvas().");
    }
    const hookTypes = Object.keys(hooks ?? {})
      .filter((name) => hooks?.[name])
      .map((name) => name.replace(/^on(.)/, (_, first) => first.toLowerCase()));
    const sections = Object.entries(systemMessage?.sections ?? {}).map(([id, section]) => [
      id,
      typeof section?.action === "function" ? { action: "transform" } : section,
    ]);
    return {
      canvases: canvases?.map((canvas) => canvas.declaration),
      tools: tools?.map((tool) => ({
        ...tool,
        parameters: tool.parameters?.toJSONSchema?.() ?? tool.parameters,
      })),
      commands,
      hooks: hookTypes.length > 0,
      requestPermission: Boolean(onPermissionRequest),
      systemMessage: systemMessage && { ...systemMessage, sections: Object.fromEntries(sections) },
      requestedEnvironmentVariables: this.#options.requestedEnvironmentVariables,
      easel: { hooks: hookTypes },
    };
  }

  /**
   * Answers a call from the runtime.
   * @param {string} method
   * @param {any} params
   */
  call(method, params) {
    switch (method) {
      case "canvas.open":
      case "canvas.close":
      case "canvas.action.invoke": {
        const canvas = this.#options.canvases?.find((canvas) => canvas.declaration.id === params.canvasId);
        return callCanvas(canvas, method, params);
      }
      case "hooks.invoke":
        return this.#runHook(params.hookType, params.input);
      case "systemMessage.transform":
        return this.#transform(params.sections);
    }
    throw new ResponseError({ code: -32601, message: `Unknown method ${method}` });
  }

  /**
   * Acts on the events that are really requests, and answers each with a call of its own.
   * @param {import("./session.js").SessionEvent} event
   */
  async react({ type, data }) {
    const { requestId } = data;
    /** @type {(method: string, run: () => Promise<object | undefined>) => Promise<unknown>} */
    const answer = (method, run) =>
      run()
        .then((outcome) => outcome && this.#request(method, { requestId, ...outcome }))
        .catch((thrown) => {
          console.error(thrown);
          return this.#request(method, { requestId, error: messageOf(thrown) });
        });

    if (type === "external_tool.requested") {
      await answer("session.tools.handlePendingToolCall", () => this.#runTool(data));
    } else if (type === "external_tool.completed") {
      this.#running.get(requestId)?.abort();
    } else if (type === "command.execute") {
      await answer("session.commands.handlePendingCommand", () => this.#runCommand(data));
    } else if (type === "permission.requested" && !data.resolvedByHook) {
      await answer("session.permissions.handlePendingPermissionRequest", () => this.#decide(data));
    }
  }

  /** @param {{requestId: string, toolCallId: string, toolName: string, arguments: unknown}} call */
  async #runTool({ requestId, toolCallId, toolName, arguments: args }) {
    const tool = this.#options.tools?.find((tool) => tool.name === toolName);
    if (typeof tool?.handler !== "function") throw new Error(`The tool "${toolName}" has no handler.`);
    const controller = new AbortController();
    this.#running.set(requestId, controller);
    try {
      const { signal } = controller;
      const invocation = { sessionId: this.#sessionId, toolCallId, toolName, arguments: args, signal };
      return { result: (await tool.handler(args, invocation)) ?? "" };
    } finally {
      this.#running.delete(requestId);
    }
  }

  /** @param {{command: string, commandName: string, args: string}} call */
  async #runCommand({ command, commandName, args }) {
    const found = this.#options.commands?.find(({ name }) => name === commandName);
    await found?.handler({ sessionId: this.#sessionId, command, commandName, args });
    return {};
  }

  /** @param {{permissionRequest: unknown}} call */
  async #decide({ permissionRequest }) {
    const result = await this.#options.onPermissionRequest?.(permissionRequest, {
      sessionId: this.#sessionId,
    });
    return result && result.kind !== "no-result" ? { result } : undefined;
  }

  /**
   * @param {string} type
   * @param {{timestamp: number, cwd: string}} input
   */
  async #runHook(type, input) {
    const hook = this.#options.hooks?.[`on${type[0].toUpperCase()}${type.slice(1)}`];
    const friendly = { ...input, timestamp: new Date(input.timestamp), workingDirectory: input.cwd };
    return { output: await hook?.(friendly, { sessionId: this.#sessionId }) };
  }

  /** @param {Record<string, {content: string}>} sections */
  async #transform(sections) {
    for (const [id, section] of Object.entries(sections)) {
      const action = this.#options.systemMessage?.sections?.[id]?.action;
      if (typeof action === "function") section.content = await action(section.content);
    }
    return { sections };
  }
}
