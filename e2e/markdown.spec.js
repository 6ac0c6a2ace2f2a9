// Markdown as GitHub has it: in a surface, in the chat and in an export. ui/test/markdown.test.ts has the finer rules.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as chatTest } from "./chat/fixture.js";
import { fenced } from "./chat/page.js";
import { expect, expectAccessible, test } from "./easel.js";
import { buttonIn, log, panel, stack, text } from "./nodes.js";

const PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

const everything = [
  "---\ntitle: Rollout\n---",
  "# Plan",
  "Takes 2~4 days, ~~not 9~~, at $3 or $7. 这是**「要点」**吧<!-- private --> Set<Item> &copy; &#38;amp;",
  "Press <kbd>Esc</kbd>.[^why]",
  "> [!CAUTION]\n> It drops the index.",
  "- [x] Back up\n  - twice",
  "| Step | Note |\n|---|--:|\n| one | up<br>down |",
  "<details><summary>Trace</summary>\n\nat `run.go:9`\n\n</details>",
  "Sorting is $n \\log n$.\n\n$$\n\\frac{a}{b}\n$$",
  fenced("mermaid", "flowchart LR\n  A[read(file)] -->|again (2x)| B[Stored]"),
  "[^why]: It closes the box.",
].join("\n\n");

async function expectEverything(page, place) {
  const markdown = place.locator(".markdown");
  await expect(markdown.locator("svg text", { hasText: "read(file)" })).toBeVisible({ timeout: 20_000 });
  await expect(markdown.getByRole("row", { name: "title Rollout" })).toBeVisible();
  await expect(markdown.getByRole("heading")).toHaveText(["Plan"]);
  await expect(markdown.locator("p").first()).toHaveText(
    "Takes 2~4 days, not 9, at $3 or $7. 这是「要点」吧 Set<Item> © &amp;",
  );
  await expect(markdown.locator("del, strong, kbd")).toHaveText(["not 9", "「要点」", "Esc"]);
  await expect(markdown.getByRole("note")).toHaveText("CautionIt drops the index.");
  await expect(markdown.getByRole("checkbox")).toBeChecked();
  await expect(markdown.locator("td:has(br)")).toHaveCSS("text-align", "right");
  await expect(markdown.getByText("run.go:9")).toBeHidden();
  await markdown.getByText("Trace").click();
  await expect(markdown.getByText("run.go:9")).toBeVisible();
  await expect(markdown.locator("math")).toHaveCount(2);
  await expect(markdown.locator(".katex-html .mathnormal").first()).toHaveCSS("font-family", /KaTeX_Math/);
  expect(await page.evaluate(async () => (await document.fonts.load("italic 9px KaTeX_Math")).length)).toBe(
    1,
  );
  await expect(markdown.locator("li li")).toHaveAttribute("data-line", "15");

  await markdown.getByRole("link", { name: "Footnote 1" }).click();
  await expect(markdown.getByRole("listitem").filter({ hasText: "It closes the box." })).toBeFocused();
  await markdown.getByRole("link", { name: "Back to reference 1" }).click();
  await expect(markdown.locator("sup")).toBeFocused();
}

test("a surface and its export have all of GitHub's markdown", async ({ easel, page }) => {
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await easel.show("s", text(everything));
  await expectEverything(page, panel(page));
  await expectAccessible(page);

  const [download] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "Export").click()]);
  const file = join(easel.root, "s.html");
  await download.saveAs(file);
  await page.goto(pathToFileURL(file).href);
  await expectEverything(page, page);
  expect(errors).toEqual([]);
});

chatTest(
  "a streamed reply has it too, and draws a diagram only once its fence is closed",
  async ({ chat, page }) => {
    const turn = await chat.ask("Explain");
    const cut = everything.indexOf("(2x)");
    for (const chunk of everything.slice(0, cut).match(/.{1,23}/gs)) {
      turn.say(chunk);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await expect(log(page).locator(".code-block")).toContainText("|again");
    await expect(log(page).locator(".diagram")).toHaveCount(0);
    turn.say(everything.slice(cut));
    turn.end();
    await expectEverything(page, log(page));
  },
);

test("HTML runs nothing and fetches nothing, and prices load no library", async ({ easel, page }) => {
  await easel.show("s", text("Ready"));
  await expect(page.getByText("Ready")).toBeVisible();
  const origin = new URL(page.url()).origin;
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const source = [
    `<img src=x onerror="document.title='ran'"> <a href=" JavaScript:void 0">go</a> <script>document.title='ran'</script>`,
    `<p id="app" class="header" style="position:fixed" align="center"><img src="${origin}/logo.png" alt="Logo"></p>`,
    `[![Build](${origin}/badge.svg)](${origin}/ci) for $5 or $6`,
    `<picture><source media="(prefers-color-scheme: dark)" srcset="${origin}/dark.png"><img src="${PIXEL}" alt="Mark" width="30"></picture>`,
    "<form><input autofocus></form>",
  ];
  await easel.render("s", text(source.join("\n\n")));
  const markdown = panel(page).locator(".markdown");
  await expect(markdown.getByRole("link")).toHaveText(["Logo", "Build"]);
  await expect(markdown.getByRole("link", { name: "Build" })).toHaveAttribute("href", `${origin}/ci`);
  await expect(markdown.locator("script, form, input, [onerror], [id], [style], .header")).toHaveCount(0);
  await expect(markdown).toContainText("<script>document.title='ran'</script>");
  await expect(markdown.getByRole("img", { name: "Mark" })).toHaveCSS("width", "30px");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(markdown.getByRole("link", { name: "Mark" })).toHaveAttribute("href", `${origin}/dark.png`);
  expect(requests.filter((url) => /katex|mermaid|\.png|badge/.test(url))).toEqual([]);
});

test("a diagram is repaired, and the agent hears of a diagram or formula that cannot be drawn", async ({
  easel,
  page,
}) => {
  const broken = `${fenced("mermaid", "flowchart LR\n  A --> (((")}\n\n$\\nosuch{x}$ and $\\def\\a{b}\\a$`;
  const surface = (more) =>
    stack({ type: "diagram", mermaid: "graph TD\n  A[list[0]] --> end" }, text(`${broken} ${more}`));
  await easel.show("s", surface("first"));
  await expect(page.locator("svg text", { hasText: "list[0]" })).toBeVisible({ timeout: 20_000 });
  await expect(page.getByText("This diagram could not be drawn.")).toContainText("line 2");
  await expect(page.locator(".code-block")).toContainText("A --> (((");
  await expect(page.locator(".markdown-fault")).toHaveText(["$\\nosuch{x}$", "$\\def\\a{b}\\a$"]);
  await expect
    .poll(async () => (await easel.render("s", surface("second"))).problems?.sort())
    .toEqual([
      expect.stringMatching(/formula.*cannot define macros/),
      expect.stringMatching(/formula.*Undefined control sequence/),
      expect.stringMatching(/Mermaid fence at line 1: .*line 2/),
    ]);
  await expect.poll(async () => (await easel.render("s", text("$x$"))).problems).toBeUndefined();
});

const long = (name) =>
  `# ${name}\n\n[Jump](#step-3)\n\n${[1, 2, 3, 4, 5].map((n) => `## Step ${n}\n\n${`${name} words.\n\n`.repeat(60)}`).join("")}`;

test("a link to a heading stays in its document, and leaves the page's address alone", async ({
  easel,
  page,
}) => {
  await easel.show("s", stack(text(long("First")), text(long("Second"))));
  const second = page.locator(".markdown").last();
  await expect(second).toContainText("Second");
  const address = page.url();
  await second.getByRole("link", { name: "Jump" }).click();
  await expect(second.getByRole("heading", { name: "Step 3" })).toBeInViewport();
  await expect(second.getByRole("heading", { name: "Step 3" })).toBeFocused();
  expect(page.url()).toBe(address);
});

test("a long text has an outline that follows the scroll, and folds when narrow", async ({ easel, page }) => {
  await page.setViewportSize({ width: 1500, height: 700 });
  await easel.show("s", stack(text("# A\n## B\n## C\n## D"), text(long("Guide"))));
  const outline = page.getByRole("navigation", { name: "Outline" });
  const heading = (name) => page.getByRole("heading", { name });
  await expect(outline.getByRole("listitem")).toHaveText([
    "Guide",
    "Step 1",
    "Step 2",
    "Step 3",
    "Step 4",
    "Step 5",
  ]);
  await heading("Step 2").evaluate((element) => element.scrollIntoView());
  await expect(outline.locator("[aria-current]")).toHaveText("Step 2");
  await expect(outline).toBeInViewport();
  await buttonIn(outline, "Step 4").click();
  await expect(heading("Step 4")).toBeInViewport();
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 700 });
  await expect(outline.getByRole("list")).toBeHidden();
  const toggle = outline.getByRole("button", { name: /^Outline/ });
  await toggle.press("Enter");
  await expect(outline.getByRole("list")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(outline.getByRole("list")).toBeHidden();
  await toggle.click();
  await buttonIn(outline, "Step 1").click();
  await expect(heading("Step 1")).toBeInViewport();
  await expect(toggle).toContainText("Step 1");
});

test("a file's lines run on and keep their numbers, and typed line breaks stay", async ({ easel, page }) => {
  writeFileSync(join(easel.project, "plan.md"), "# Plan\r\n\r\nAlone\r\n\r\n> one\r\n> two\r\n");
  const part = (lines) => ({ type: "text", source: "plan.md", lines });
  await easel.show("s", stack(part("3-3"), part("5-6"), text("three\nfour"), text("[five](plan.md)\nsix")));
  await expect(page.getByText("Alone")).toHaveAttribute("data-line", "3");
  await expect(page.locator("blockquote p:not(:has(br))")).toHaveAttribute("data-end-line", "6");
  await expect(page.locator("p:has(br)")).toHaveText(["threefour", "fivesix"]);
});

const svg = (inside) => `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${inside}</svg>`;
const embedded = (name, inside) => `![${name}](data:image/svg+xml;base64,${btoa(svg(inside))})`;
const plainAndCopying = `${embedded("Plain", "<g/>")} ${embedded("Copying", '<g id="a"/><use href="#a"/>')}`;

test("a file's picture follows the theme, and its SVG is drawn only if it cannot multiply", async ({
  easel,
  page,
}) => {
  writeFileSync(join(easel.project, "light.svg"), svg(""));
  writeFileSync(join(easel.project, "dark.svg"), svg("<g/>"));
  const logo =
    '<picture><source media="(prefers-color-scheme: dark)" srcset="dark.svg"><img src="light.svg" alt="Logo"></picture>';
  writeFileSync(join(easel.project, "README.md"), `${logo}\n\n${plainAndCopying}`);
  await page.emulateMedia({ colorScheme: "dark" });
  await easel.show(
    "s",
    stack({ type: "text", source: "README.md" }, text(`${plainAndCopying} [More](README.md)`)),
  );
  await expect(page.getByRole("img", { name: "Logo" })).toHaveAttribute(
    "src",
    `data:image/svg+xml;base64,${btoa(svg("<g/>"))}`,
  );
  await expect(page.getByRole("img", { name: "Plain" })).toHaveCount(2);
  await expect(page.locator(".document .markdown-unshown")).toHaveText("Copying");
  await expect(page.getByRole("img", { name: "Copying" })).toHaveCount(1);
});

chatTest("a reply's SVG is drawn only if it cannot multiply", async ({ chat, page }) => {
  const turn = await chat.ask("Draw");
  turn.say(plainAndCopying);
  turn.end();
  await expect(log(page).locator(".markdown-unshown")).toHaveText("Copying");
  await expect(log(page).getByRole("img", { name: "Plain" })).toBeVisible();
});
