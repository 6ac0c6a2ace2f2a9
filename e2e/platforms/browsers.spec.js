// One walk through the page, for Firefox and WebKitGTK. Chromium's tests hold the details.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { binary, expect } from "../easel.js";
import { button, form, INLINE, stack, text } from "../nodes.js";
import { numbered, repository } from "../repository.js";
import { batchIn } from "../review.js";
import { test } from "./tab.js";
import { openApp, wrap } from "./wrap.js";

const PLAN = `# Retries

Payments are tried **three times** before they fail.

> [!NOTE]
> The delay is $2^n$ seconds.

- [x] Measure
- [ ] Ship

\`\`\`go
func retry() {}
\`\`\`

\`\`\`mermaid
flowchart LR
  Cart --> Receipt
\`\`\`
`;
const RUNS = "job,state,secs\nlint,ok,10\ntest,failed,31\ntest,ok,38\nbuild,ok,120.5\n";
const DASHBOARD = stack(
  { type: "filters", fields: ["state", "secs"] },
  { type: "metric", label: "Total", source: "runs.csv", y: "secs" },
  { type: "chart", kind: "bar", source: "runs.csv", x: "job", y: "secs", aggregate: "sum", filter: true },
  { type: "table", source: "runs.csv" },
);
const BARS = '[role=application] path[fill="#4147d5"]';
const MESSAGE_BOX = "textarea[aria-label=Message]";

/** A page that is one button, so that a click on its frame presses it. */
const wholeButton = (onclick) =>
  `<button style="position:fixed;inset:0;width:100%;height:100%" onclick="${onclick}">Press</button>`;
const post = (action) => `parent.postMessage({type:'a2ui:action',action:'${action}'},'*')`;

async function show(easel, component, more) {
  await easel.render("s", component, more);
  await easel.page.goto(await easel.ownerLink());
}

/** Serves a page that says when it has loaded, and when it is pressed. */
async function site(canvases) {
  const asked = [];
  const url = await canvases.serve((request, response) => {
    asked.push(request.url);
    const html = `${wholeButton("fetch('/pressed/' + localStorage.kept)")}
      <script>localStorage.kept = "kept"; fetch("/loaded")</script>`;
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html>${html}`);
  });
  return { url, asked };
}

async function comment(page, words) {
  await page.box("textarea:focus", "Comment");
  await page.type(words);
  await page.press("Control", "Enter");
}

test("markdown is drawn, and dragging over its words comments on them", async ({ easel, page }) => {
  await show(easel, text(PLAN), { review: true });
  await page.texts(".surface .hljs-keyword").toEqual(["func"]);
  await page.box(".surface .katex-html");
  await page.texts("svg text").toContain("Receipt");

  const words = await page.box(".surface strong", "three times");
  await page.drag(words, 0.01, words, 0.99);
  await page.click("button", "Comment");
  await comment(page, "make it five");
  await expect
    .poll(() => page.evaluate(() => [...(CSS.highlights.get("comment") ?? [])].map(String)))
    .toEqual(["three times"]);
  await page.click("button", "Request changes");
  expect(batchIn(await easel.wait())).toMatchObject({
    verdict: "changes",
    comments: [{ quote: "three times", text: "make it five" }],
  });
});

test("a diff takes a comment on dragged lines, and a verdict", async ({ easel, page }) => {
  const file = (word) => ({ "retry.go": numbered(30, (n) => `var v${n} = "${n === 12 ? word : "same"}"`) });
  repository(easel, file("before")).write(file("after"));
  await show(easel, { type: "diff", git: "worktree" }, { review: true });
  const gutter = (line) => page.box(`[data-side=new][data-line="${line}"] button`);
  await page.drag(await gutter(12), 0.5, await gutter(13), 0.5);
  await comment(page, "name this");
  await page.box("[aria-label=Changes] article");
  await page.click("button", "Approve");
  expect(batchIn(await easel.wait())).toMatchObject({
    verdict: "approve",
    comments: [{ path: "retry.go", side: "new", line: 12, end_line: 13, text: "name this" }],
  });
});

test("filters, a chart and a table act on each other", async ({ easel, page }) => {
  writeFileSync(join(easel.project, "runs.csv"), RUNS);
  await show(easel, DASHBOARD);
  await page.texts(".metric-value").toEqual(["199.5"]);
  await page.click("th button", "secs");
  await page.texts("[data-row] td:first-child").toEqual(["lint", "test", "test", "build"]);
  await page.click("input", "ok");
  await page.texts(".metric-value").toEqual(["168.5"]);
  await page.click("input", "secs to");
  await page.type("99.5");
  await page.texts(".metric-value").toEqual(["48"]);
  await page.texts(BARS).toHaveLength(2);
  await page.click(BARS);
  await page.texts("[data-row] td:first-child").toEqual(["lint"]);
  await page.click("button", "Distribution of secs");
  await page.texts("[role=dialog], dialog").toEqual([expect.stringContaining("Min 10")]);
});

test("a form's steps, slider, rank, times, code and file give their answers", async ({ easel, page }) => {
  await show(
    easel,
    form(
      "plan",
      { name: "env", type: "radio", options: ["staging", "live"], other: true, step_title: "Where" },
      { name: "share", type: "slider", max: 1, step: 0.1, default: 0.2, step_title: "How" },
      { name: "order", type: "rank", options: ["a", "b", "c"] },
      { name: "at", type: "time", default: "17:05" },
      { name: "start", type: "datetime", default: "2027-07-01T10:00:00Z" },
      { name: "query", type: "code", language: "sql", default: "select 1" },
      { name: "files", type: "file" },
    ),
  );
  await page.click("input", "Other");
  await page.box("input:not([type=radio]):focus");
  await page.type("canary");
  await page.click("button", "Next");
  await page.box("[type=range]:focus");
  await page.press("ArrowRight");
  await page.drag(await page.box(".rank li", "a"), 0.5, await page.box(".rank li", "c"), 0.5);
  await page.click(".cm-content");
  await page.press("Control", "End");
  await page.type(" limit 2");
  writeFileSync(join(easel.root, "notes.txt"), "Notes");
  await page.driver.upload("[type=file]", join(easel.root, "notes.txt"));
  await page.box("button", "Remove notes.txt");
  await page.click("button", "Submit");

  const { files, ...answers } = JSON.parse(/^\[canvas: plan\] (.*)/.exec(await easel.wait())[1]);
  expect(answers).toEqual({
    env: "canary",
    share: 0.3,
    order: ["b", "c", "a"],
    at: "17:05",
    start: "2027-07-01T12:00:00+02:00",
    query: "select 1 limit 2",
  });
  expect(files.map((path) => readFileSync(path, "utf8"))).toEqual(["Notes"]);
});

test("html sends for a click, and is held without one", async ({ easel, page }) => {
  const html = `${wholeButton(post("pressed"))}<script>${post("unasked")}</script>`;
  await show(easel, { type: "html", height: 200, html });
  await page.box("button", "Discard");
  await page.click(".surface iframe");
  expect(await easel.wait()).toBe('[canvas: pressed] {}\n{"surface_id":"s","source":"html"}');
});

test("a canvas has an origin of its own, and takes a click", async ({ easel, canvases, page }) => {
  const { url, asked } = await site(canvases);
  canvases.install("viewer");
  const opened = await easel.call("open_canvas", { canvasId: "viewer", instanceId: "v", input: { url } });
  await page.goto(opened.page);
  await expect.poll(() => asked).toContain("/loaded");
  await page.click("iframe");
  await expect.poll(() => asked).toContain("/pressed/kept");
  const address = await page.with("iframe", "", ([frame]) => frame.src);
  expect(address).toMatch(/^http:\/\/\w+\.localhost:/);
});

test("a preview waits for the owner, and then takes a click and a pin", async ({ easel, canvases, page }) => {
  const { url, asked } = await site(canvases);
  await show(easel, { type: "preview", url, width: "phone" }, { review: true });
  await page.click("button", "Allow");
  await expect.poll(() => asked).toContain("/loaded");
  await page.click(".surface iframe");
  await expect.poll(() => asked).toContain("/pressed/kept");
  const frame = await page.box(".surface iframe");
  await page.click("button", "Add pin");
  await page.clickAt(frame);
  await comment(page, "smaller");
  await page.click("button", "Request changes");
  expect(batchIn(await easel.wait()).comments).toMatchObject([{ route: "/", element: 'button "Press"' }]);
});

test("an MCP App sends for a click, and is held without one", async ({ easel, page }) => {
  await easel.start();
  const shop = await wrap(easel, process.execPath, resolve("e2e/app-server.js"));
  await page.goto(await openApp(shop, "pushy"));
  await page.box("button", "Discard");
  await page.clickAt({ ...(await page.box(".app iframe")), width: 50, height: 36 }); // its button is in the corner
  expect(await easel.wait()).toBe('Ship it\n{"source":"app","server":"shop","tool":"pushy"}');
  await shop.close();
});

test("Sessions leads to another project's question, and back to a draft", async ({ easel, other, page }) => {
  await show(easel, text("The plan"));
  await page.click(MESSAGE_BOX);
  await page.type("not sent yet");
  await other.render("q", stack(text("Refund them all?"), button("Yes", "yes")), INLINE);
  await expect.poll(() => page.evaluate(() => document.title)).toBe("(1) checkout-service · Easel");
  await page.click("button", "Sessions");
  await page.click("li a", "billing");
  await page.click("button", "Yes");
  expect(await other.wait()).toContain("[canvas: yes]");
  await page.evaluate(() => history.back());
  await page.texts(".surface").toEqual(["The plan"]);
  await expect.poll(() => page.with(MESSAGE_BOX, "", ([box]) => box.value)).toBe("not sent yet");
});

test("a message sent while Easel is down arrives after its restart", async ({ easel, page }) => {
  await show(easel, text("Hello"));
  await page.texts(".surface").toEqual(["Hello"]);
  await easel.kill();
  await page.click(MESSAGE_BOX);
  await page.type("are you back");
  await page.press("Enter");
  expect(await easel.wait()).toBe("are you back");
  await easel.render("s", text("Back again"));
  await page.texts(".surface").toEqual(["Back again"]);
});

test("an export works from a file, with no Easel", async ({ easel, page }) => {
  writeFileSync(join(easel.project, "runs.csv"), RUNS);
  await easel.render("s", stack(...DASHBOARD.children, text(PLAN)));
  await easel.stop();
  const file = join(easel.root, "s.html");
  execFileSync(binary, ["export", "-o", file], { cwd: easel.project, env: easel.env });
  await page.goto(pathToFileURL(file).href);
  await page.texts(".metric-value").toEqual(["199.5"]);
  await page.texts(BARS).toHaveLength(3);
  await page.texts("svg text").toContain("Receipt");
  await page.click("th button", "secs");
  await page.click("th button", "secs");
  await page.texts("[data-row] td:first-child").toEqual(["build", "test", "test", "lint"]);
});
