// Previews of the user's own server.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { chromiumPath } from "./chromium.js";
import { test as base, expect, expectAccessible } from "./easel.js";
import { add, batchIn, button } from "./review.js";

const SITE = `<!doctype html><h1></h1><button id="buy">Buy</button>
  <a href="/about" onclick="history.pushState(0, '', this.href); draw(); return false">About</a>
  <script>
    const draw = () => document.querySelector("h1").textContent = location.pathname;
    draw();
    const socket = new WebSocket("ws://" + location.host + "/hot");
    socket.onmessage = ({ data }) => data === "remove" ? buy.remove() : buy.textContent = data;
  </script>`;

/** A dev server with hot reload, which counts its connections. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  dev: async ({}, use) => {
    const sockets = new Set();
    const server = createServer((_, response) =>
      response.writeHead(200, { "Content-Type": "text/html", "X-Frame-Options": "DENY" }).end(SITE),
    );
    server.on("connection", () => dev.connections++);
    server.on("upgrade", ({ headers }, socket) => {
      const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash("sha1").update(key).digest("base64");
      socket.write(
        `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
      const drop = () => sockets.delete(socket.destroy());
      sockets.add(socket.on("end", drop).on("error", drop).resume());
    });
    const dev = {
      connections: 0,
      sockets,
      async start() {
        await once(server.listen(dev.port ?? 0, "127.0.0.1"), "listening");
        dev.port = server.address().port;
        dev.preview = { type: "preview", url: `http://127.0.0.1:${dev.port}/shop` };
      },
      stop() {
        for (const socket of sockets) sockets.delete(socket.destroy());
        server.close().closeAllConnections();
      },
      async push(text) {
        await expect.poll(() => sockets.size).toBe(1);
        for (const socket of sockets) socket.write(Buffer.from([0x81, text.length, ...Buffer.from(text)]));
      },
    };
    await dev.start();
    await use(dev);
    dev.stop();
  },
});

const site = (page) => page.frameLocator("iframe");

async function allow(easel, page) {
  await page.goto(await easel.ownerLink());
  await button(page, "Allow").click();
}

test("nothing connects until the owner allows the port, or after that is taken back", async ({
  easel,
  page,
  dev,
}) => {
  easel.env.EASEL_CHROME = chromiumPath() ?? chromium.executablePath();
  const { notes, page: link } = await easel.show("p", dev.preview);
  expect(notes.join()).toContain(`waits for the user to allow port ${dev.port}`);
  await expect(button(page, "Allow")).toBeDisabled();
  await expectAccessible(page);
  await easel.call("capture_ui", { surface_id: "p" });
  expect(dev.connections).toBe(0);
  const own = await easel.refused("render_ui", {
    surface_id: "q",
    component: { type: "preview", url: link },
  });
  expect(JSON.stringify(own)).toContain("Easel's own");

  await allow(easel, page);
  await expect(site(page).getByRole("heading")).toHaveText("/shop");
  await dev.push("Buy now");
  await expect(site(page).getByRole("button")).toHaveText("Buy now");
  await expectAccessible(page);

  const address = await page.locator("iframe").getAttribute("src");
  expect(address).toMatch(/^http:\/\/\w{24}\.localhost:/);
  await site(page).getByText("About").click();
  await expect(page.getByText(`${dev.port}/about`)).toBeVisible();
  await easel.kill();
  expect((await easel.render("p", dev.preview)).notes).toBeUndefined();
  await dev.push("Back again");
  await expect(site(page).getByRole("heading")).toHaveText("/about");

  const tab = await page.context().newPage();
  await tab.goto(address);
  await expect.poll(() => dev.sockets.size).toBe(2);
  await button(page, "Revoke").click();
  await expect(button(page, "Allow")).toBeVisible();
  await expect.poll(() => dev.sockets.size).toBe(0);
  expect((await tab.goto(address)).status()).toBe(503);
});

test("it says when the server is down, and an export says what it was", async ({ easel, page, dev }) => {
  dev.stop();
  await easel.render("p", dev.preview);
  await page.route("http://*.localhost:*/**", (route) => route.abort());
  await allow(easel, page);
  const down = page.getByText("Nothing answers at");
  await expect(down).toBeVisible();
  expect((await easel.render("p", dev.preview)).notes.join()).toContain("Nothing answers at");
  await dev.start();
  await expect(site(page).getByRole("heading"), "by a port, since names fail").toHaveText("/shop");
  dev.stop();
  await expect(down).toBeVisible();
  await button(page, "Reload").click();
  await expect(site(page).getByRole("heading")).toHaveText("Waiting for the preview");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByTitle("Save as one HTML file").first().click(),
  ]);
  await download.saveAs(join(easel.root, "saved.html"));
  await page.goto(pathToFileURL(join(easel.root, "saved.html")).href);
  await expect(page.getByText("This was a live preview")).toBeVisible();
  await expect(page.getByText(`${dev.port}/shop`)).toBeVisible();
});

test("a pin belongs to its route", async ({ easel, page, dev }) => {
  const draw = () => easel.render("p", { ...dev.preview, width: "phone" }, { review: true });
  await draw();
  await allow(easel, page);
  const { x, y } = await site(page).getByRole("button").boundingBox();
  await button(page, "Add pin").click();
  await page.mouse.click(x + 10, y + 10);
  await add(page, "Larger.");
  const marker = button(page.locator(".surface"), "Pin 1");
  await expect(marker).toBeVisible();
  await button(page, "Request changes").click();
  expect(batchIn(await easel.wait()).comments).toMatchObject([{ route: "/shop", element: '#buy "Buy"' }]);

  await draw();
  await site(page).getByText("About").click();
  await expect(marker).toBeHidden();
  const list = page.getByRole("region", { name: "Comments" });
  await expect(list.getByText("Outdated")).toHaveCount(0);
  await list.getByRole("button", { name: /#buy/ }).click();
  await expect(site(page).getByRole("heading")).toHaveText("/shop");
  await expect(marker).toBeVisible();
  await dev.push("remove");
  await expect(list.getByText("Outdated")).toBeVisible();
});

test("html has the widths of devices, and scales to fit", async ({ easel, page }) => {
  writeFileSync(join(easel.project, "page.html"), '<div style="height:400px">Page</div>');
  await easel.show("h", { type: "html", source: "page.html", width: "phone" });
  const frame = page.locator("iframe");
  const inner = () =>
    site(page)
      .frameLocator("iframe")
      .getByText("Page")
      .evaluate(() => innerWidth);
  await expect.poll(inner).toBe(390);
  await page.setViewportSize({ width: 500, height: 800 });
  await button(page, "Tablet").click();
  await expect.poll(inner).toBe(820);
  await expect(async () => {
    const [box, room] = [await frame.boundingBox(), await page.locator(".html").boundingBox()];
    expect(box.width).toBeCloseTo(room.width, -0.5);
    expect(room.height).toBeCloseTo((400 * box.width) / 820, -0.5);
  }).toPass({ timeout: 15_000 });
  await button(page, "Full width").click();
  await expect.poll(inner).toBeLessThan(500);
});
