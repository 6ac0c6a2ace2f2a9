// Exports: one HTML file that draws as the page did, with no server and no network.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "./canvas.js";
import { binary, expect, expectAccessible } from "./easel.js";
import { button, buttonIn, framed, INLINE, say, stack, text } from "./nodes.js";

test("a surface saved from the page works offline, and its html stays in the sandbox", async ({
  easel,
  canvases,
  page,
}) => {
  const reached = [];
  const origin = await canvases.serve((request, response) => response.end(String(reached.push(request.url))));
  writeFileSync(join(easel.project, "runs.csv"), "pkg,secs\nledger,184\nauth,9\nsearch,61\n");
  writeFileSync(
    join(easel.project, "logo.svg"),
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>',
  );
  const html = `<p id="out"></p><button onclick="location='${origin}/left'">Leave</button><script>
    const tried = async (f) => { try { await f(); return "allowed"; } catch { return "blocked"; } };
    Promise.all([() => top.document.title, () => localStorage.length, () => fetch("${origin}/fetched")].map(tried))
      .then((outcomes) => { out.textContent = outcomes.join(" "); });
  </script>`;
  await easel.show(
    "ci",
    stack(
      { type: "html", html },
      text("Text with `</script><!--<script>` in it"),
      { ...text("func main() {}", "code"), language: "go" },
      { type: "chart", kind: "bar", title: "Seconds", source: "runs.csv", x: "pkg", y: "secs" },
      { type: "table", source: "runs.csv", row_actions: [{ label: "Profile", action: "profile" }] },
      { type: "image", src: "logo.svg" },
      { type: "diagram", mermaid: "flowchart LR\n Cart --> Receipt" },
      button("Deploy", "deploy"),
    ),
    { title: "CI health" },
  );
  const [download] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "Export").click()]);
  expect(download.suggestedFilename()).toBe("ci.html");
  const file = join(easel.root, "ci.html");
  await download.saveAs(file);
  await easel.stop();

  const errors = [];
  await page.goto("about:blank");
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(pathToFileURL(file).href);
  await expect(page).toHaveTitle("CI health");
  await expect(framed(page).locator("#out")).toHaveText("blocked blocked blocked");
  await framed(page).getByRole("button").click();
  await expect(page.getByText("</script><!--<script>")).toBeVisible();
  await expect(page.locator(".hljs-keyword")).toHaveText("func");
  await expect(page.getByRole("application")).toHaveAccessibleDescription(/from 9 at auth to 184 at ledger/);
  await expect(page.getByRole("img", { name: "logo.svg" })).toHaveJSProperty("naturalWidth", 40);
  await expect(page.locator("text", { hasText: "Receipt" })).toBeVisible();
  await buttonIn(page, "secs").click();
  await expect(page.getByRole("cell")).toHaveText(["auth", "9", "search", "61", "ledger", "184"]);
  await buttonIn(page, "Deploy").click();
  await expect(page.getByRole("alert")).toContainText("This is a saved copy");
  await expectAccessible(page);
  expect([reached, errors]).toEqual([[], []]);
});

test("easel export saves a stopped session with its timeline, and without its link", async ({
  easel,
  page,
}) => {
  const { page: link } = await easel.show("ask", button("Ship it", "ship"), INLINE);
  await easel.render("notes", text(`The page is at ${link}`), { title: "Notes" });
  await say(page, "Looks <b>good</b>");
  await easel.wait();
  await easel.stop();

  const name = execFileSync(binary, ["export"], { cwd: easel.project, env: easel.env, encoding: "utf8" });
  const file = join(easel.project, name.trim());
  expect(readFileSync(file, "utf8")).not.toContain(link.slice(-26));
  await page.goto(pathToFileURL(file).href);
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Notes", "Timeline"]);
  await expect(page.getByRole("main")).toContainText(/The page is at.*Ship it.*Looks <b>good<\/b>/);
  await expectAccessible(page);
});
