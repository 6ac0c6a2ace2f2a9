// MCP Apps, through easel wrap.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { test as base } from "./canvas.js";
import { binary, expect, expectAccessible } from "./easel.js";

const test = base.extend({
  /** The wrapped server, as the agent that also runs `easel` has it. It starts on first use. */
  shop: async ({ easel, page }, use) => {
    const client = new Client({ name: "e2e", version: "1" });
    let started;
    const shop = {
      env: { ...easel.env },
      stderr: "",
      async start() {
        const args = ["wrap", "--", process.execPath, resolve("e2e/app-server.js")];
        const transport = new StdioClientTransport({
          command: binary,
          args,
          cwd: easel.project,
          env: shop.env,
          stderr: "pipe",
        });
        transport.stderr.on("data", (chunk) => {
          shop.stderr += chunk;
        });
        await client.connect(transport);
        return client;
      },
      async call(name, args = {}, options = undefined) {
        started ??= shop.start();
        return (await (await started).callTool({ name, arguments: args }, options)).content.map(
          ({ text }) => text,
        );
      },
      /** The frame of the app in the last tab, once it shows a text. */
      async frame(text) {
        const relay = page.locator(".app iframe").last();
        await expect(relay.contentFrame().frameLocator("iframe").locator("output")).toContainText(text);
        return (await (await relay.elementHandle()).contentFrame()).childFrames()[0];
      },
    };
    await use(shop);
    await client.close();
    expect(shop.stderr).not.toMatch(/DATA RACE|^panic:/m);
  },
});

const ask = (frame, method, params) =>
  frame.evaluate(`ask(${JSON.stringify(method)}, ${JSON.stringify(params)})`);
const callTool = (frame, name) => ask(frame, "tools/call", { name, arguments: { order: 7 } });
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("an app is a tab of its agent's session, and its message wakes the agent", async ({
  easel,
  shop,
  page,
}) => {
  await easel.start();
  const [text, report] = await shop.call("orders", { day: 1 });
  expect(text).toBe('orders {"day":1}');
  const { page: link } = JSON.parse(report);
  expect((await easel.render("s", { type: "text", content: "Beside it" })).page).toBe(link);
  expect(shop.stderr).toContain(link);

  await page.goto(link);
  await page.getByRole("tab", { name: "Orders" }).click();
  let frame = await shop.frame("orders");
  expect(
    await frame.evaluate("heard.map(m => m.method.split('/').pop()).filter(m => m.startsWith('tool'))"),
  ).toEqual(["tool-input", "tool-result"]);
  expect(Object.keys(await frame.evaluate("host.hostContext.styles.variables"))).toHaveLength(76);
  await expectAccessible(page);

  await ask(frame, "ui/update-model-context", { content: [{ type: "text", text: "Old" }] });
  await ask(frame, "ui/update-model-context", { structuredContent: { selected: 7 } });
  await frame.getByRole("button").click();
  const { content } = await easel.raw("wait_for_user");
  expect(content[0].text).toBe('Ship it\n{"source":"app","server":"shop","tool":"orders"}');
  expect(content.at(-1).text).toMatch(/^<app_context server="shop" tool="orders".*\n{"selected":7}\n/);
  await expect(page.getByRole("article").filter({ hasText: "And again" })).toContainText(
    "A script sent this",
  );

  await ask(frame, "ui/update-model-context", { content: [{ type: "text", text: "On a result" }] });
  expect((await shop.call("calls"))[1]).toContain("On a result");
  expect(await shop.call("calls")).toHaveLength(1);

  await ask(frame, "ui/set-view-state", { state: { scrolled: 3 } });
  await easel.kill();
  await easel.start();
  await page.reload();
  frame = await shop.frame("orders");
  expect(await frame.evaluate("host.hostContext.viewState")).toEqual({ scrolled: 3 });
  await expect.poll(async () => (await callTool(frame, "refresh")).content?.[0].text).toContain("refresh");

  await page.getByRole("button", { name: "Close Orders" }).click();
  await expect(page.getByRole("tab")).toHaveText(["s"]);
  expect((await shop.call("calls"))[0]).toMatch(/refresh,refresh$/);
});

test("an app calls its server's tools only as far as the owner agrees", async ({ easel, shop, page }) => {
  await easel.start();
  await shop.call("orders");
  await page.goto(await easel.ownerLink());
  const frame = await shop.frame("orders");
  for (const name of ["refresh", "calls", "orders"])
    expect(await callTool(frame, name)).toHaveProperty("content");
  for (const name of ["secret", "render_ui"])
    expect((await callTool(frame, name)).message).toContain("no tool");
  await expect(page.getByRole("tab")).toHaveCount(1);

  const declined = callTool(frame, "refund");
  await expect(page.getByRole("group", { name: /The app Orders asks/ })).toContainText(
    /"refund" of shop.*"order": 7/s,
  );
  await button(page, "Decline").click();
  expect((await declined).message).toContain("did not allow");
  expect((await shop.call("calls"))[0]).not.toContain("refund");

  const allowed = callTool(frame, "refund");
  await page.getByLabel("Always for this tool").check();
  await button(page, "Allow").click();
  expect(await allowed).toHaveProperty("content");
  expect(await callTool(frame, "refund")).toHaveProperty("content");
  await button(page, "Ask again").click();
  await expect(button(page, "Ask again")).toBeHidden();
  callTool(frame, "refund").catch(() => {});
  await expect(button(page, "Allow")).toBeVisible();
});

test("an app has the network that it declared, and the user confirms links and downloads", async ({
  canvases,
  shop,
  page,
}) => {
  const seen = [];
  const answer = (name) => (_, response) => {
    seen.push(name);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  };
  const [declared, other] = [await canvases.serve(answer("declared")), await canvases.serve(answer("other"))];
  shop.env.DECLARED = declared;
  await page.goto(JSON.parse((await shop.call("orders"))[1]).page);
  const frame = await shop.frame("orders");
  await expect(page.getByText(`May reach ${new URL(declared).host}`)).toBeVisible();
  await expect(page.getByText("Refused: * 'unsafe-inline'")).toBeVisible();
  expect(await frame.evaluate("localStorage.kept = location.hostname")).toMatch(/^\w{24}\.localhost$/);

  expect(await ask(frame, "ui/open-link", { url: "javascript:void(0)" })).toHaveProperty("code");
  const link = ask(frame, "ui/open-link", { url: other });
  await button(page, "Cancel").click();
  expect(await link).toEqual({ isError: true });
  ask(frame, "ui/download-file", {
    contents: [{ type: "resource", resource: { uri: "file:///..%2F.a%20b.csv", text: "1,2" } }],
  });
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
    "_.a b.csv",
    "1,2",
  ]);

  await frame.evaluate('post({ method: "ui/notifications/size-changed", params: { height: 123 } })');
  await expect(page.locator(".app iframe")).toHaveCSS("height", "123px");
  expect(await ask(frame, "ui/request-display-mode", { mode: "pip" })).toEqual({ mode: "inline" });
  expect(await ask(frame, "ui/request-display-mode", { mode: "fullscreen" })).toEqual({ mode: "fullscreen" });
  await expect.poll(() => page.locator(".app").boundingBox()).toEqual({ x: 0, y: 0, ...page.viewportSize() });
  await button(page, "Exit full screen").click();
  await button(page, "Theme").click();
  await expect
    .poll(() =>
      frame.evaluate("heard.map(({ params }) => params.displayMode ?? params.theme).filter(Boolean)"),
    )
    .toEqual(["fullscreen", "inline", "dark"]);

  await frame.evaluate((urls) => Promise.allSettled(urls.map((url) => fetch(url))), [declared, other]);
  await expect(page.getByText(`It tried to reach ${other}`)).toBeVisible();
  await frame.evaluate((url) => location.assign(url), other);
  await expect(page.getByText("It tried to go to another page")).toBeVisible();
  expect(seen).toEqual(["declared"]);
});

test("with no Easel beside it, and no names, the wrapper shows its own page and says what went wrong", async ({
  shop,
  page,
}) => {
  await page.route(/\.localhost:/, (route) => route.abort());
  const { page: link, problem } = JSON.parse((await shop.call("broken"))[1]);
  expect(problem).toContain("no such resource");
  await page.goto(link);
  await expect(page.getByRole("tabpanel")).toContainText("no such resource");

  const cancel = new AbortController();
  shop.call("slow", {}, { signal: cancel.signal }).catch(() => {});
  await expect(page.getByRole("tab", { name: "slow" })).toBeVisible();
  cancel.abort("Never mind");
  await shop.frame("Never mind");

  await shop.call("pushy");
  const held = page.getByRole("article").filter({ hasText: "Unasked" });
  await expect(held).toContainText("A script sent this");
  expect(await shop.call("calls")).toHaveLength(1);
  await held.getByRole("button", { name: "Send", exact: true }).click();
  await expect.poll(async () => (await shop.call("calls")).join()).toContain("Unasked");
  await expect(held).toContainText("Delivered");
});
