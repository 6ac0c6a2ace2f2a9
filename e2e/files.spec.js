// Text, code and mock-ups that a surface names by their files.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { chromiumPath } from "./chromium.js";
import { binary, expect, expectAccessible, test } from "./easel.js";
import { buttonIn, framed, INLINE, stack, text } from "./nodes.js";

const svg = (width, fill = "red") =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="40"><rect width="100%" height="40" fill="${fill}"/></svg>`;
const file = (source, more) => ({ type: "text", source, ...more });
const goLines = (count) => Array.from({ length: count }, (_, i) => `var v${i + 1} = "${i + 1}"`).join("\n");
const line = (page, number) => page.locator(`.listing [data-line="${number}"]`);

/** Returns a function that gives all problems since a draw's result. The agent is told of each only once. */
function problemsSince(easel, { surface_id, problems = [] }) {
  return async () => {
    problems.push(...((await easel.call("read_ui", { surface_id })).problems ?? []));
    return problems.toSorted().join("\n");
  };
}

function write(easel, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(easel.project, name)), { recursive: true });
    writeFileSync(join(easel.project, name), content);
  }
}

const MOCKUP = {
  "m/index.html": `<!doctype html><link rel="stylesheet" href="css/main.css"><h1>Cart</h1><img alt="Logo" srcset="logo.svg 1x">
<p id="total"></p><button>Pay</button><script type="module" src="js/main.js"></script>`,
  "m/css/main.css": '@import "colors.css"; h1 { background: url(../logo.svg) }',
  "m/css/colors.css": "h1 { color: rgb(1, 2, 3) }",
  "m/logo.svg": svg(40),
  "m/js/main.js": `import { total } from "./sum.js"; export const price = 21;
document.querySelector("#total").textContent = total() + (await import("./unit.js")).unit;
document.querySelector("button").onclick = () => parent.postMessage({ type: "a2ui:action", action: "pay" }, "*");`,
  "m/js/sum.js": 'import { price } from "./main.js"; export const total = () => price * 2;',
  "m/js/unit.js": 'export const unit = " €";',
};
const mockup = (more) => ({ type: "html", source: "m/index.html", ...more });

test("code has its file's name, line numbers and colours, and copies without them", async ({
  easel,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  write(easel, { "pay/retry.go": "package pay\n\nfunc a() {\n\n\ttry()\n}\n// end\n" });
  await easel.show("code", file("pay/retry.go", { lines: "L3-L6" }));
  await expect(page.getByText("pay/retry.go")).toBeVisible();
  await expect(page.getByText("Lines 3–6 of 7")).toBeVisible();
  await expect(line(page, 3).locator(".hljs-keyword")).toHaveText("func");
  await expect(page.locator(".listing [data-line]")).toHaveCount(4);
  await expectAccessible(page);

  const copied = async () => (await page.evaluate(() => navigator.clipboard.readText())).trimEnd();
  await page.locator(".listing").selectText();
  await page.keyboard.press("ControlOrMeta+c");
  expect(await copied()).toBe("func a() {\n\n\ttry()\n}");
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await buttonIn(page, "Copy code").click();
  await expect.poll(copied).toBe("func a() {\n\n\ttry()\n}");
});

test("long code gets its lines and colours as it comes into view", async ({ easel, page }) => {
  write(easel, { "long.go": goLines(100_000) });
  await easel.show("code", file("long.go"));
  await expect(line(page, 1).locator(".hljs-keyword")).toBeVisible();
  await expect(page.locator(".listing-block").last()).toContainText("v100000");
  await page.locator(".listing-block").last().scrollIntoViewIfNeeded();
  await expect(line(page, 100_000).locator(".hljs-string")).toHaveText('"100000"');
  expect(await page.locator("[data-line]").count()).toBeLessThan(5000);
});

test("a file is followed through edits, a save by renaming, and its deletion", async ({ easel, page }) => {
  const path = join(easel.project, "plan.md");
  write(easel, { "plan.md": "# First" });
  const problems = problemsSince(easel, await easel.show("plan", file("plan.md")));
  await expect(page.getByRole("heading", { name: "First" })).toBeVisible();
  await page.evaluate(() => {
    new MutationObserver(() => {
      window.flashed ||=
        !!document.querySelector(".document-failure") || !document.querySelector(".document h2");
    }).observe(document.body, { subtree: true, childList: true });
  });
  renameSync(path, `${path}~`);
  await easel.call("read_ui", {});
  write(easel, { "plan.md": "# Second" });
  await expect(page.getByRole("heading", { name: "Second" })).toBeVisible();
  expect(await page.evaluate(() => window.flashed)).toBeFalsy();

  rmSync(path);
  await expect(page.getByText("There is no such file now.")).toBeVisible();
  await expect.poll(problems).toContain("There is no file");
  write(easel, { "plan.md": "# Third" });
  await expect(page.getByRole("heading", { name: "Third" })).toBeVisible();
  await expect(page.getByText("There is no such file now.")).toBeHidden();
});

test("a selection keeps an edit back until Refresh, or until it ends", async ({ easel, page }) => {
  write(easel, { "plan.md": "Version one" });
  await easel.show("plan", file("plan.md"));
  await page.getByText("Version one").selectText();
  write(easel, { "plan.md": "Version two" });
  await expect(buttonIn(page, "Refresh")).toBeVisible();
  expect(await page.evaluate(() => getSelection().toString().trim())).toBe("Version one");
  await buttonIn(page, "Refresh").click();

  await page.getByText("Version two").selectText();
  write(easel, { "plan.md": "Version three" });
  await expect(buttonIn(page, "Refresh")).toBeVisible();
  await page.evaluate(() => getSelection().removeAllRanges());
  await expect(page.getByText("Version three")).toBeVisible();
  await expect(buttonIn(page, "Refresh")).toBeHidden();
});

test("a question's file changes only with Refresh or a redraw", async ({ easel, page }) => {
  write(easel, { "plan.md": "Version one [more](more.md)", "more.md": "Details" });
  await easel.show("ask", file("plan.md"), INLINE);
  await expect(page.getByText("Version one")).toBeVisible();
  write(easel, { "plan.md": "Version two [more](more.md)" });
  await expect(buttonIn(page, "Refresh")).toBeVisible();
  await page.getByRole("link", { name: "more" }).click();
  await expect(page.getByText("Details")).toBeVisible();
  await buttonIn(page, "Back").click();
  await expect(page.getByText("Version one")).toBeVisible();
  await buttonIn(page, "Refresh").click();
  await expect(page.getByText("Version two")).toBeVisible();

  write(easel, { "plan.md": "Version three" });
  await easel.render("ask", file("plan.md"), INLINE);
  await expect(page.getByText("Version three")).toBeVisible();
  await expect(buttonIn(page, "Refresh")).toBeHidden();
});

test("markdown shows its pictures, and its links open in place with a way back", async ({ easel, page }) => {
  const filler = "Filler.\n\n".repeat(80);
  write(easel, {
    "docs/plan.md": `![Logo](/logo.svg) ![Gone](gone.png)\n\n${filler}[Guide](guide.md#the-end) [Key](../.env) [Line](../long.go:40)`,
    "docs/guide.md": `# Guide\n\n${filler}## The end\n\n[Code](../long.go#L3000-L3001)\n\n${filler}`,
    "long.go": goLines(5000),
    "logo.svg": svg(40),
    ".env": "KEY=hunter2",
  });
  const link = (name) => page.locator(".document").getByRole("link", { name, exact: true });
  const problems = problemsSince(easel, await easel.show("plan", file("docs/plan.md")));
  await expect(page.getByRole("img", { name: "Logo" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.getByText("Picture not shown: Gone")).toBeVisible();
  await expect.poll(problems).toContain("gone.png");
  write(easel, { "logo.svg": svg(60) });
  await expect(page.getByRole("img", { name: "Logo" })).toHaveJSProperty("naturalWidth", 60);

  await link("Guide").click();
  await expect(page.getByRole("heading", { name: "The end" })).toBeInViewport();
  await link("Code").click();
  await expect(line(page, 3000)).toBeInViewport();
  await expect(page.locator(".listing-marked")).toHaveCount(2);
  await buttonIn(page, "Back").click();
  await expect(link("Code")).toBeInViewport();
  await buttonIn(page, "Back").click();
  await expect(link("Key")).toBeInViewport();
  await link("Line").click();
  await expect(line(page, 40)).toBeInViewport();
  await buttonIn(page, "Back").click();
  await link("Key").click();
  await expect(page.locator(".document-failure")).toContainText(".env");
  await expect(page.locator("body")).not.toContainText("hunter2");
});

test("a text's own pictures and links start from the folder of the draw", async ({ easel, page }) => {
  write(easel, { "out/shot.svg": svg(40), "notes.md": "Noted." });
  const whole = join(easel.project, "out/shot.svg");
  await easel.show("note", text(`![Near](out/shot.svg) ![Whole](${whole})\nSee [notes](notes.md).`));
  await expect(page.getByRole("img", { name: "Near" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.getByRole("img", { name: "Whole" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.locator(".markdown br")).toHaveCount(1);
  await page.getByRole("link", { name: "notes" }).click();
  await expect(page.getByText("Noted.")).toBeVisible();
  await buttonIn(page, "Back").click();
  await expect(page.getByRole("img", { name: "Near" })).toBeVisible();
});

test("a mock-up loads its files, answers, and follows their edits at the same place", async ({
  easel,
  page,
}) => {
  write(easel, { ...MOCKUP, "m/index.html": `${MOCKUP["m/index.html"]}<div style="height:3000px"></div>` });
  const result = await easel.show("cart", mockup({ height: 300 }));
  expect(result.sources).toEqual([{ source: "m/index.html", files: 6 }]);
  const heading = framed(page).getByRole("heading");
  await expect(framed(page).locator("#total")).toHaveText("42 €");
  await expect(heading).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(framed(page).getByRole("img")).toHaveJSProperty("naturalWidth", 40);
  await framed(page).getByRole("button").click();
  expect(await easel.wait()).toContain("[canvas: pay]");

  await heading.evaluate(() => scrollTo(0, 500));
  write(easel, { "m/css/colors.css": "h1 { color: rgb(4, 5, 6) }" });
  await expect(heading).toHaveCSS("color", "rgb(4, 5, 6)");
  await expect.poll(() => heading.evaluate(() => scrollY)).toBe(500);

  await heading.selectText();
  write(easel, { "m/js/unit.js": 'export const unit = " EUR";' });
  await buttonIn(page, "Refresh").click();
  await expect(framed(page).locator("#total")).toHaveText("42 EUR");
  expect(await problemsSince(easel, result)()).toBe("");
});

test("a mock-up's faults reach the agent, and its script reads no file", async ({ easel, page }) => {
  write(easel, {
    "m/index.html": '<p id="out"></p><link rel="stylesheet" href="late.css"><script src="app.js"></script>',
    "m/app.js": `const tried = (p) => p.then(() => "read", () => "blocked"), name = "./other.js";
Promise.all([fetch("data.json"), import(name)].map(tried)).then((all) => { out.textContent = all.join(" "); });
missing();`,
    "m/data.json": "{}",
    "m/other.js": "",
  });
  const faults = /late\.css.*at line 3 of app\.js/s;
  await expect.poll(problemsSince(easel, await easel.show("cart", mockup()))).toMatch(faults);
  await expect(framed(page).locator("#out")).toHaveText("blocked blocked");
  // The frame goes on running through a redraw, and its faults are still faults.
  await expect.poll(problemsSince(easel, await easel.render("cart", mockup()))).toMatch(faults);
  write(easel, { "m/late.css": "p { margin: 7px }" });
  await expect(framed(page).locator("#out")).toHaveCSS("margin", "7px");
});

test("an export has the files that were shown, and no others", async ({ easel, page }) => {
  write(easel, {
    ...MOCKUP,
    "plan.md": "![Plan](m/logo.svg) ![](gone.png) [more](more.md)",
    "more.md": "Unseen",
    "a.go": 'var hidden = "Unseen"\nfunc a() {}',
  });
  await easel.render(
    "all",
    stack(file("plan.md"), file("a.go", { lines: "2" }), text("![Own](m/logo.svg)"), mockup()),
  );
  const saved = join(easel.root, "all.html");
  execFileSync(binary, ["export", "all", "-o", saved], { cwd: easel.project, env: easel.env, stdio: "pipe" });
  await easel.stop();
  expect(readFileSync(saved, "utf8")).not.toMatch(new RegExp(`Unseen|${easel.root}`));

  await page.goto(pathToFileURL(saved).href);
  await expect(page.getByRole("img", { name: "Plan" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.getByRole("img", { name: "Own" })).toHaveJSProperty("naturalWidth", 40);
  await expect(line(page, 2).locator(".hljs-keyword")).toHaveText("func");
  await expect(framed(page).locator("#total")).toHaveText("42 €");
  await page.getByRole("link", { name: "more" }).click();
  await expect(page.getByText("Linked files are not in this export.")).toBeVisible();
});

test("capture_ui waits for files", async ({ easel }) => {
  easel.env.EASEL_CHROME = chromiumPath() ?? chromium.executablePath();
  write(easel, {
    "plan.md": "![](tall.svg)",
    "tall.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="500"/>',
    "a.go": goLines(25),
    "m/index.html": '<img src="../tall.svg">',
  });
  await easel.render("all", stack(file("plan.md"), file("a.go"), mockup()));
  const { content } = await easel.raw("capture_ui", { surface_id: "all" });
  const png = Buffer.from(content[1].data, "base64");
  expect(png.readUInt32BE(20)).toBeGreaterThan(3 * 500 + 200);
});
