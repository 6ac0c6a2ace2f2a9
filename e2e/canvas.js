// What tests of extensions add to the fixture: installing them, and finding their canvases on the page.

import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join, resolve } from "node:path";
import { test as base, expect } from "./easel.js";

/** The value of EASEL_SDK_PATH for each SDK that extensions must run on. */
export const sdks = { "Easel's SDK": "", "the official SDK": resolve("node_modules/@github/copilot-sdk") };

class Canvases {
  servers = [];

  constructor(easel) {
    this.easel = easel;
    this.page = easel.page;
  }

  /** Where an extension of this name belongs. */
  folder(name, scope = "user") {
    const root =
      scope === "user" ? join(this.easel.env.HOME, ".copilot") : join(this.easel.project, ".github");
    return join(root, "extensions", name);
  }

  /** Copies in a folder of e2e/testdata, or one given by its path. */
  install(fixture, scope) {
    const source = fixture.includes("/") ? fixture : join("e2e/testdata", fixture);
    cpSync(source, this.folder(basename(fixture), scope), { recursive: true });
  }

  /** Writes an extension whose code can use joinSession and createCanvas. */
  write(name, code, scope) {
    const imports = 'import { createCanvas, joinSession } from "@github/copilot-sdk/extension";';
    mkdirSync(this.folder(name, scope), { recursive: true });
    writeFileSync(join(this.folder(name, scope), "extension.mjs"), `${imports}\n${code}`);
  }

  /** Opens a canvas, and the result's link unless the page is open already. */
  async open(canvasId, instanceId, input) {
    const result = await this.easel.call("open_canvas", { canvasId, instanceId, input });
    if (this.page.url() === "about:blank") await this.page.goto(result.page);
    return result;
  }

  async act(instanceId, actionName, input) {
    return (await this.easel.call("invoke_canvas_action", { instanceId, actionName, input })).result;
  }

  inspect(name) {
    return this.easel.call("extensions_read", { operation: "inspect", name });
  }

  /** Goes to the page by the link that may approve. */
  async visitAsOwner() {
    await this.easel.call("close_ui", {
      surface_id: (await this.easel.render("hello", { type: "text", content: "Hello" })).surface_id,
    });
    await this.page.goto("about:blank");
    await this.page.goto(await this.easel.ownerLink());
  }

  /** Opens the dialog behind "+". */
  async launcher() {
    await this.page.getByRole("button", { name: "Open a canvas" }).click();
    return this.page.getByRole("dialog");
  }

  tab(name) {
    return this.page.getByRole("tab", { name, exact: true });
  }

  /** Presses Pop out, and returns the window's page. */
  async popOut() {
    const opened = this.page.context().waitForEvent("page");
    await this.page.getByRole("link", { name: "Pop out" }).click();
    return opened;
  }

  /** Locates in the canvas of this title, across reloads. */
  view(title) {
    return this.page.frameLocator(`iframe[title="${title}"]`);
  }

  /** The frame that the canvas of this title has now, once it has loaded. */
  async frame(title) {
    const frame = await (await this.view(title).owner().elementHandle()).contentFrame();
    await expect.poll(() => frame.url()).toMatch(/^http/);
    await frame.waitForLoadState();
    return frame;
  }

  /** Starts a server on loopback, and returns its origin. */
  async serve(handler) {
    const server = createServer(handler).listen(0, "127.0.0.1");
    this.servers.push(server);
    await once(server, "listening");
    return `http://127.0.0.1:${server.address().port}`;
  }
}

export const test = base.extend({
  canvases: async ({ easel }, use) => {
    const canvases = new Canvases(easel);
    await use(canvases);
    for (const server of canvases.servers) server.close().closeAllConnections();
  },
});
