// Extensions in a session: consent, steering the agent, and the life of their processes.

import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { sdks, test } from "./canvas.js";
import { binary, expect, expectAccessible } from "./easel.js";

const probe = "internal/extension/testdata/probe";
const texts = (result) => result.content.map(({ text }) => text);

/** Whether something listens at an address. Unlike a process id, a port is gone as soon as its holder ends. */
function listens(address) {
  const { hostname, port } = new URL(address);
  return new Promise((resolve) => {
    const socket = connect(port, hostname);
    socket.on("error", () => resolve(false)).on("connect", () => resolve(!!socket.destroy()));
  });
}

test("a project's extension runs only once the owner trusts it", async ({ easel, canvases, page }) => {
  for (const name of ["first", "second"]) {
    const code = `(await import("node:fs")).writeFileSync("${name}.ran", "");
      await joinSession({ canvases: [createCanvas({ id: "${name}", displayName: "${name}", description: "A test.", open: () => ({}) })] });`;
    canvases.write(name, code, "project");
  }
  const ran = () => ["first", "second"].filter((name) => existsSync(join(easel.project, `${name}.ran`)));
  const reloaded = await easel.call("extensions_reload");
  expect(reloaded.extensions.map(({ status }) => status)).toEqual(["untrusted", "untrusted"]);
  expect((await easel.refused("open_canvas", { canvasId: "first" })).message).toContain("first is untrusted");

  await easel.show("hello", { type: "text", content: "Hello" });
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("button", { name: "Trust first" })).toBeDisabled();
  await expect(page.getByRole("dialog")).toContainText("easel open");
  expect(ran()).toEqual([]);

  await canvases.visitAsOwner();
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("button", { name: "Trust all 2" })).toBeEnabled();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Trust first" }).click();
  await page.getByRole("button", { name: "Open first" }).click();
  await expect(canvases.tab("first")).toBeVisible();
  expect(ran()).toEqual(["first"]);

  execFileSync(binary, ["ext", "trust", "second"], { cwd: easel.project, env: easel.env });
  await expect(page.getByRole("button", { name: "Review" })).toBeHidden();
  await canvases.open("second");
  expect(ran()).toEqual(["first", "second"]);
});

test("changed code is shown and asked about, and what was allowed can be taken back", async ({
  easel,
  canvases,
  page,
}) => {
  easel.env.ASKED_TOKEN = "a";
  const code = `await joinSession({ requestedEnvironmentVariables: ["ASKED_TOKEN"] });\n`;
  const edit = (note) => canvases.write("board", `${code}// ${note}\n`, "project");
  const reload = async () => (await easel.call("extensions_reload")).extensions[0].status;
  const button = (name) => page.getByRole("button", { name, exact: true });
  edit("first");
  canvases.write("own", code);
  execFileSync(binary, ["ext", "trust"], { cwd: easel.project, env: easel.env });
  edit("pulled");
  expect(await reload()).toBe("untrusted");

  await canvases.visitAsOwner();
  await expect(page.getByText("The code of board has changed")).toBeVisible();
  await button("Review").click();
  await expect(page.getByText("+// pulled")).toBeVisible();
  await expectAccessible(page);
  edit("unseen");
  await button("Trust board").click();
  await expect(page.getByRole("alert")).toContainText("has changed since it was shown");
  await expect(page.getByText("+// unseen")).toBeVisible();
  await button("Trust edits in this session").click();
  for (const name of ["board", "own"]) {
    await page
      .getByRole("region", { name: `Allow ${name}` })
      .getByRole("button", { name: "Allow" })
      .click();
  }
  await expect(button("Allow")).toBeHidden();
  edit("my own");
  expect(await reload()).toBe("running");

  await button("Manage extensions").click();
  const [board, own] = ["project:board", "user:own"].map((name) => page.getByRole("region", { name }));
  await expect(board).toContainText("any edits in this session");
  await expect(own).toContainText("It may read the secret variable ASKED_TOKEN.");
  await expectAccessible(page);
  await button("Log of own").last().click();
  await expect(own).toContainText("starting extension.mjs");
  await own.getByRole("button", { name: "Revoke" }).click();
  await expect(own).toContainText("It has no secrets");
  await button("Revoke trust in board").click();
  await expect(board).toContainText("untrusted");
  execFileSync(binary, ["ext", "disable", "own"], { cwd: easel.project, env: easel.env });
  await expect(own).toContainText("disabled");
  await button("Remove own…").click();
  await button("Delete own").click();
  await expect(own).toBeHidden();
});

test("a page's changed script never runs, and an action says why it cannot", async ({
  easel,
  canvases,
  page,
}) => {
  const ext = (...args) =>
    execFileSync(binary, ["ext", ...args], { cwd: easel.project, env: easel.env, encoding: "utf8" });
  const dir = join(easel.project, ".github/extensions/board");
  const checkOut = (version) => writeFileSync(join(dir, "app.js"), `document.write("${version}");`);
  const code = `const { readFileSync } = await import("node:fs");
    const server = (await import("node:http")).createServer(({ url }, response) => {
      response.setHeader("Content-Type", url === "/app.js" ? "text/javascript" : "text/html");
      response.end(url === "/app.js" ? readFileSync(new URL("app.js", import.meta.url)) : '<body><script src="app.js"></script>');
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const open = () => ({ url: "http://127.0.0.1:" + server.address().port });
    const actions = [{ name: "act", handler: () => 1 }];
    await joinSession({ canvases: [createCanvas({ id: "board", displayName: "Board", description: "A test.", open, actions })] });`;
  canvases.write("board", code, "project");
  checkOut("trusted");
  ext("trust");
  await canvases.visitAsOwner();
  await easel.call("extensions_reload");
  await easel.call("open_canvas", { canvasId: "board", instanceId: "b" });
  const frame = page.frameLocator("iframe");
  await expect(frame.getByText("trusted")).toBeVisible();
  const script = new URL("/app.js", await page.locator("iframe").getAttribute("src"));
  const refusal = async () =>
    (await easel.refused("invoke_canvas_action", { instanceId: "b", actionName: "act" })).message;

  checkOut("pulled");
  // Node may not resolve the name, so it goes in a header.
  const asked = await page.request.get(`http://127.0.0.1:${script.port}/app.js`, {
    headers: { Host: script.host },
  });
  expect(asked.status()).toBe(503);
  expect(await asked.text()).not.toContain("pulled");
  await expect(page.getByText("board needs your consent")).toBeVisible();
  expect(await refusal()).toContain("project:board is untrusted: its code has changed");
  checkOut("trusted");
  await expect(frame.getByText("trusted")).toBeVisible();
  checkOut("pulled");
  expect((await easel.refused("open_canvas", { canvasId: "board", instanceId: "b" })).message).toContain(
    "is untrusted",
  );

  ext("disable", "board");
  expect(await refusal()).toContain("project:board is disabled");
  expect(ext("trust")).toContain("stays off until `easel ext enable project:board`");
  rmSync(dir, { recursive: true });
  expect(await refusal()).toContain("project:board is gone");
});

test("removing a project's extension lists its data, and takes it along", async ({
  easel,
  canvases,
  page,
}) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  await easel.call("extensions_manage", {
    operation: "scaffold",
    kind: "canvas",
    name: "board",
    location: "project",
  });
  await easel.call("extensions_reload");
  await easel.call("open_canvas", { canvasId: "board", instanceId: "b" });
  await easel.call("invoke_canvas_action", {
    instanceId: "b",
    actionName: "add_item",
    input: { text: "Milk" },
  });
  const data = join(easel.env.COPILOT_HOME ?? join(easel.env.HOME, ".copilot"), "extensions/board");
  expect(existsSync(data)).toBe(true);

  await canvases.visitAsOwner();
  await canvases.launcher();
  await button("Manage extensions").click();
  await expect(button("Reload all")).toBeHidden();
  await button("Remove board…").click();
  const board = page.getByRole("region", { name: "project:board" });
  await expect(board).toContainText(/extension\.mjs.*artifacts.projects.*json \(your data\).*whole team/);
  await expectAccessible(page);
  await button("Cancel").click();
  await expect(button("Remove board…")).toBeFocused();
  await button("Remove board…").click();
  await button("Delete board").click();
  await expect(board).toBeHidden();
  expect(existsSync(data)).toBe(false);
  await page.keyboard.press("Escape");
  await expect(button("Manage extensions")).toBeFocused();
});

test("the notice of a hang restarts the extension", async ({ easel, canvases, page }) => {
  canvases.write(
    "board",
    `await joinSession({ tools: [{ name: "spin", description: "", handler() {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  } }] });`,
  );
  await canvases.visitAsOwner();
  await easel.call("extensions_reload");
  const call = easel.raw("spin");
  const notice = page.locator(".notice", { hasText: "board has not answered for over 10s" });
  await expect(notice).toBeVisible({ timeout: 20_000 });
  await notice.getByRole("button", { name: "Restart" }).click();
  expect((await call).isError).toBe(true);
  await expect(notice.getByRole("button")).toBeHidden();
});

test("what the agent scaffolds stays trusted as it is edited", async ({ easel }) => {
  const scaffold = { operation: "scaffold", kind: "basic", name: "mine", location: "project" };
  const { path } = await easel.call("extensions_manage", scaffold);
  for (const note of ["first", "second"]) {
    appendFileSync(path, `// ${note}\n`);
    expect((await easel.call("extensions_reload")).extensions[0].status).toBe("running");
  }
});

for (const [sdk, sdkPath] of Object.entries(sdks)) {
  test(`a secret is withheld until it is granted, with ${sdk}`, async ({ easel, canvases, page }) => {
    Object.assign(easel.env, {
      EASEL_SDK_PATH: sdkPath,
      ASKED_TOKEN: "a",
      OTHER_TOKEN: "b",
      PASSED_TOKEN: "c",
    });
    easel.args = ["--pass-env", "PASSED_TOKEN"];
    const code = `const handler = () => Object.keys(process.env).filter((name) => name.endsWith("_TOKEN")).sort();
      await joinSession({ requestedEnvironmentVariables: ["ASKED_TOKEN"], tools: [{ name: "secrets", description: "", handler }] });`;
    canvases.write("vault", code);
    await canvases.visitAsOwner();
    await expect(page.getByText("vault asks to read the secret variable ASKED_TOKEN.")).toBeVisible();
    await page.getByRole("button", { name: "Review" }).click();
    await page.getByRole("button", { name: "Deny" }).click();
    await expect(page.getByRole("dialog").getByText("running", { exact: true })).toBeVisible();
    expect(await easel.call("secrets")).toEqual(["PASSED_TOKEN"]);

    if (sdkPath) await page.getByRole("button", { name: "Manage extensions" }).click();
    if (sdkPath) await expect(page.getByRole("button", { name: "Reload all" })).toBeHidden();
    await page.getByRole("button", { name: "Allow after all" }).click();
    await expect
      .poll(async () => texts(await easel.raw("secrets"))[0])
      .toBe('["ASKED_TOKEN","PASSED_TOKEN"]');
    expect((await canvases.inspect("vault")).withheld).toEqual(["OTHER_TOKEN"]);
  });

  test(`hooks, instructions, messages and events work over MCP with ${sdk}`, async ({
    easel,
    canvases,
    page,
  }) => {
    easel.env.EASEL_SDK_PATH = sdkPath;
    await easel.start();
    canvases.install("coach");
    const told = texts(await easel.raw("extensions_reload"));
    const drawn = texts(
      await easel.raw("render_ui", { surface_id: "plan", component: { type: "text", content: "Run" } }),
    );
    expect(told.join()).toMatch(/<easel_instructions.*Answer as a coach would\..*friendly buttons/s);
    expect([...told, ...drawn].join()).toMatch(/<extension_context from="user:coach".*\nWarm up first\./);
    await page.goto(JSON.parse(drawn[0]).page);
    await expect(canvases.tab("Training plan")).toBeVisible();
    expect(await easel.refused("close_ui", { surface_id: "plan" })).toMatchObject({ code: "tool_denied" });
    expect(texts(await easel.raw("read_ui", { surface_id: "none" }))[1]).toContain("Shake off read_ui.");

    await page.getByRole("textbox", { name: "Message" }).fill("Faster");
    await page.keyboard.press("Enter");
    expect(texts(await easel.raw("wait_for_user"))).toEqual([
      "Faster!",
      expect.stringContaining("Be brief."),
    ]);

    await easel.raw("coach_ask");
    await expect(page.getByText("Asking now.")).toBeVisible();
    await expect(page.getByText("Review, please")).toBeVisible();
    expect(await easel.wait()).toMatch(
      /^Review the plan\.\n\{"source":"extension","extensionId":"user:coach".*mjs/,
    );
    await easel.wait(0.01); // going back to waiting ends the turn
    await expect(page.getByText("The agent is done.")).toBeVisible();
    expect(await easel.call("coach_events")).toEqual(
      expect.arrayContaining([
        "tool.execution_start render_ui",
        "tool.execution_complete render_ui",
        "user.message",
        "session.idle",
      ]),
    );

    await easel.stop();
    await easel.start();
    await page.reload();
    await expect(page.getByText("The agent is done.")).toBeVisible();
    await expect(page.getByText("Asking now.")).toBeHidden();
  });

  test(`canvases outlive a crash and kill -9, and processes do not, with ${sdk}`, async ({
    easel,
    canvases,
  }) => {
    easel.env.EASEL_SDK_PATH = sdkPath;
    canvases.install(probe);
    await canvases.open("probe", "p", { title: "Kept" });
    const body = canvases.view("Kept").locator("body");
    const origin = await body.evaluate(() => {
      localStorage.draft = "kept";
      window.old = true;
      return location.origin;
    });
    const expectBack = () =>
      expect(async () => {
        const seen = await body.evaluate(() => [
          window.old,
          document.body.textContent,
          localStorage.draft,
          location.origin,
        ]);
        expect(seen).toEqual([undefined, "probe", "kept", origin]);
      }).toPass();

    const crashed = await easel.refused("invoke_canvas_action", { instanceId: "p", actionName: "crash" });
    expect(crashed.code).toBe("canvas_provider_unavailable");
    expect(await canvases.act("p", "echo", { n: 1 })).toEqual({ n: 1 });
    await expectBack();

    // The worst case: a child that ignores SIGTERM, of an extension that no longer reads its input.
    const servers = [(await canvases.open("probe", "p")).url, `http://${await canvases.act("p", "child")}`];
    easel.raw("invoke_canvas_action", { instanceId: "p", actionName: "spin" }).catch(() => {});
    await expect.poll(async () => (await canvases.inspect("probe")).logTail).toContain("spinning");
    expect(await Promise.all(servers.map(listens))).toEqual([true, true]);
    await body.evaluate("window.old = true");
    await easel.kill();
    await expect.poll(() => Promise.all(servers.map(listens))).toEqual([false, false]);

    expect((await canvases.act("p", "state")).opened).toMatchObject([{ instanceId: "p" }]);
    await expectBack();
  });
}

test("without Node, extensions say what they need and surfaces still work", async ({
  easel,
  canvases,
  page,
}) => {
  easel.env.PATH = easel.root;
  canvases.install("tally");
  expect((await easel.refused("open_canvas", { canvasId: "tally" })).message).toMatch(/Node.*EASEL_NODE/s);
  await easel.show("hello", { type: "text", content: "Still here" });
  await expect(page.getByText("Still here")).toBeVisible();
  await expect(await canvases.launcher()).toContainText("EASEL_NODE");
});

test("the next session lists canvases with no process, and cuts a catalog that is too long", async ({
  easel,
  canvases,
}) => {
  const code = `const canvas = (_, i) => createCanvas({ id: "c" + i, displayName: "C", description: "Long. ".repeat(20), open: () => ({}) });
    await joinSession({ canvases: Array.from({ length: 30 }, canvas) });`;
  canvases.write("many", code);
  await easel.call("list_canvas_capabilities", { canvasId: "c0" });
  await easel.stop();

  const instructions = (await easel.start()).getInstructions();
  expect(Buffer.byteLength(instructions)).toBeLessThan(4000);
  expect(instructions).toMatch(/<canvases>.*c0.*list_canvas_capabilities/s);
  const list = async () => texts(await easel.raw("extensions_manage", { operation: "list" }));
  expect((await list())[1].match(/\bc\d+\b/g)).toHaveLength(30);
  expect(await list()).toHaveLength(1);

  const idle = await canvases.inspect("many");
  expect([idle.status, idle.pid]).toEqual(["idle", undefined]);
  await easel.call("open_canvas", { canvasId: "c29" });
  expect(await canvases.inspect("many")).toMatchObject({ status: "running", pid: expect.any(Number) });
});
