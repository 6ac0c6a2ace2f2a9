// `easel ext dev`, as an author uses it: the canvas, the panel beside it, and an editor.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, binary, expect, expectAccessible } from "./easel.js";

const test = base.extend({
  author: async ({ easel, page }, use) => {
    const options = { cwd: easel.project, env: easel.env, encoding: "utf8" };
    const dir = join(easel.project, ".github/extensions/todo");
    let child;
    let exited;
    const author = {
      stderr: "",
      run: (...args) => execFileSync(binary, args, options),
      edit: (name, change) => writeFileSync(join(dir, name), change(readFileSync(join(dir, name), "utf8"))),
      activity: page.getByRole("log", { name: "Activity" }),
      async dev() {
        child = spawn(binary, ["ext", "dev", dir], options);
        exited = once(child, "exit");
        child.stderr.on("data", (chunk) => {
          author.stderr += chunk;
        });
        await expect.poll(() => author.stderr).toContain("Watching");
        await page.goto(author.stderr.match(/http:\S+/)[0]);
      },
      async call(name, fields = {}) {
        await page.getByLabel("What to call").selectOption({ label: name });
        for (const [label, text] of Object.entries(fields))
          await page.getByLabel(label, { exact: true }).fill(text);
        await page.getByRole("button", { name: "Run" }).click();
        return author.activity.getByRole("article", { name }).last();
      },
      async stop() {
        child.kill("SIGINT");
        return (await exited)[0];
      },
    };
    author.run("ext", "new", "todo");
    await use(author);
    await author.stop();
    expect(author.stderr).not.toMatch(/DATA RACE|^panic:/m);
  },
});

test("runs actions, shows what the agent would get, and follows edits", async ({ author, page }) => {
  await author.dev();
  const canvas = page.frameLocator(".instance-frame");
  await expect(canvas.getByRole("heading", { name: "Todo" })).toBeVisible();

  await expect(await author.call("add_item", { text: "Ship <b>it</b>" })).toContainText('"id": 1');
  await expect(canvas.getByText("Ship <b>it</b>")).toBeVisible();
  await canvas.getByRole("button", { name: /agent/ }).click();
  await expect(author.activity.getByRole("article", { name: "For the agent" })).toContainText(
    /id 1: Ship <b>it<\/b>\s+{"source":"extension"/,
  );
  await page.getByRole("button", { name: "Edit as JSON" }).click();
  await expect(await author.call("add_item", { "Input (JSON)": '{"text":" "}' })).toContainText("text_empty");
  await expectAccessible(page);

  // A save that breaks it says why, and the next one brings the canvas back with its data and the form's.
  await page.getByLabel("Input (JSON)").fill("A draft");
  author.edit("store.mjs", (text) => `${text}\nconst = 1;`);
  await expect(author.activity).toContainText(/todo failed: SyntaxError.*\(store\.mjs:\d+\)/);
  await expect(page.locator(".dev-log")).toContainText("const = 1;");
  author.edit("page/index.html", (text) => text.replace(/(<h1.*?>)Todo/, "$1Chores"));
  author.edit("store.mjs", (text) => text.replace("const = 1;", ""));
  await expect(canvas.getByRole("heading", { name: "Chores" })).toBeVisible();
  await expect(author.activity).toContainText("todo is running again");
  await expect(canvas.getByText("Ship <b>it</b>")).toBeVisible();
  await expect(page.getByLabel("Input (JSON)")).toHaveValue("A draft");
});

test("serves tools, hooks and a canvas that needs input, apart from the project's session", async ({
  author,
  easel,
  page,
}) => {
  easel.env.EASEL_SESSION = "real";
  await easel.render("note", { type: "text", content: "The real session" });
  author.edit(
    "extension.mjs",
    () => `
      import { writeFileSync } from "node:fs";
      import { createCanvas, joinSession } from "@github/copilot-sdk/extension";
      const save = () => writeFileSync(new URL("page/index.html", import.meta.url), String(Math.random()));
      save();
      const session = await joinSession({
        hooks: { onUserPromptSubmitted: () => ({ additionalContext: "Be brief." }) },
        tools: [{ name: "ask_agent", handler: () => session.sendAndWait("Well?").then(save).then(() => "It went idle.") }],
        canvases: [createCanvas({
          id: "doc", displayName: "Doc", description: "A document.",
          inputSchema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
          open: ({ input }) => ({ title: input.path }),
        })],
      });`,
  );
  await author.dev();
  await expect(author.activity).toContainText("Open it with the form");
  await author.call("Open doc", { path: "plan.md" });
  await expect(page.getByRole("tab", { name: "plan.md" })).toBeVisible();
  await expect(await author.call("ask_agent")).toContainText("It went idle.");
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await page.keyboard.press("Enter");
  await expect(author.activity).toContainText(/Hello\s+<extension_context.*\s+Be brief/);

  // Its own writes reload nothing. The watcher has seen them all by the time that it reports this edit.
  author.edit("store.mjs", (text) => `${text}\n`);
  await expect
    .poll(() => author.stderr.match(/Reloading.*/g))
    .toEqual(["Reloading after a change to store.mjs"]);

  await expect(page.getByRole("tab")).toHaveCount(1);
  expect(author.run("sessions").trim().split("\n").slice(1)).toEqual([expect.stringMatching(/^real /)]);

  const workspaces = join(easel.env.HOME, ".copilot/session-state");
  const before = readdirSync(workspaces).length;
  expect(await author.stop()).toBe(0);
  expect(readdirSync(workspaces)).toHaveLength(before - 1);
});

test("an extension that sends in a loop is paused until its author resumes it", async ({ author, page }) => {
  author.edit(
    "extension.mjs",
    () => `
      import { joinSession } from "@github/copilot-sdk/extension";
      const session = await joinSession({});
      session.on("session.idle", () => session.send({ prompt: "More" }));`,
  );
  await author.dev();
  await page.getByRole("textbox", { name: "Message" }).fill("Start");
  await page.keyboard.press("Enter");
  const prompts = author.activity.getByRole("article", { name: "For the agent" });
  await expect(page.getByRole("alert")).toContainText("todo is paused");
  const before = await prompts.count();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect.poll(() => prompts.count()).toBeGreaterThan(before);
});

test("an extension's dialog is answered beside its canvas", async ({ author }) => {
  author.edit(
    "extension.mjs",
    (code) => `${code}\nsession.ui.confirm("Sure?").then((yes) => session.log("Got " + yes));`,
  );
  await author.dev();
  await author.activity.getByRole("button", { name: "Confirm" }).click();
  await expect(author.activity).toContainText("Got true");
});
