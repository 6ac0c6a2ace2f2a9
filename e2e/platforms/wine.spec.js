// The Windows build under Wine, with its page in Chromium: whatever deals with processes, ports and paths.

import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "../easel.js";
import { button, buttonIn, framed, say, stack } from "../nodes.js";
import { lineOf } from "../repository.js";
import { run, test, windows, withAgent } from "./wine.js";
import { openApp, wrap } from "./wrap.js";

test("a click reaches the agent, also after the port's holder and then its own Easel are killed", async ({
  easel,
  other,
  page,
}) => {
  easel.args = ["--session", "mine"];
  const held = await other.render("s", button("Holder", "go"));
  const { page: link } = await easel.show("s", stack(button("One", "one"), button("Two", "two")));
  expect(new URL(link).port).toBe(new URL(held.page).port);
  await buttonIn(page, "One").click();
  expect(await easel.wait()).toContain("[canvas: one]");

  await other.kill();
  await page.goto("about:blank");
  await expect(() => page.goto(link)).toPass();
  await buttonIn(page, "Two").click();
  expect(await easel.wait()).toContain("[canvas: two]");

  await easel.kill();
  await say(page, "Are you back?");
  expect(await easel.wait()).toBe("Are you back?");
});

test("a data file is followed and queried, and one outside the project is refused", async ({
  easel,
  page,
}) => {
  const file = join(easel.project, "out", "läufe 1.csv");
  mkdirSync(join(easel.project, "out"));
  writeFileSync(file, "job,secs\r\nlint,10\r\ntest,31\r\n");
  await easel.show(
    "s",
    stack(
      { type: "metric", label: "Total", source: "out\\läufe 1.csv", y: "secs" },
      { type: "table", sources: { runs: windows(file) }, sql: "select max(secs) as most from runs" },
    ),
  );
  await expect(page.locator(".metric-value")).toHaveText("41");
  await expect(page.getByRole("cell")).toHaveText(["31"]);
  appendFileSync(file, "test,38\r\n");
  await expect(page.locator(".metric-value")).toHaveText("79");
  await expect(page.getByRole("cell")).toHaveText(["38"]);

  writeFileSync(join(easel.root, "private.csv"), "a\n1\n");
  const component = { type: "table", source: "..\\private.csv" };
  expect(JSON.stringify(await easel.refused("render_ui", { surface_id: "t", component }))).toContain(
    "--allow-dir",
  );
});

test("a patch file is drawn, and a diff from git says that git is missing", async ({ easel, page }) => {
  writeFileSync(
    join(easel.project, "fix.patch"),
    "--- a/a.go\r\n+++ b/a.go\r\n@@ -1 +1 @@\r\n-three\r\n+five\r\n",
  );
  await easel.show("s", { type: "diff", source: "fix.patch" });
  await expect(lineOf(page, "a.go", 1)).toContainText("five");
  const refusal = await easel.refused("render_ui", {
    surface_id: "t",
    component: { type: "diff", git: "worktree" },
  });
  expect(JSON.stringify(refusal)).toMatch(/git.* not (installed|found)/i);
});

test("an extension runs in Node.js for Windows, and ends when Easel is killed", async ({
  easel,
  canvases,
}) => {
  canvases.write(
    "system",
    `import { createServer } from "node:http";
    const server = createServer((_, response) =>
      response.writeHead(200, { "Content-Type": "text/html" }).end("<h1>" + process.platform + "</h1>"));
    await new Promise((done) => server.listen(45678, "127.0.0.1", done));
    process.exit = () => {};
    const open = () => ({ url: "http://127.0.0.1:45678", title: "System" });
    await joinSession({ canvases: [createCanvas({ id: "system", displayName: "System", description: "Names it.", open })] });`,
  );
  await canvases.open("system", "s");
  await expect(canvases.view("System").getByRole("heading")).toHaveText("win32");
  await easel.kill();
  await expect.poll(() => fetch("http://127.0.0.1:45678").catch(() => "gone")).toBe("gone");
});

test("an app of a server that a batch file starts is a tab of its agent's session", async ({
  easel,
  page,
}) => {
  // Like npx.cmd, it has a space in its path and passes its arguments on.
  const batch = join(easel.project, "the shop.cmd");
  writeFileSync(batch, "@node shop.mjs %*\r\n");
  const note =
    'import fs from "node:fs"; fs.writeFileSync("args.json", JSON.stringify(process.argv.slice(2)));';
  writeFileSync(join(easel.project, "shop.mjs"), note + readFileSync("e2e/app-server.js", "utf8"));
  const args = ["-y", "db://local?a=1&b=2", "pkg@^1", "C:\\My Files\\", "", "last"];
  await withAgent(easel, async () => {
    await easel.start();
    const shop = await wrap(easel, windows(batch), ...args);
    expect(JSON.parse(readFileSync(join(easel.project, "args.json"), "utf8"))).toEqual(args);
    await page.goto(await openApp(shop, "orders"));
    await expect(framed(page).locator("output")).toHaveText("orders {}");
    await buttonIn(framed(page), "Ship").click();
    expect(await easel.wait()).toContain("Ship it");
    await shop.close();
    await easel.stop();
  });
});

test("setup registers the program's path, and takes it out again", async ({ easel }) => {
  const home = join(easel.root, "Ann Smith");
  const settings = join(home, ".gemini/settings.json");
  mkdirSync(join(home, ".gemini"), { recursive: true });
  writeFileSync(settings, '{\r\n  "theme": "dark"\r\n}\r\n');
  easel.env.GEMINI_CLI_HOME = windows(home);
  run(easel, "setup", "gemini");
  const { mcpServers, hooks } = JSON.parse(readFileSync(settings, "utf8"));
  expect(mcpServers.easel).toMatchObject({
    command: windows("bin/easel.exe"),
    args: ["mcp", "--bridge", "gemini"],
  });
  expect(JSON.stringify(hooks)).toContain("easel.exe");
  run(easel, "setup", "gemini", "--remove");
  expect(readFileSync(settings, "utf8")).toBe('{\r\n  "theme": "dark"\r\n}\r\n');
});
