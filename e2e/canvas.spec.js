// Canvases on the page: their tabs, and the launcher.

import { test } from "./canvas.js";
import { expect, expectAccessible } from "./easel.js";

const html = (body) => (_, response) =>
  response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html>${body}`);

test("a canvas is a tab that lives on in the background", async ({ easel, canvases, page }) => {
  canvases.install("viewer");
  const url = await canvases.serve(html('<input aria-label="Note">'));
  await canvases.open("viewer", "notes", { url, title: "Notes", status: "3 <drafts>" });
  const note = canvases.view("Notes").getByLabel("Note");
  await note.fill("Unsaved");
  await expect(page.getByText("3 <drafts>")).toBeVisible();
  await expectAccessible(page);

  await easel.render("report", { type: "text", content: "All green" }, { title: "Report" });
  await expect(canvases.tab("Notes")).toHaveAttribute("aria-selected", "true"); // the user is typing there
  await canvases.tab("Report").click();
  await expect(note).toBeHidden();
  await canvases.tab("Notes").click();
  await expect(note).toHaveValue("Unsaved");
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(note).toHaveValue("");

  await note.fill("Unsaved");
  await canvases.tab("Report").click();
  expect((await canvases.open("viewer", "notes")).reopen).toBe(true);
  await expect(note).toBeVisible();
  await expect(note).toHaveValue("");

  await expect((await canvases.popOut()).frameLocator("iframe").getByLabel("Note")).toBeVisible();

  await page.setViewportSize({ width: 320, height: 640 });
  await expect(page.getByRole("button", { name: "Close Notes" })).toBeInViewport({ ratio: 1 });
  await page.getByRole("button", { name: "Close Notes" }).click();
  await expect(page.getByText("All green")).toBeVisible();
  await expect.poll(async () => (await easel.call("list_canvas_capabilities")).instances).toEqual([]);
});

test("the launcher opens, stops and restarts canvases without the agent", async ({
  easel,
  canvases,
  page,
}) => {
  canvases.install("viewer");
  canvases.install("tally");
  await canvases.visitAsOwner();
  const launcher = await canvases.launcher();
  await launcher.getByRole("button", { name: "Open Viewer…" }).click();
  const open = launcher.getByRole("button", { name: "Open", exact: true });
  await open.click();
  await expect(launcher.getByLabel("url")).toHaveAttribute("aria-invalid", "true");
  await launcher.getByLabel("url").fill("file:///notes.html");
  await open.click();
  await expect(launcher.getByRole("alert")).toContainText("Only a server on this machine");
  await expectAccessible(page);
  await launcher.getByLabel("url").fill(await canvases.serve(html("<h1>Mine</h1>")));
  await open.click();
  await expect(canvases.view("Viewer").getByRole("heading")).toHaveText("Mine");
  await expect(launcher).toBeHidden();

  await (await canvases.launcher()).getByRole("button", { name: "Open Tally" }).click();
  await expect(page.getByText("Counting")).toBeVisible();
  const add = page.getByRole("region", { name: "add" });
  await add.getByLabel("by").fill("2");
  await add.getByRole("button", { name: "Run" }).click();
  await expect(add.getByRole("status")).toContainText('"count": 2');
  await add.getByLabel("by").fill("-5");
  await add.getByRole("button", { name: "Run" }).click();
  await expect(add.getByRole("alert")).toContainText("The count cannot be negative.");
  await expectAccessible(page);

  // A stale canvas says why, and the user can bring it back.
  await canvases.launcher();
  await launcher.getByRole("button", { name: "Disable tally" }).click();
  await expect(launcher.getByText("disabled", { exact: true })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByText("tally is turned off")).toBeVisible();
  await page.getByRole("button", { name: "Enable" }).click();
  await expect(page.getByText("Counting")).toBeVisible();

  canvases.write("tally", 'console.log("Last <words>"); process.exit(3);');
  await (await canvases.launcher()).getByRole("button", { name: "Restart tally" }).click();
  await expect(launcher.getByText("failed", { exact: true })).toBeVisible();
  await launcher.getByRole("button", { name: "Log of tally" }).click();
  await expect(launcher.locator("pre")).toContainText("Last <words>");
  await page.keyboard.press("Escape");
  await expect(page.getByText("tally has failed")).toBeVisible();
  expect((await easel.call("list_canvas_capabilities")).instances).toMatchObject([
    { state: "ready" },
    { state: "stale" },
  ]);
  await expectAccessible(page);

  canvases.install("tally");
  await page.getByRole("button", { name: "Restart", exact: true }).click();
  await expect(page.getByText("Counting")).toBeVisible();
});

test("localStorage stays with its document", async ({ easel, canvases }) => {
  canvases.install("viewer");
  const url = await canvases.serve(html("<h1>Draft</h1>"));
  const draftOf = async (title) => {
    await canvases.open("viewer", "doc", { url, title });
    return (await canvases.frame(title)).evaluate((mine) => {
      localStorage.draft ??= mine;
      return localStorage.draft;
    }, `${title} ${Date.now()}`);
  };
  const first = await draftOf("One");
  expect(await draftOf("Two")).toMatch(/^Two/);
  await easel.call("close_canvas", { instanceId: "doc" });
  expect(await draftOf("Three")).toMatch(/^Three/);
  expect(await draftOf("One")).toBe(first);
});

test("cookies work in a canvas, and reach no other", async ({ canvases, page }) => {
  canvases.install("viewer");
  const url = await canvases.serve((request, response) => {
    if (request.url === "/login")
      response.setHeader("Set-Cookie", "server=1; HttpOnly; SameSite=Strict; Domain=localhost");
    html(`<p>${request.headers.cookie ?? "none"}</p>`)(request, response);
  });
  const sent = async (frame) => frame.evaluate(async () => (await fetch("/")).text());
  await canvases.open("viewer", "a", { url: `${url}/login`, title: "A" });
  const a = await canvases.frame("A");
  await a.evaluate('document.cookie = "script=2; domain=localhost"');
  expect(await sent(a)).toContain("server=1; script=2");
  expect(new URL(a.url()).host).toMatch(new RegExp(`^[0-9a-f]{24}\\.localhost:${new URL(page.url()).port}$`));
  await canvases.open("viewer", "b", { url, title: "B" });
  expect(await sent(await canvases.frame("B"))).toContain("none");
});

test("where names do not resolve a canvas takes a port, and says so if that is out of reach", async ({
  easel,
  canvases,
  page,
}) => {
  canvases.install("viewer");
  await page.route(/\.localhost:/, (route) => route.abort());
  await page.route(/\.easel\/probe/, (route) => route.abort());
  await canvases.open("viewer", "v", { url: await canvases.serve(html("<h1>Mine</h1>")), title: "Mine" });
  const port = (await page.getByText(/Forward port/).textContent()).match(/port (\d+)/)[1];
  await page.unroute(/\.easel\/probe/);
  expect((await canvases.frame("Mine")).url()).toBe(`http://127.0.0.1:${port}/`);
  await expect(page.getByText(/Forward port/)).toBeHidden();

  await (await canvases.frame("Mine")).evaluate("localStorage.draft = 'kept'; document.body.remove()");
  await easel.kill();
  await easel.start();
  await expect(canvases.view("Mine").getByText("Mine")).toBeVisible();
  expect(await (await canvases.frame("Mine")).evaluate("localStorage.draft")).toBe("kept");
});

test("another page cannot reach a canvas through its proxy", async ({ canvases, context }) => {
  canvases.install("viewer");
  const seen = [];
  const url = await canvases.serve((request, response) => {
    seen.push(request.url);
    html("<h1>Mine</h1>")(request, response);
  });
  canvases.servers[0].on("upgrade", (request, socket) => seen.push(request.url) && socket.destroy());
  await canvases.open("viewer", "v", { url, title: "Mine" });
  const frame = await canvases.frame("Mine");
  const send = async ([proxy, path]) => {
    await fetch(`${proxy}${path}/post`, { method: "POST", mode: "no-cors" }).catch(() => {});
    await fetch(`${proxy}${path}/get`, { mode: "no-cors" }).catch(() => {});
    const socket = new WebSocket(`${proxy.replace("http", "ws")}${path}/socket`);
    await new Promise((resolve) => socket.addEventListener("close", resolve));
  };
  const other = await context.newPage();
  await other.goto(await canvases.serve(html("<h1>Other</h1>")));
  await other.evaluate(send, [new URL(frame.url()).origin, "/other"]);
  await frame.evaluate(send, [new URL(frame.url()).origin, "/own"]);
  expect(seen.filter((path) => path.startsWith("/o"))).toEqual(["/own/post", "/own/get", "/own/socket"]);
});

test("what goes wrong in an extension is in sight, and readable", async ({ easel, canvases, page }) => {
  canvases.write("broken", 'throw new Error("\\x1b[31mNo config\\x1b[0m");');
  canvases.write(
    "many",
    `const inputSchema = { type: "object", properties: { year: { type: "string", pattern: "^[0-9]+$" } }, required: ["year"] };
    const session = await joinSession({
      canvases: [..."abcdefghijklmn"].map((id) => createCanvas({ id, displayName: id, description: id, inputSchema, open: () => ({}) })),
      tools: [
        { name: "say_it", handler: () => session.log("\\x1b[32mBuilt\\x1b[0m **3** files <img src=x> [log](javascript:alert(1))\\n- \`a.go\`") },
        { name: "crash_it", handler: () => process.exit(7) },
      ],
    });`,
  );
  await canvases.visitAsOwner();
  await easel.call("extensions_reload");
  await easel.raw("say_it");
  const line = page.locator(".notice", { hasText: "Built" });
  await expect(line.locator(".markdown strong")).toHaveText("3");
  await expect(line).toHaveText("many Built 3 files x loga.go");
  await expect(line.locator("img, a")).toHaveCount(0);

  const told = (await easel.raw("crash_it")).content.map(({ text }) => text).join("\n");
  expect(told).toMatch(/extensions_read \(inspect\).*from="user:many".*crashed and is being restarted/s);
  await expect(page.getByText("many crashed and is being restarted")).toBeVisible();
  await expect(page.getByTitle("Not working: broken")).toBeVisible();

  const launcher = await canvases.launcher();
  await expect(launcher.getByText(/^Error: No config/)).toBeInViewport();
  await launcher.getByRole("button", { name: "Open n…" }).click();
  await launcher.getByLabel("year").fill("soon");
  await launcher.getByLabel("year").press("Enter");
  await expect(launcher.getByRole("alert")).toHaveText(/^n did not open\. Check year: /);
  await expect(launcher.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
});
