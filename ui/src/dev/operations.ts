import type { CanvasInfo, CanvasInstance, DevState, Query, Schema } from "../wire";

/** Something that an agent could ask of the extension. */
export interface Operation {
  /** Stays the same across reloads. */
  key: string;
  group: string;
  name: string;
  description?: string;
  schema?: Schema;
  request(input: unknown): Query;
}

/** Returns the actions of each open instance, then the tools, then the canvases to open. */
export function operationsOf(
  catalog: readonly CanvasInfo[],
  instances: readonly CanvasInstance[],
  tools: DevState["tools"],
): Operation[] {
  const actions = instances.flatMap(({ instanceId, canvasId }) =>
    (catalog.find((canvas) => canvas.canvasId === canvasId)?.actions ?? []).map(
      ({ name, description, inputSchema }): Operation => ({
        key: `action ${instanceId} ${name}`,
        group: `Actions of ${instanceId}`,
        name,
        description,
        schema: inputSchema,
        request: (input) => ({ type: "invoke_action", instanceId, actionName: name, input }),
      }),
    ),
  );
  const calls = tools.map(
    ({ name, description, parameters }): Operation => ({
      key: `tool ${name}`,
      group: "Tools",
      name,
      description,
      schema: parameters,
      request: (input) => ({ type: "call_extension_tool", name, arguments: input ?? {} }),
    }),
  );
  const openings = catalog.map(
    ({ canvasId, extensionId, description, inputSchema }): Operation => ({
      key: `open ${canvasId}`,
      group: "Canvases",
      name: `Open ${canvasId}`,
      description,
      schema: inputSchema,
      request: (input) => ({ type: "open_canvas", canvasId, extensionId, input }),
    }),
  );
  return [...actions, ...calls, ...openings];
}
