// Draws the manual's examples and takes its pictures. `make pictures` writes them to docs/img.

import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "./easel.js";
import { buttonIn, panel, say, stack, text } from "./nodes.js";
import { lineOf, repository } from "./repository.js";
import { add } from "./review.js";

const FILES = "testdata/manual";

test.use({ deviceScaleFactor: 2, reducedMotion: "reduce" });

/** The first JSON example under a heading of a page in docs. */
function example(page, heading) {
  const section = readFileSync(join("docs", page), "utf8").split(`# ${heading}\n`)[1];
  return JSON.parse(section.match(/```json\n(.*?)```/s)[1]);
}

/** Saves the window, or a part of it, once it has stopped changing. Playwright's own screenshots have no WebP. */
async function save(page, name, clip = { x: 0, y: 0, ...page.viewportSize() }) {
  const devtools = await page.context().newCDPSession(page);
  const options = { format: "webp", quality: 80, clip: { ...clip, scale: 2 } };
  let [before, picture] = [];
  await page.mouse.move(0, 0);
  await expect
    .poll(async () => {
      [before, picture] = [picture, (await devtools.send("Page.captureScreenshot", options)).data];
      return before === picture;
    })
    .toBe(true);
  const folder = process.env.EASEL_SCREENSHOTS ?? test.info().outputDir;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.webp`), picture, "base64");
}

/** Saves the window in light and dark, while the agent waits for the user. */
async function saveBothThemes(easel, name) {
  const { page } = easel;
  const waiting = easel.wait(40);
  await expect(page.getByText(/listening/i)).toBeVisible();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await save(page, `${name}-${colorScheme}`);
  }
  await say(page, "Thanks");
  await waiting;
}

/** Draws, and opens the owner's page, which may allow a preview. */
async function show(easel, call) {
  await easel.call("render_ui", call);
  if (easel.page.url() === "about:blank") await easel.page.goto(await easel.ownerLink());
}

test.beforeEach(({ easel }) => {
  easel.name = "Your agent";
  cpSync(FILES, easel.project, { recursive: true });
});

test("a review", async ({ easel, page }) => {
  await page.setViewportSize({ width: 1100, height: 820 });
  const retrying = readFileSync(join(FILES, "src/retry.go"), "utf8");
  const { git, write } = repository(easel, {
    "src/retry.go": `package payments\n\nimport (\n\t"context"\n\t"time"\n)\n\n// Charge bills an order.\nfunc Charge(ctx context.Context, order Order) error {\n\treturn gateway.Charge(ctx, order)\n}\n`,
  });
  git("checkout", "-qb", "retry");
  write({ "src/retry.go": retrying });
  const call = example("guide.md", "Review a branch");
  await show(easel, call);

  await lineOf(page, "src/retry.go", 11).getByRole("button").click();
  await add(page, "This never ends if the gateway stays busy. Should it give up?");
  await buttonIn(page, "Send comments").click();
  expect(await easel.wait()).toContain('"path":"src/retry.go","side":"new","line":11');
  const reply = { comment: "c1", text: "Yes. I suggest five tries, and stopping when `ctx` is done." };
  await easel.call("update_ui", { surface_id: call.surface_id, replies: [reply] });
  await expect(page.getByText("I suggest five tries").first()).toBeVisible();
  await saveBothThemes(easel, "review");
});

test("a dashboard", async ({ easel, page }) => {
  await page.setViewportSize({ width: 1100, height: 820 });
  await show(easel, example("guide.md", "Explore a file"));
  await expect(panel(page).getByRole("application").locator("svg")).toHaveCount(2);
  await expect(panel(page).getByText("168 rows")).toBeVisible();
  await saveBothThemes(easel, "dashboard");
});

/** What shows that each component's example has been drawn: a text, or a locator. */
const DRAWN = {
  card: "All checks passed.",
  stack: "Not yet",
  columns: "Serving from three regions.",
  tabs: "Two packages got slower.",
  tab: "Two packages got slower.",
  text: "go test ./ledger",
  badge: "3 flaky tests",
  metric: "11m 04s",
  chart: (surface) => surface.getByRole("application").locator("svg"),
  filters: "168",
  image: (surface) => surface.getByRole("img", { name: /Flame graph/ }),
  diff: "const tries = 5",
  diagram: (surface) => surface.locator("svg").getByText("Receipt"),
  log: "TestRefund",
  list: "Publish the notes",
  progress: "Indexing",
  divider: "Below",
  table: "184.2",
  button: "Roll back",
  form: "Tell the team",
  html: (surface) => surface.frameLocator("iframe").frameLocator("iframe").getByText("30 days"),
  preview: (surface) => surface.frameLocator("iframe").getByText("$12 a month"),
};

test("each component", async ({ easel, page }) => {
  await page.setViewportSize({ width: 660, height: 1100 });
  const headings = readFileSync("docs/components.md", "utf8").match(/(?<=^### )[a-z]+$/gm);
  expect(Object.keys(DRAWN)).toEqual(headings);
  const site = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(readFileSync(join(FILES, "mockups/checkout/index.html")));
  }).unref();
  await once(site.listen(0, "127.0.0.1"), "listening");
  const completed = {
    filters: (node) =>
      stack(node, { type: "metric", label: "Runs", source: "out/runs.csv", aggregate: "count" }),
    divider: (node) => stack(text("Above"), node, text("Below")),
    preview: (node) => ({ ...node, url: `http://127.0.0.1:${site.address().port}/pricing`, height: 200 }),
  };

  for (const [type, drawn] of Object.entries(DRAWN)) {
    await test.step(type, async () => {
      const node = example("components.md", type);
      await show(easel, { surface_id: type, component: completed[type]?.(node) ?? node });
      await expect(page.getByRole("tab", { name: type, exact: true })).toBeVisible();
      const surface = panel(page).locator(".surface");
      if (type === "preview") await buttonIn(surface, "Allow").click();
      await expect(
        (typeof drawn === "string" ? surface.getByText(drawn) : drawn(surface)).first(),
      ).toBeVisible();
      const { y, height } = await surface.boundingBox();
      await save(page, type, { x: 0, y, width: 660, height });
      expect((await easel.call("close_ui", { surface_id: type })).problems).toBeUndefined();
    });
  }
  site.close();
});
