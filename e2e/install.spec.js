import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test as base, expect, expectAccessible } from "./easel.js";

const id = "aa5a315d61ae9438b18d";
const source = `https://gist.github.com/octocat/${id}`;
const contents = {
  "copilot-extension.json": '{ "name": "board", "version": 1 }',
  "extension.mjs": `import { createCanvas, joinSession } from "@github/copilot-sdk/extension";

await joinSession({
  canvases: [createCanvas({ id: "board", displayName: "Board", description: "A board", open: () => ({}) })],
});
`,
  "package.json": '{ "dependencies": { "ws": "8" } }',
  "page\\index.html": "<h1>Board</h1><!-- \u202e -->",
};

/** Easel with a gist API of its own, and a token so that it does not ask gh for one. */
const test = base.extend({
  easel: async ({ easel }, use) => {
    const files = Object.entries(contents).map(([key, content]) => [
      key,
      { content, size: Buffer.byteLength(content) },
    ]);
    const gist = { id, html_url: source, owner: { login: "octocat" }, files: Object.fromEntries(files) };
    const api = createServer((_, response) => response.end(JSON.stringify(gist)));
    await new Promise((done) => api.listen(0, "127.0.0.1", done));
    Object.assign(easel.env, { GITHUB_API_URL: `http://127.0.0.1:${api.address().port}`, GH_TOKEN: "test" });
    await use(easel);
    api.close();
  },
});

async function review(page, link, title) {
  await page.goto(link);
  await expect(page.getByText("Your agent asks to install board.")).toBeVisible();
  await page.getByRole("button", { name: "Review" }).click();
  return page.getByRole("region", { name: title });
}

test("the owner reads the source, and only then does it run", async ({ easel, page }) => {
  await easel.call("install_extension", { source, location: "project" });
  const question = await review(page, await easel.ownerLink(), "Install board?");
  await expect(question).toContainText("A gist by octocat");
  await expect(question.getByRole("link", { name: source })).toBeVisible();
  await expect(question).toContainText("npm install in its folder afterwards, for ws");
  await expect(question.locator("pre")).toHaveText(contents["extension.mjs"]);
  await expectAccessible(page);
  await question.getByLabel("File of board").selectOption("page/index.html");
  await expect(question.locator("pre")).toHaveText("<h1>Board</h1><!-- ⟨U+202E⟩ -->");
  expect(existsSync(join(easel.project, ".github"))).toBe(false);

  await question.getByRole("button", { name: "Install" }).click();
  expect(await easel.wait()).toMatch(/^\[canvas: install_extension\] "Installed"\n.*"status":"running"/);
  await page.getByRole("button", { name: "Open Board" }).click();
  await expect(page.getByRole("tab", { name: "Board" })).toBeVisible();
  const installed = join(easel.project, ".github/extensions/board/page/index.html");
  expect(readFileSync(installed, "utf8")).toBe(contents["page\\index.html"]);

  await easel.call("install_extension", { source, location: "project", force: true });
  await page.getByRole("button", { name: "Review" }).click();
  await page.getByRole("region", { name: "Replace board?" }).getByRole("button", { name: "Decline" }).click();
  expect(await easel.wait()).toContain('"Declined"');
});

test("the question outlives a crash, and the agent's link cannot answer it", async ({ easel, page }) => {
  await easel.call("install_extension", { source });
  await easel.kill();
  const { page: link } = await easel.render("note", { type: "text", text: "Back again" });
  const question = await review(page, link, "Install board?");
  await expect(question.getByRole("button", { name: "Install" })).toBeDisabled();
  expect((await easel.call("extensions_manage", { operation: "list" })).extensions).toEqual([]);
});
