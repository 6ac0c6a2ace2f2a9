// The scaffolds, run by Node on our SDK modules. The test plays the runtime, so that it sees each call.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { test as base } from "./canvas-host.js";
import { expectAccessible } from "./easel.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  launch: async ({}, use, testInfo) => {
    const started = [];
    await use(async (kind) => {
      const extension = await launch(kind, testInfo.outputPath("copilot"));
      started.push(extension);
      return extension;
    });
    await Promise.all(started.map((extension) => extension.stop()));
  },
});

async function launch(kind, home) {
  const sdk = resolve("internal/extension/sdk/js");
  const child = spawn(process.execPath, [resolve(sdk, "bootstrap.cjs")], {
    stdio: ["pipe", "pipe", "inherit"],
    env: {
      SESSION_ID: "session",
      COPILOT_HOME: home,
      COPILOT_SDK_PATH: sdk,
      EXTENSION_PATH: resolve("internal/extension/scaffold/templates", kind, "extension.mjs"),
    },
  });
  const exited = once(child, "exit");
  const write = (message) => {
    const text = JSON.stringify({ jsonrpc: "2.0", ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  };
  const received = [];
  let unread = "";
  child.stdout.setEncoding("latin1").on("data", (chunk) => {
    unread += chunk;
    for (;;) {
      const [header, length] = unread.match(/^\s*Content-Length: (\d+)\r\n\r\n/) ?? [];
      if (!header || unread.length < header.length + Number(length)) return;
      const message = JSON.parse(Buffer.from(unread.slice(header.length).slice(0, length), "latin1"));
      unread = unread.slice(header.length + Number(length));
      received.push(message);
      if (message.method && "id" in message) write({ id: message.id, result: { protocolVersion: 3 } });
    }
  });
  const first = async (matches) => {
    await expect.poll(() => received.some(matches), { intervals: [10] }).toBe(true);
    return received.find(matches);
  };
  const asked = async (method) => (await first((message) => message.method === method)).params;
  await asked("session.resume");

  let calls = 0;
  return {
    asked,
    emit: (event) => write({ method: "session.event", params: { event } }),
    async call(method, instanceId, params) {
      const id = ++calls;
      write({ id, method, params: { canvasId: "__NAME__", instanceId, ...params } });
      const { result, error } = await first((message) => message.id === id && !message.method);
      return error?.data ?? result;
    },
    stop() {
      child.kill();
      return exited;
    },
  };
}

test("the basic scaffold answers its tool", async ({ launch }) => {
  const extension = await launch("basic");
  const [{ name: toolName }] = (await extension.asked("session.resume")).tools;
  const data = { requestId: "1", toolName, arguments: { text: " one two\nthree " } };
  extension.emit({ type: "external_tool.requested", data });
  expect((await extension.asked("session.tools.handlePendingToolCall")).result).toEqual({ words: 3 });
});

test("the canvas scaffold shares a list between the user and the agent", async ({
  launch,
  host,
  request,
}) => {
  let extension = await launch("canvas");
  const open = (instanceId, documentId) =>
    extension.call("canvas.open", instanceId, { input: { documentId } });
  const act = (instanceId, actionName, input) =>
    extension.call("canvas.action.invoke", instanceId, { actionName, input });

  const { url } = await open("a", "release");
  expect((await open("a", "release")).url).toBe(url);
  const frame = await host.show(url, "dark");
  await expect(frame.getByText("Nothing here yet")).toBeVisible();

  await frame.getByLabel("New item").fill("Tag <b>v2</b> – café");
  await frame.getByLabel("New item").press("Enter");
  await expect(frame.getByRole("checkbox", { name: "Tag <b>v2</b> – café" })).toBeVisible();
  await open("b", "release");
  await act("b", "add_item", { text: "Write notes" });
  await act("b", "add_item", { text: "Drop me" });
  await frame.getByRole("button", { name: "Remove Drop me" }).click();
  await frame.getByRole("checkbox", { name: "Write notes" }).check();
  await expect(frame.getByText("1 of 2 done")).toBeVisible();
  expect((await act("a", "set_done", { id: 9, done: true })).code).toBe("item_not_found");
  await expectAccessible(frame);

  await frame.getByRole("button", { name: "Send to agent" }).click();
  expect((await extension.asked("session.send")).prompt).toMatch(/"a"\.\n- id 1: Tag <b>v2<\/b> – café$/);
  expect((await request.post(new URL("/commands/send", url).href, { data: {} })).status()).toBe(403);

  await extension.call("canvas.close", "a"); // with the page's stream still open
  await expect(frame.getByRole("status")).toContainText("Not connected");

  await extension.stop();
  extension = await launch("canvas");
  await open("c", "release");
  expect((await act("c", "get_list")).items.map((item) => item.done)).toEqual([false, true]);
  await open("c", "other");
  expect((await act("c", "get_list")).items).toEqual([]);
});
