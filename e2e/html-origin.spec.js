// What html keeps in the browser, and the hosts that the owner lets it load from.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { chromiumPath } from "./chromium.js";
import { test as base, expect, expectAccessible } from "./easel.js";
import { buttonIn, framed, stack } from "./nodes.js";

const test = base.extend({
  /** Starts a server whose every script writes its own path into the page. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  cdn: async ({}, use) => {
    const servers = [];
    await use(async () => {
      const asked = [];
      const server = createServer(({ url }, response) => {
        asked.push(url);
        response.writeHead(200, { "Content-Type": "text/javascript" }).end(`document.body.append("${url}")`);
      });
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      return { url: `http://127.0.0.1:${server.address().port}`, asked };
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});

// As in a desktop browser, each site has a process.
test.use({ launchOptions: { executablePath: chromiumPath(), args: ["--site-per-process"] } });

const html = (text, more) => ({ type: "html", html: text, ...more });
const guest = (page, n) => page.locator("iframe").nth(n).contentFrame().frameLocator("iframe");

/** Shows what it finds in storage, and keeps its name there if that is empty. */
const keeper = (name, more) =>
  html(
    `<p><script>
      localStorage.name ??= "${name}";
      if (!document.cookie) document.cookie = "name=${name}";
      document.write("${name} has " + localStorage.name + " " + document.cookie);
    </script></p><button onclick="location.reload()">Again</button><input>`,
    more,
  );

test("each html keeps its own storage through redraws and restarts", async ({ easel, page }) => {
  const expectAll = async (...texts) => {
    for (const [n, text] of texts.entries()) await expect(guest(page, n).getByText(text)).toBeVisible();
  };
  await easel.show("s", stack(keeper("a"), keeper("b", { id: "named" })));
  await expectAll("a has a name=a", "b has b name=b");
  await easel.render("s", stack(keeper("c", { id: "named" }), keeper("d")));
  await expectAll("c has b name=b", "d has a name=a");
  const three = stack(keeper("e"), keeper("c", { id: "named" }), keeper("d"));
  await easel.render("s", three);
  await expectAll("e has e name=e", "c has b name=b", "d has a name=a");

  await easel.kill();
  await easel.render("s", three);
  await page.reload();
  await expectAll("e has e name=e", "c has b name=b", "d has a name=a");
  await guest(page, 0).getByRole("textbox").fill("Typed");
  await guest(page, 0).getByRole("button").click();
  await expect(guest(page, 0).getByRole("textbox")).toHaveValue("");
  await expectAll("e has e name=e");
});

test("html cannot reach its relay, and stalls no other", async ({ easel, page }) => {
  const reach = "try { parent.document.title } catch ({ name }) { this.textContent = name }";
  const spin = html('<button onclick="console.log(1); for (;;);">Spin</button>');
  await easel.show("s", stack(spin, html(`<button onclick="${reach}">Reach</button>`)));
  const other = guest(page, 1).getByRole("button");
  await other.hover();
  const box = await other.boundingBox();
  const inside = await (await other.elementHandle()).ownerFrame();
  guest(page, 0)
    .getByRole("button")
    .click()
    .catch(() => {});
  await page.waitForEvent("console", (message) => message.text() === "1");
  await page.mouse.click(box.x + 5, box.y + 5);
  await expect(inside.getByRole("button")).toHaveText("SecurityError");
});

test("the owner allows one surface its hosts, and takes that back", async ({ easel, page, cdn }) => {
  easel.env.EASEL_CHROME = chromiumPath() ?? chromium.executablePath();
  const [first, second] = [await cdn(), await cdn()];
  const script = (url) => `<body><script src="${url}"></script>`;
  const { notes } = await easel.show("s", html(script(`${first.url}/one`)));
  expect(notes.join()).toContain(`cannot load from ${first.url} until`);
  await expect(buttonIn(page, "Allow")).toBeDisabled();
  await page.goto("about:blank");
  await page.goto(await easel.ownerLink());
  await expect(buttonIn(page, "Allow")).toBeEnabled();
  await expectAccessible(page);
  expect(first.asked).toEqual([]);
  await buttonIn(page, "Allow").click();
  await expect(framed(page).getByText("/one")).toBeVisible();

  await easel.kill();
  writeFileSync(join(easel.project, "page.html"), script(`${first.url}/two`) + script(`${second.url}/three`));
  const redrawn = await easel.render("s", { type: "html", source: "page.html" });
  expect(redrawn.notes.join()).toContain(`cannot load from ${second.url} until`);
  await expect(framed(page).getByText("/two")).toBeVisible();
  await expect(page.getByText(`Let this surface load from ${second.url}?`)).toBeVisible();
  first.asked.length = 0;
  await easel.call("capture_ui", { surface_id: "s" });
  expect([first.asked, second.asked]).toEqual([["/two"], []]);

  await buttonIn(page, "Revoke").click();
  await expect(page.getByText(`load from ${first.url}, ${second.url}?`)).toBeVisible();
  await expect(framed(page).getByText("/two")).toBeHidden();
  await buttonIn(page, "Allow").click();
  await expect(framed(page).getByText("/two/three")).toBeVisible();
  const again = html(script(`${first.url}/four`));
  expect((await easel.render("other", again)).notes.join()).toContain(first.url);
  await easel.call("close_ui", { surface_id: "s" });
  expect((await easel.render("s", again)).notes.join()).toContain(first.url);
  await expect(buttonIn(page, "Allow")).toBeVisible();
  expect(first.asked).not.toContain("/four");
});

test("where names do not resolve html has no origin, and its hosts can be allowed", async ({
  easel,
  page,
  cdn,
}) => {
  const { url } = await cdn();
  const load = `document.body.append(origin, Object.assign(document.createElement("script"), { src: "${url}/late" }))`;
  await easel.render("s", html(`<body><img src="own.png"><script>${load}</script>`));
  await page.route("http://*.localhost:*/**", (route) => route.abort());
  await page.goto(await easel.ownerLink());
  await expect(page.getByText(`Let this surface load from ${url}?`)).toBeVisible();
  await buttonIn(page, "Allow").click();
  await expect(framed(page).getByText("null/late")).toBeVisible();
});
