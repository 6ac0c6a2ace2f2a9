// __TITLE__: a checklist that the user and the agent share.
// `easel ext dev` reloads it as you edit. In an agent's session, call extensions_reload.
// This file declares the canvas, store.mjs keeps the data, and server.mjs serves page/.
// Debug with console.error, which goes to the extension's log.

import { CanvasError, createCanvas, joinSession } from "@github/copilot-sdk/extension";
import { startServer } from "./server.mjs";
import { addItem, changes, load, removeItem, setDone } from "./store.mjs";

/**
 * The open panels, by instance id. A panel is only a view: the data belongs to its document.
 * @type {Map<string, {documentId: string, server: Awaited<ReturnType<typeof startServer>>}>}
 */
const panels = new Map();

const canvas = createCanvas({
  id: "__NAME__",
  displayName: "__TITLE__",
  description: "A checklist that the user and the agent both edit.",
  inputSchema: {
    type: "object",
    properties: {
      documentId: {
        type: "string",
        description: 'The list to show; "default" if left out.',
        pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$",
      },
    },
    additionalProperties: false,
  },

  actions: [
    {
      name: "get_list",
      description: "Returns the items, with their ids.",
      handler: (ctx) => load(documentOf(ctx.instanceId)),
    },
    {
      name: "add_item",
      description: "Adds an item to the end of the list.",
      inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
      handler: (ctx) => addItem(documentOf(ctx.instanceId), ctx.input.text),
    },
    {
      name: "set_done",
      description: "Ticks or unticks an item.",
      inputSchema: {
        type: "object",
        properties: { id: { type: "integer" }, done: { type: "boolean" } },
        required: ["id", "done"],
      },
      handler: (ctx) => setDone(documentOf(ctx.instanceId), ctx.input.id, ctx.input.done),
    },
  ],

  // Runs again for the same instance after a reload, and when its input changes.
  async open({ instanceId, input }) {
    const documentId = input?.documentId ?? "default";
    load(documentId); // a damaged file fails here, where the agent sees why
    let panel = panels.get(instanceId);
    if (!panel || panel.documentId !== documentId) {
      await panel?.server.close();
      panel = { documentId, server: await servePanel(instanceId, documentId) };
      panels.set(instanceId, panel);
    }
    return { url: panel.server.url, title: "__TITLE__", status: input?.documentId };
  },

  async onClose({ instanceId }) {
    const panel = panels.get(instanceId);
    panels.delete(instanceId);
    await panel?.server.close();
  },
});

/** @param {string} instanceId */
function documentOf(instanceId) {
  const panel = panels.get(instanceId);
  if (!panel) throw new CanvasError("panel_not_open", `Open "${instanceId}" with open_canvas first.`);
  return panel.documentId;
}

/**
 * Starts the server of one panel, with the commands that its page can give.
 * @param {string} instanceId
 * @param {string} documentId
 */
function servePanel(instanceId, documentId) {
  return startServer({
    read: () => load(documentId),
    watch(listener) {
      changes.on(`change:${documentId}`, listener);
      return () => changes.off(`change:${documentId}`, listener);
    },
    commands: {
      add: ({ text }) => addItem(documentId, text),
      tick: ({ id, done }) => setDone(documentId, id, done === true),
      remove: ({ id }) => removeItem(documentId, id),
      async send() {
        const open = load(documentId).items.filter((item) => !item.done);
        const prompt = [
          `Work through these items. Tick each with the set_done action of the canvas instance "${instanceId}".`,
          ...open.map((item) => `- id ${item.id}: ${item.text}`),
        ].join("\n");
        await session.send({ prompt });
      },
    },
  });
}

const session = await joinSession({ canvases: [canvas] });
