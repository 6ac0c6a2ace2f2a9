// Easel from another machine.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumPath } from "./chromium.js";
import { expect } from "./easel.js";
import { test } from "./remote.js";
import { button, comment } from "./review.js";

test.use({
  ignoreHTTPSErrors: true,
  launchOptions: { executablePath: chromiumPath(), args: ["--host-resolver-rules=MAP box.test 127.0.0.1"] },
});

const guest = (_, response) =>
  response.writeHead(200, { "Content-Type": "text/html" }).end("<h1>A canvas</h1>");
const mockup = {
  type: "html",
  html: `<button onclick="parent.postMessage({type:'a2ui:action',action:'pressed'},'*')">Press</button>`,
};

/** Two projects, a canvas, a mock-up and a review, in the one tab. */
async function workInBoth({ easel, other, canvases, page }) {
  await canvases.open("viewer", "v", { url: await canvases.serve(guest), title: "Board" });
  await expect(canvases.view("Board").getByRole("heading")).toHaveText("A canvas");
  await easel.render("mock", mockup);
  await page.frameLocator('iframe[title="mock"]').frameLocator("iframe").getByRole("button").click();
  expect(await easel.wait()).toContain("[canvas: pressed]");

  await other.render("plan", { type: "text", content: "Retry every refund." }, { review: true });
  await page.getByRole("button", { name: "Go to billing" }).click();
  await comment(page, "How often?", "every refund");
  await button(page, "Request changes").click();
  expect(await other.wait()).toMatch(/"verdict":"changes".*How often\?/);
}

test("everything works through one forwarded port of another number, or the socket", async ({
  easel,
  other,
  canvases,
  page,
  context,
  forward,
}) => {
  canvases.install("viewer");
  easel.env.SSH_CONNECTION = "10.0.0.1 50000 10.0.0.2 22";
  const first = await easel.render("hello", { type: "text", content: "Hello" }, { wait: true });
  const link = new URL(await easel.ownerLink());
  link.port = await forward(first.forward.match(/ -L \d+:(\S+)/)[1]);
  const ports = new Set();
  context.on("request", (request) => ports.add(new URL(request.url()).port));
  page.on("websocket", (socket) => ports.add(new URL(socket.url()).port));
  await page.goto(link.href);
  await workInBoth({ easel, other, canvases, page });
  expect([...ports].filter(Boolean)).toEqual([link.port]);

  link.port = await forward(join(easel.env.EASEL_HOME, "gateway", "easel.sock"));
  await page.goto(link.href);
  await canvases.tab("Board").click();
  await expect(canvases.view("Board").getByRole("heading")).toHaveText("A canvas");
});

test("everything works behind an HTTPS proxy, where a canvas says which port to forward", async ({
  easel,
  other,
  canvases,
  page,
  reverseProxy: proxy,
}) => {
  canvases.install("viewer");
  await other.render("holder", { type: "text", content: "This one holds the port, and knows of no proxy." });
  easel.args = ["--public-url", proxy.origin];
  const { page: link } = await easel.render("hello", { type: "text", content: "Hello" });
  expect(link).toMatch(`${proxy.origin}/#token=`);
  proxy.target = JSON.parse(readFileSync(join(easel.env.EASEL_HOME, "gateway", "keys.json"))).port;
  await page.goto(easel.stderr.match(/https:\S+/)[0]);
  await workInBoth({ easel, other, canvases, page });
  await page.goBack();
  await canvases.tab("Board").click();
  await expect(page.getByText(/Forward port \d+/)).toBeVisible();
  expect((await easel.raw("capture_ui", { surface_id: "hello" })).content.map(({ type }) => type)).toContain(
    "image",
  );
});
