// The page's own guards. Those of html components are in html.spec.js, and the server's in internal/web.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "./canvas.js";
import { expect } from "./easel.js";
import { button, buttonIn, card, form, message, panel, say, tab, text } from "./nodes.js";

const markup = '<img src="x"><b>1 & 2</b>';
// Markdown draws harmless tags, such as those above.
const notAllowed = '<iframe src="x"></iframe><button>1 & 2</button>';
const elements = (page) => page.locator('img[src="x"], b:text-is("1 & 2")');

test("markup stays text in the basic components, and in messages", async ({ easel, page }) => {
  const everywhere = card(
    markup,
    ...["heading", "subheading", "caption", "code"].map((variant) => text(markup, variant)),
    { type: "badge", label: markup },
    text(notAllowed),
    { type: "list", items: [notAllowed] },
    { type: "progress", value: 5, label: markup },
    button(markup, "go"),
    form("save", { name: "a", label: markup, help: markup }),
    text("[script](javascript:void(0)) [page](/frame) ![picture](http://127.0.0.1:1/p.png)"),
  );
  await easel.show("s", everywhere, { title: markup });
  await expect(panel(page).getByText(markup, { exact: true })).toHaveCount(10);
  await expect(panel(page).getByText(notAllowed, { exact: true })).toHaveCount(2);
  await expect(tab(page, markup)).toBeVisible();
  await expect(page.getByRole("link")).toHaveText(["page", "picture"]);
  await expect(page.getByRole("link", { name: "page" })).toHaveAttribute("href", "#");

  await panel(page).getByRole("textbox").fill(markup);
  await buttonIn(page, "Submit").click();
  expect(await easel.wait()).toBe(`[canvas: save] ${JSON.stringify({ a: markup })}\n{"surface_id":"s"}`);
  await say(page, markup);
  expect(await easel.wait()).toBe(markup);
  await expect(message(page, markup)).toHaveCount(2);
  await expect(page.locator("img, b")).toHaveCount(0);
});

test("markup stays text in data and figures", async ({ easel, page }) => {
  const quoted = `"${markup.replaceAll('"', '""')}"`;
  writeFileSync(join(easel.project, "a.csv"), `${quoted},n\n${quoted},1\n`);
  const formats = ["number", "badge", "link"];
  const pixel = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
  const shown = [
    [4, { type: "metric", label: markup, value: markup, delta: markup, caption: markup }],
    [2, { type: "tabs", children: [{ type: "tab", label: markup, children: [text(markup, "caption")] }] }],
    [1, { type: "image", src: pixel, alt: markup, caption: markup }],
    [2, { type: "diff", old: "", new: markup, path: markup }],
    [1, { type: "text", variant: "code", language: "html", content: markup }],
    [2, form("pick", { name: "a", label: markup, type: "radio", options: [markup] })],
    [2, { type: "table", source: "a.csv" }],
    [
      8,
      {
        type: "table",
        title: markup,
        columns: formats.map((format) => ({ key: format, label: markup, format })),
        rows: [
          [markup, markup, markup],
          [1, "", "javascript:void(0)"],
        ],
        row_actions: [{ label: markup, action: "go" }],
      },
    ],
    [1, { type: "diagram", title: markup, mermaid: `flowchart LR\n  A["<img src='x'>Drawn"]` }],
    [2, { type: "chart", kind: "bar", title: markup, x: "x", y: "y", rows: [{ x: markup, y: 1 }] }],
  ];
  for (const [places, component] of shown) {
    await test.step(component.type, async () => {
      await easel.show("s", component);
      const literal = async () => (await panel(page).first().textContent()).split(markup).length - 1;
      await expect.poll(literal).toBeGreaterThanOrEqual(places);
      if (component.type === "diagram") await expect(panel(page).getByText("Drawn")).toBeVisible();
      await expect(elements(page)).toHaveCount(0);
      await expect(page.getByRole("link")).toHaveCount(0);
    });
  }
  await panel(page).getByRole("application").hover();
  await expect.poll(() => panel(page).getByText(markup).count()).toBeGreaterThan(2);
  await expect(elements(page)).toHaveCount(0);
});

test("a canvas cannot reach the page or learn its token", async ({ canvases, page }) => {
  canvases.install("viewer");
  const url = await canvases.serve((_, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html><p>Guest</p>"),
  );
  const link = new URL((await canvases.open("viewer", "v", { url, title: "Guest" })).page);
  const frame = await canvases.frame("Guest");

  const outcomes = await frame.evaluate(
    async ({ origin, host }) => {
      const tries = {
        document: () => top.document.title,
        storage: () => top.localStorage.length,
        navigate: () => top.location.replace("about:blank"),
        fetch: () => fetch(`${origin}/`),
        rows: () => fetch(`${origin}/rows`, { method: "POST" }),
        socket: () =>
          new Promise((onopen, onerror) =>
            Object.assign(new WebSocket(`ws://${host}/ws`), { onopen, onerror }),
          ),
      };
      const reached = [];
      for (const [name, attempt] of Object.entries(tries)) {
        try {
          await attempt();
          reached.push(name);
        } catch {}
      }
      return {
        reached,
        known: JSON.stringify([
          location.href,
          document.referrer,
          document.cookie,
          localStorage,
          sessionStorage,
        ]),
      };
    },
    { origin: link.origin, host: link.host },
  );
  expect(outcomes.reached).toEqual([]);
  expect(outcomes.known).not.toContain(link.hash.slice(-26));

  const refused = page.waitForEvent("console", (line) => line.text().includes("frame-ancestors"));
  await frame.evaluate(
    (src) => document.body.append(Object.assign(document.createElement("iframe"), { src })),
    link.href,
  );
  await refused;
});
