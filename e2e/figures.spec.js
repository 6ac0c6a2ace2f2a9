// Tabs, highlighted code, diffs, images and diagrams.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./easel.js";
import { buttonIn, form, stack, tab, text } from "./nodes.js";

const miscounted = (name) => `--- a/${name}\n+++ b/${name}\n@@ -1,9 +1 @@\n same\n\n-x\n+y\n`;
const svg = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="80"/>`;

test("tabs keep the user's place, code and diffs are highlighted, and libraries load only when used", async ({
  easel,
  page,
}) => {
  const libraries = [];
  page.on("request", (request) => libraries.push(...(request.url().match(/echarts|mermaid|hljs/) ?? [])));
  const tabs = (label, ...children) => ({
    type: "tabs",
    children: [
      { type: "tab", label: "Review", children: [form("review", { name: "Remark" })] },
      { type: "tab", label, children },
    ],
  });
  await easel.show("s", tabs("Changes", text("None yet")));
  await page.getByLabel("Remark").fill("Looks right");
  await tab(page, "Review").press("ArrowRight");
  await expect(page.getByText("None yet")).toBeVisible();
  await expect(page.getByLabel("Remark")).toBeHidden();
  expect(libraries).toEqual([]);

  const code = 'func main() { print("<img src=x>") }';
  await easel.render(
    "s",
    tabs(
      "Changes (3)",
      { ...text(code, "code"), language: "go" },
      { type: "diff", diff: "--- a/retry.go\n+++ b/retry.go\n@@ -7 +7 @@\n-const n = 3\n+const n = 5\n" },
      { type: "diff", diff: `${miscounted("a.txt")}\n${miscounted("b.txt")}` },
      { type: "diff", path: "notes.txt", old: "one\ntwo\n", new: "one\n<b>2</b>\n" },
      { type: "diff", diff: "only words" },
    ),
  );
  await expect(tab(page, "Changes (3)")).toHaveAttribute("aria-selected", "true");
  await expect(page.locator("pre .hljs-keyword")).toHaveText("func");
  await expect(page.locator("pre")).toHaveText([code, /only words/]);
  await expect(page.locator(".diff-title")).toHaveText([
    "retry.go +1 −1",
    "a.txt +1 −1",
    "b.txt +1 −1",
    "notes.txt +1 −1",
  ]);
  await expect(page.getByRole("deletion")).toHaveText(["const n = 3", "x", "x", "two"]);
  await expect(page.getByRole("insertion")).toHaveText(["const n = 5", "y", "y", "<b>2</b>"]);
  await expect(page.locator('[data-new="7"] .hljs-keyword')).toHaveText("const");
  expect(libraries).toEqual(["hljs"]);
  await expectAccessible(page);
  await buttonIn(page, "Theme").click();
  await expectAccessible(page);
  await tab(page, "Review").click();
  await expect(page.getByLabel("Remark")).toHaveValue("Looks right");
});

test("a diagram's pie has the colours of a chart's, in light and dark", async ({ easel, page }) => {
  await easel.show(
    "s",
    stack(
      { type: "chart", kind: "pie", x: "os", rows: [{ os: "linux" }, { os: "mac" }] },
      { type: "diagram", mermaid: 'pie\n "linux": 2\n "mac": 1' },
    ),
  );
  const fills = (selector) =>
    page.locator(selector).evaluateAll((paths) => paths.map((path) => getComputedStyle(path).fill));
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-color-mode", colorScheme);
    await expect(async () => {
      const slices = await fills(".diagram-drawing path");
      expect(slices).toHaveLength(2);
      expect(await fills(".chart-plot path")).toEqual(expect.arrayContaining(slices));
    }).toPass();
  }
});

test("images and diagrams zoom, and the agent hears of those that cannot be drawn", async ({
  easel,
  page,
}) => {
  const file = join(easel.project, "flame.svg");
  writeFileSync(file, svg(200));
  const figures = stack(
    { type: "image", src: "flame.svg", alt: "Flame graph" },
    { type: "image", src: `data:image/svg+xml;base64,${btoa(svg(50))}`, caption: "Inline" },
    {
      type: "diagram",
      title: "Checkout",
      mermaid: 'flowchart LR\n Cart --> Pay["Pay <img src=x onerror=alert(1)>"]\n click Cart "javascript:1"',
    },
  );
  await easel.show("s", figures);
  const flame = page.getByRole("img", { name: "Flame graph" });
  await expect(flame).toHaveJSProperty("naturalWidth", 200);
  await expect(page.getByRole("img", { name: "Inline" })).toHaveJSProperty("naturalWidth", 50);
  const diagram = page.getByRole("figure", { name: "Checkout" });
  await expect(diagram.locator("text", { hasText: "Cart" })).toBeVisible();
  await expect(diagram.locator("img, image, [onerror], [href^=javascript]")).toHaveCount(0);
  await expectAccessible(page);

  writeFileSync(file, svg(3000));
  await easel.render("s", figures);
  await expect(flame).toHaveJSProperty("naturalWidth", 3000);
  await flame.click();
  const dialog = page.getByRole("dialog");
  await buttonIn(dialog, "1:1").click();
  await expect(dialog.getByRole("status")).toHaveText("100%");
  await page.keyboard.press("+");
  await expect(dialog.getByRole("img", { name: "Flame graph" })).toHaveCSS("width", "4500px");
  await expectAccessible(page);
  await easel.render("later", { type: "divider" });
  await expect(page.getByRole("tab", { name: "later" })).toHaveAttribute("aria-selected", "false");
  await page.keyboard.press("Escape");
  await expect(dialog).toHaveCount(0);
  await buttonIn(page, "Zoom Checkout").press("Enter");
  await expect(dialog.locator("text", { hasText: "Cart" })).toBeVisible();
  await page.keyboard.press("Escape");

  const { problems = [] } = await easel.render(
    "s",
    stack(
      { type: "diagram", id: "flow", mermaid: "flowchart LR\n  A --> (((" },
      { type: "image", id: "cut", src: "data:image/png;base64,iVBORw0KGgo=" },
    ),
  );
  await expect(page.getByText("This diagram could not be drawn.")).toBeVisible();
  await expect(page.getByText("This image cannot be shown.")).toBeVisible();
  await expect(async () => {
    problems.push(...((await easel.call("read_ui")).problems ?? []));
    expect(problems).toContainEqual(expect.stringMatching(/diagram "flow": .*line 2/));
    expect(problems).toContainEqual(expect.stringMatching(/image "cut": Its data is damaged/));
  }).toPass();
});

test("a sequence diagram's rect is only a tint where it would hide the text", async ({ easel, page }) => {
  const mermaid = "sequenceDiagram\nrect rgb(191, 223, 255)\nA->>B: Hello\nend";
  await easel.show("s", { type: "diagram", mermaid });
  const backdrop = page.locator(".diagram rect.rect");
  await expect(backdrop).toHaveCSS("fill-opacity", "1");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(backdrop).toHaveCSS("fill-opacity", "0.16");
});
