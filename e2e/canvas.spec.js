// Canvases on the page: their tabs, and the launcher.

import { test } from "./canvas.js";
import { expect, expectAccessible } from "./easel.js";

const html = (body) => (_, response) =>
  response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html>${body}`);

test("a canvas is a tab that lives on in the background", async ({ easel, canvases, page, context }) => {
  canvases.install("viewer");
  const url = await canvases.serve(html('<input aria-label="Note">'));
  await canvases.open("viewer", "notes", { url, title: "Notes", status: "3 <drafts>" });
  const note = canvases.view("Notes").getByLabel("Note");
  await note.fill("Unsaved");
  await expect(page.getByText("3 <drafts>")).toBeVisible();
  await expectAccessible(page);

  await easel.render("report", { type: "text", content: "All green" }, { title: "Report" });
  await expect(canvases.tab("Notes")).toHaveAttribute("aria-selected", "true"); // the user is typing there
  await canvases.tab("Report").click();
  await expect(note).toBeHidden();
  await canvases.tab("Notes").click();
  await expect(note).toHaveValue("Unsaved");
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(note).toHaveValue("");

  await note.fill("Unsaved");
  await canvases.tab("Report").click();
  expect((await canvases.open("viewer", "notes")).reopen).toBe(true);
  await expect(note).toBeVisible();
  await expect(note).toHaveValue("");

  const [popped] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Pop out" }).click(),
  ]);
  await expect(popped.getByLabel("Note")).toBeVisible();

  await page.setViewportSize({ width: 320, height: 640 });
  await expect(page.getByRole("button", { name: "Close Notes" })).toBeInViewport({ ratio: 1 });
  await page.getByRole("button", { name: "Close Notes" }).click();
  await expect(page.getByText("All green")).toBeVisible();
  await expect.poll(async () => (await easel.call("list_canvas_capabilities")).instances).toEqual([]);
});

test("the launcher opens, stops and restarts canvases without the agent", async ({
  easel,
  canvases,
  page,
}) => {
  canvases.install("viewer");
  canvases.install("tally");
  await canvases.visitAsOwner();
  const launcher = await canvases.launcher();
  await launcher.getByRole("button", { name: "Open Viewer…" }).click();
  const open = launcher.getByRole("button", { name: "Open", exact: true });
  await open.click();
  await expect(launcher.getByLabel("url")).toHaveAttribute("aria-invalid", "true");
  await launcher.getByLabel("url").fill("file:///notes.html");
  await open.click();
  await expect(launcher.getByRole("alert")).toContainText("Only a server on this machine");
  await expectAccessible(page);
  await launcher.getByLabel("url").fill(await canvases.serve(html("<h1>Mine</h1>")));
  await open.click();
  await expect(canvases.view("Viewer").getByRole("heading")).toHaveText("Mine");
  await expect(launcher).toBeHidden();

  await (await canvases.launcher()).getByRole("button", { name: "Open Tally" }).click();
  await expect(page.getByText("Counting")).toBeVisible();
  const add = page.getByRole("region", { name: "add" });
  await add.getByLabel("by").fill("2");
  await add.getByRole("button", { name: "Run" }).click();
  await expect(add.getByRole("status")).toContainText('"count": 2');
  await add.getByLabel("by").fill("-5");
  await add.getByRole("button", { name: "Run" }).click();
  await expect(add.getByRole("alert")).toContainText("The count cannot be negative.");
  await expectAccessible(page);

  // A stale canvas says why, and the user can bring it back.
  await canvases.launcher();
  await launcher.getByRole("button", { name: "Disable tally" }).click();
  await expect(launcher.getByText("disabled", { exact: true })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByText("tally is turned off")).toBeVisible();
  await page.getByRole("button", { name: "Enable" }).click();
  await expect(page.getByText("Counting")).toBeVisible();

  canvases.write("tally", 'console.log("Last <words>"); process.exit(3);');
  await (await canvases.launcher()).getByRole("button", { name: "Restart tally" }).click();
  await expect(launcher.getByText("failed", { exact: true })).toBeVisible();
  await launcher.getByRole("button", { name: "Log of tally" }).click();
  await expect(launcher.locator("pre")).toContainText("Last <words>");
  await page.keyboard.press("Escape");
  await expect(page.getByText("tally has failed")).toBeVisible();
  expect((await easel.call("list_canvas_capabilities")).instances).toMatchObject([
    { state: "ready" },
    { state: "stale" },
  ]);
  await expectAccessible(page);

  canvases.install("tally");
  await page.getByRole("button", { name: "Restart", exact: true }).click();
  await expect(page.getByText("Counting")).toBeVisible();
});
