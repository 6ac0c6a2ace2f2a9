// An agent writes an extension: scaffold, edit, reload, verify and drive, on each SDK.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { sdks, test } from "./canvas.js";
import { expect, expectAccessible } from "./easel.js";

const manage = (easel, operation, more) => easel.call("extensions_manage", { operation, ...more });
const edit = (path, from, to) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

for (const [sdk, sdkPath] of Object.entries(sdks)) {
  test(`the workflow and its checklist pass with ${sdk}`, async ({ easel, canvases, page }) => {
    easel.env.EASEL_SDK_PATH = sdkPath;
    const { id, path } = await manage(easel, "scaffold", {
      kind: "canvas",
      name: "todo",
      location: "project",
    });
    expect(id).toBe("project:todo");
    edit(path, "actions: [", 'actions: [{ name: "ping", handler: (ctx) => ctx.canvasId },');
    const reloaded = await easel.raw("extensions_reload");
    expect((await manage(easel, "list")).extensions).toMatchObject([{ id, status: "running" }]);

    await test.step("discovery", async () => {
      expect(reloaded.content.at(-1).text).toMatch(/^<canvases>.*todo/s);
      const { actions } = await easel.call("list_canvas_capabilities", { canvasId: "todo" });
      expect(actions.map(({ name }) => name)).toEqual(["ping", "get_list", "add_item", "set_done"]);
    });
    await test.step("open", async () => {
      const url = expect.stringMatching(/^http:\/\/127\.0\.0\.1:/);
      expect(await canvases.open("todo", "todo-1")).toMatchObject({
        instanceId: "todo-1",
        url,
        reopen: false,
      });
    });
    await test.step("action", async () => {
      expect(await canvases.act("todo-1", "ping")).toBe("todo");
      await canvases.act("todo-1", "add_item", { text: "Ship it" });
      await expect(canvases.view("Todo").getByRole("checkbox", { name: "Ship it" })).toBeVisible();
    });
    await test.step("input validation", async () => {
      expect(
        await easel.refused("open_canvas", { canvasId: "todo", input: { documentId: 7 } }),
      ).toMatchObject({
        code: "canvas_input_invalid",
        details: [{ instancePath: "/documentId", keyword: "type" }],
      });
    });
    await test.step("reserved verb", async () => {
      const reserved = { instanceId: "todo-1", actionName: "canvas.open" };
      expect((await easel.refused("invoke_canvas_action", reserved)).code).toBe(
        "canvas_reserved_action_name",
      );
    });

    await test.step("a broken edit is explained, and a mended one brings the canvas back", async () => {
      edit(path, "const panels", 'throw new Error("Oops");\nconst panels');
      expect((await easel.call("extensions_reload")).extensions).toMatchObject([{ status: "failed" }]);
      const { logPath, logTail } = await canvases.inspect("todo");
      expect(logTail).toContain("Error: Oops");
      expect(readFileSync(logPath, "utf8")).toContain("Error: Oops");
      await expect(page.getByText("todo has failed")).toBeVisible();

      edit(path, 'throw new Error("Oops");', "");
      await easel.call("extensions_reload");
      expect((await canvases.act("todo-1", "get_list")).items).toHaveLength(1);
      await expect(canvases.view("Todo").getByRole("checkbox", { name: "Ship it" })).toBeVisible();
    });

    await test.step("an extension's tool is an MCP tool", async () => {
      const { id } = await manage(easel, "scaffold", { name: "words", location: "session" });
      expect(id).toMatch(/^session:.+:words$/);
      await easel.call("extensions_reload", { name: "words" });

      const name = "words_count_words";
      const { tools } = await (await easel.start()).listTools();
      expect(tools.find((tool) => tool.name === name).inputSchema.required).toEqual(["text"]);
      expect(await easel.call(name, { text: " one two\nthree " })).toEqual({ words: 3 });
      expect(await easel.call("call_extension_tool", { name, arguments: { text: "one" } })).toEqual({
        words: 1,
      });
      expect((await easel.refused(name, { text: 5 })).message).toContain("text");
    });
  });
}

test("the canvas scaffold shares a list between the user and the agent", async ({
  easel,
  canvases,
  request,
}) => {
  await manage(easel, "scaffold", { kind: "canvas", name: "todo", location: "user" });
  await easel.call("extensions_reload");
  const { url } = await canvases.open("todo", "a", { documentId: "release" });
  const frame = await canvases.frame("Todo");
  await expect(frame.getByText("Nothing here yet")).toBeVisible();

  await frame.getByLabel("New item").fill("Tag <b>v2</b> – café");
  await frame.getByLabel("New item").press("Enter");
  await expect(frame.getByRole("checkbox", { name: "Tag <b>v2</b> – café" })).toBeVisible();
  await canvases.act("a", "add_item", { text: "Write notes" });
  await canvases.act("a", "add_item", { text: "Drop me" });
  await frame.getByRole("button", { name: "Remove Drop me" }).click();
  await frame.getByRole("checkbox", { name: "Write notes" }).check();
  await expect(frame.getByText("1 of 2 done")).toBeVisible();
  const missing = { instanceId: "a", actionName: "set_done", input: { id: 9, done: true } };
  expect((await easel.refused("invoke_canvas_action", missing)).code).toBe("item_not_found");
  await expectAccessible(frame);

  await frame.getByRole("button", { name: "Send to agent" }).click();
  expect(await easel.wait()).toMatch(/"a"\.\n- id 1: Tag <b>v2<\/b> – café\n\{"source":"extension"/);
  expect((await request.post(new URL("/commands/send", url).href, { data: {} })).status()).toBe(403);

  await easel.call("close_canvas", { instanceId: "a" });
  await canvases.open("todo", "b", { documentId: "release" });
  expect((await canvases.act("b", "get_list")).items.map((item) => item.done)).toEqual([false, true]);
  await canvases.open("todo", "b", { documentId: "other" });
  expect((await canvases.act("b", "get_list")).items).toEqual([]);

  // A copy under another name does not touch the original's lists.
  cpSync(canvases.folder("todo"), canvases.folder("chores"), {
    recursive: true,
    filter: (path) => !path.endsWith("artifacts"),
  });
  await easel.call("extensions_reload", { name: "chores" });
  const input = { documentId: "release" };
  await easel.call("open_canvas", { canvasId: "todo", extensionId: "user:chores", instanceId: "c", input });
  expect((await canvases.act("c", "get_list")).items).toEqual([]);
});

test("a project's scaffold keeps its lists from another project's", async ({ easel, canvases }) => {
  const { path } = await manage(easel, "scaffold", { kind: "canvas", name: "todo", location: "project" });
  await easel.call("extensions_reload");
  await canvases.open("todo", "a");
  await canvases.act("a", "add_item", { text: "Ours" });

  // The store runs by itself here, with the SDK that is installed for these tests.
  const other = join(easel.env.HOME, "other", ".github", "extensions", "todo");
  cpSync(dirname(path), other, { recursive: true });
  for (const root of [easel.project, other])
    symlinkSync(resolve("node_modules"), join(root, "node_modules"), "junction");
  const itemsIn = (folder) => {
    const script = 'import { load } from "./store.mjs"; console.log(load("default").items.length);';
    const options = { cwd: folder, env: easel.env, encoding: "utf8" };
    return Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], options));
  };
  expect([itemsIn(dirname(path)), itemsIn(other)]).toEqual([1, 0]);
});

test("huge results and odd tools are fitted to the agent", async ({ easel, canvases }) => {
  const long = "n".repeat(128);
  canvases.write(
    "big",
    `const text = 'é"'.repeat(500_000);
    const actions = [{ name: "dump", handler: () => ({ text }) }, { name: "fail", handler() { throw new Error(text); } }];
    await joinSession({
      canvases: [createCanvas({ id: "big", displayName: "Big", description: "Big", actions, open: () => ({}) })],
      tools: [{ name: "${long}", parameters: { type: "object", oneOf: [{}] }, handler: () => text }],
    });`,
  );
  await easel.call("extensions_reload");
  await easel.call("open_canvas", { canvasId: "big", instanceId: "b" });
  const { tools } = await (await easel.start()).listTools();
  const listed = tools.find(({ name }) => name.startsWith("nnn"));
  expect([listed.name.length, listed.inputSchema.oneOf]).toEqual([52, undefined]);
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(hints.extensions_read.readOnlyHint).toBe(true);
  for (const name of ["open_canvas", "invoke_canvas_action", "close_canvas"])
    expect(hints[name]).toMatchObject({ destructiveHint: true, openWorldHint: true });

  const text = 'é"'.repeat(500_000);
  for (const [tool, actionName, whole] of [
    ["invoke_canvas_action", "dump", JSON.stringify({ text })],
    ["invoke_canvas_action", "fail", text],
    [listed.name, undefined, text],
  ]) {
    const blocks = (await easel.raw(tool, { instanceId: "b", actionName })).content.map(
      (block) => block.text,
    );
    expect(Buffer.byteLength(blocks.join(""))).toBeLessThan(30_000);
    const [, file] = JSON.parse(blocks[0]).truncated[0].match(/ are in (.+)/);
    expect(readFileSync(file, "utf8") === whole).toBe(true);
    if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  }
});
