// The theme in a canvas's document, and what else its proxy must keep working.

import axe from "axe-core";
import { test as base } from "./canvas.js";
import { expect } from "./easel.js";

const test = base.extend({
  host: async ({ canvases, page }, use) => {
    canvases.install("viewer");
    let shown = 0;
    const switchTo = (colorScheme) => page.emulateMedia({ colorScheme });
    await use({
      serve: (handler) => canvases.serve(handler),
      switchTo,
      /** Shows a URL in place of what was shown, and returns the frame once it has loaded. */
      async show(url, mode) {
        await switchTo(mode);
        if (shown) await expect(page.locator("html")).toHaveAttribute("data-color-mode", mode);
        const title = `Canvas ${++shown}`;
        await canvases.open("viewer", "viewer", { url, title });
        return canvases.frame(title);
      },
    });
  },
});

const documented = `background-color-default border-color-default text-color-default text-color-muted
  color-focus-outline font-sans font-mono font-weight-semibold text-body-medium leading-body-medium
  true-color-red true-color-red-muted true-color-blue true-color-blue-muted`;
const common = `color-white background-color-muted border-color-muted text-title-medium text-title-large
  true-color-green true-color-orange true-color-purple true-color-yellow color-canvas-subtle`;

/** A canvas whose own first script, which comes before any paint, notes what it finds. */
const probe = `function look() {
  const style = getComputedStyle(document.documentElement);
  return {
    missing: ${JSON.stringify(`${documented} ${common}`.split(/\s+/))}.filter((name) => !style.getPropertyValue("--" + name)),
    marks: [document.documentElement, document.body].map((element) => ({ ...element.dataset, class: element.className })),
    address: location.pathname + location.search + location.hash,
    standards: document.compatMode === "CSS1Compat",
    scripts: document.scripts.length,
  };
}
var first = look(), messages = [];
addEventListener("message", (event) => messages.push(event.data));`;

const canvas =
  ({ headers, head = "", script = `<script nonce="own">${probe}</script>`, body = "" } = {}) =>
  (request, response) => {
    if (request.url === "/probe.js")
      return response.writeHead(200, { "Content-Type": "text/javascript" }).end(probe);
    response.writeHead(200, { "Content-Type": "text/html", ...headers });
    response.end(`<!doctype html><html><head>${head}</head><body>${script}${body}`);
  };

function themed(mode, address) {
  const marks = {
    colorMode: mode,
    themeTone: mode,
    lightTheme: "light",
    darkTheme: "dark",
    themeSource: "easel",
    visualMode: "default",
    class: "pointer-on-hover",
  };
  return { missing: [], marks: [marks, marks], address, standards: true, scripts: 1 };
}

const csp = (policy) => ({ "Content-Security-Policy": policy });

test("the theme is there before a canvas's first script, whatever its policy", async ({ host }) => {
  const policies = {
    none: {},
    nonce: { headers: csp("default-src 'none'; script-src 'nonce-own'; style-src 'nonce-own'") },
    self: { headers: csp("default-src 'self'"), script: '<script src="/probe.js"></script>' },
    inline: { headers: csp("default-src 'unsafe-inline'"), script: `<script>${probe}</script>` },
    meta: { head: `<meta http-equiv="Content-Security-Policy" content="default-src 'nonce-own'">` },
    unframeable: { headers: { "X-Frame-Options": "DENY" } },
  };
  for (const [index, [name, options]] of Object.entries(policies).entries()) {
    const [mode, address] = index % 2 ? ["light", "/"] : ["dark", "/app?token=a%20b#/route?x=1&y"];
    const frame = await host.show((await host.serve(canvas(options))) + address, mode);
    expect(await frame.evaluate("first"), name).toEqual(themed(mode, address));
  }
});

test("a change reaches the frame, its next page and a popped-out window", async ({
  host,
  canvases,
  page,
}) => {
  const frame = await host.show(await host.serve(canvas({ body: '<a href="/next">Next</a>' })), "dark");
  const window = await canvases.popOut();
  await window.emulateMedia({ colorScheme: "dark" });
  await expect(window.frameLocator("iframe").locator("html")).toHaveAttribute("data-color-mode", "dark");
  const popped = window.frames()[1];

  await page.getByRole("button", { name: "Theme" }).click();
  for (const view of [frame, popped])
    await expect.poll(() => view.evaluate("look()")).toEqual(themed("light", "/"));
  expect(await frame.evaluate("messages")).toEqual([]);

  await page.getByRole("button", { name: "Theme" }).click();
  await expect(frame.locator("html")).toHaveAttribute("data-color-mode", "dark");
  await frame.getByRole("link").click();
  await frame.waitForURL("**/next");
  expect(await frame.evaluate("first")).toEqual(themed("dark", "/next"));
});

test("a popped-out canvas keeps its theme and connection while Easel's page is closed", async ({
  easel,
  canvases,
  page,
}) => {
  await easel.call("extensions_manage", {
    operation: "scaffold",
    kind: "canvas",
    name: "todo",
    location: "user",
  });
  await easel.call("extensions_reload");
  const { page: link } = await canvases.open("todo", "a");
  await page.goto(link.replace("127.0.0.1", "localhost"));
  await page.getByRole("button", { name: "Theme" }).click();
  await expect(canvases.view("Todo").getByText("Nothing here yet")).toBeVisible();
  const window = await canvases.popOut();
  const popped = window.frameLocator("iframe");
  await expect(popped.getByText("Nothing here yet")).toBeVisible();
  await page.close();

  await easel.call("extensions_reload"); // which gives it another server and another token
  await canvases.act("a", "add_item", { text: "Still here" });
  await expect(popped.getByRole("checkbox", { name: "Still here" })).toBeVisible();
  await window.reload();
  await expect(popped.getByRole("checkbox", { name: "Still here" })).toBeVisible();
  await expect(popped.locator("html")).toHaveAttribute("data-color-mode", "dark");
});

test("only a canvas that uses the theme turns dark, and its colours stay readable", async ({ host }) => {
  const head =
    "<style>:root { --text-color-default: #000 } body { color: var(--text-color-default) }</style>";
  const follower = await host.show(await host.serve(canvas({ head })), "dark");
  await expect(follower.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(follower.locator("body")).not.toHaveCSS("color", "rgb(0, 0, 0)");

  const [outer, inner] = [canvas({ body: '<iframe src="/preview"></iframe>' }), canvas()];
  const server = await host.serve((request, response) =>
    (request.url === "/" ? outer : inner)(request, response),
  );
  const plain = await host.show(server, "dark");
  await expect(plain.locator("html")).toHaveCSS("color-scheme", "normal");
  expect((await plain.childFrames()[0].evaluate("first")).marks).toEqual([{ class: "" }, { class: "" }]);

  // These are the ways in which published canvases combine the colours.
  const samples = ["red", "orange", "yellow", "green", "blue", "purple"].map((name) => {
    const color = `var(--true-color-${name})`;
    return `<p style="color: ${color}">Text</p>
      <p style="color: ${color}; background: var(--true-color-${name}-muted)">Badge</p>
      <h1 style="color: #fff; background: ${color}">Button</h1>`;
  });
  const body = `<style>body { color: var(--text-color-default); background: var(--background-color-default) }</style>
    <p style="background: var(--color-canvas-subtle, #f6f8fa)">Card</p>${samples.join("")}`;
  const url = await host.serve(canvas({ body }));
  for (const mode of ["light", "dark"]) {
    const frame = await host.show(url, mode);
    await frame.evaluate(axe.source);
    const { passes, violations } = await frame.evaluate("axe.run({ runOnly: 'color-contrast' })");
    expect(violations.flatMap(({ nodes }) => nodes.map(({ html }) => html))).toEqual([]);
    expect(passes[0].nodes).toHaveLength(19);
  }
});

test("a second server's frame follows the mode, and a canvas in a window of its own waits for its extension", async ({
  host,
  canvases,
  page,
  context,
}) => {
  await canvases.visitAsOwner();
  const style = "<style>p { color: #000 } @media (prefers-color-scheme: dark) { p { color: #fff } }</style>";
  const second = await host.serve(canvas({ head: style, body: "<p>Preview</p>" }));
  const headers = csp("frame-src http://127.0.0.1:*");
  const frame = await host.show(
    await host.serve(canvas({ headers, body: `<h1>Back</h1><iframe src="${second}"></iframe>` })),
    "light",
  );
  await page.emulateMedia({ colorScheme: null }); // which would answer for every frame
  const preview = frame.frameLocator("iframe").getByText("Preview");
  await expect(preview).toHaveCSS("color", "rgb(0, 0, 0)");
  await page.getByRole("button", { name: "Theme" }).click();
  await expect(preview).toHaveCSS("color", "rgb(255, 255, 255)");

  const address = frame.url();
  await (await canvases.launcher()).getByRole("button", { name: "Disable viewer" }).click();
  await expect(page.getByText("viewer is turned off")).toBeVisible();
  const popped = await context.newPage();
  await popped.goto(address);
  await expect(popped.getByRole("heading")).toHaveText("Waiting for the canvas");

  await page.getByRole("button", { name: "Enable viewer" }).click();
  await expect(popped.getByRole("heading")).toHaveText("Back");
});
