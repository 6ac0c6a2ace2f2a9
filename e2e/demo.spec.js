// `easel demo`: the tour, as an agent in the chat.

import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "./chat/fixture.js";
import { buttonIn, framed, log, message, panel, tab } from "./nodes.js";
import { comment } from "./review.js";

const ACCENTS = { light: "#4147d5", dark: "#9a9fff" };

test.use({ viewport: { width: 1440, height: 900 } });

const question = (page) => page.getByRole("group", { name: /\?$/ });

test("the tour plays every stop, builds an extension by consent, and leaves nothing behind", async ({
  chat,
  page,
}, info) => {
  chat.env.TMPDIR = join(chat.root, "tmp");
  mkdirSync(chat.env.TMPDIR);
  await chat.start(["demo"]);
  await expect(log(page)).toContainText("This is a scripted tour");
  await expect(page.getByRole("status").filter({ hasText: "Scripted tour" })).toBeVisible();
  const visit = async (stop) => {
    await expect(buttonIn(page, "Stop")).toHaveCount(0);
    await buttonIn(log(page), stop).click();
  };

  await visit("A live dashboard");
  const count = panel(page).getByText(/[\d,]+ rows/);
  const plot = panel(page).getByRole("application", { name: "Minutes per run" }).locator("svg");
  for (const growing of [count, plot]) {
    await expect(growing).toBeVisible();
    const before = await growing.innerHTML();
    await expect.poll(() => growing.innerHTML()).not.toBe(before);
  }
  await expect(panel(page).getByRole("columnheader", { name: "Run" })).toHaveAttribute(
    "aria-sort",
    "descending",
  );
  await expect(panel(page).locator(".badge-warning").first()).toHaveText("flaky");
  await buttonIn(panel(page), "Profile orders/export").first().click();
  await expect(panel(page).getByText("13 of 20")).toBeVisible();
  await expect(log(page).getByRole("application")).toHaveAccessibleName("Seconds in orders/export");
  await expect(buttonIn(page, "Stop")).toHaveCount(0);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await expect(plot.locator(`path[stroke="${ACCENTS[colorScheme]}"]`)).toBeVisible();
  }

  for (const [stop, title, remark] of [
    ["A big table", "All packages", "20,000 made-up rows"],
    ["A form", "Release", "keeps your draft"],
    ["A code review", "Review", "a diagram, a diff and code"],
    ["Custom HTML", "Busy hours", "Click a square"],
    ["A running job", "Deploy", "sent only what changed"],
  ]) {
    await visit(stop);
    await expect(tab(page, title)).toBeVisible();
    await expect(log(page)).toContainText(remark);
  }

  await tab(page, "Review").click();
  await comment(page, "Why once?", "Migrate the test database");
  await buttonIn(panel(page), "Request changes").click();
  await expect(log(page).locator("pre")).toContainText(
    '"quote":"Migrate the test database","text":"Why once?"',
  );
  await expect(panel(page).getByText("An agent would answer here").first()).toBeVisible();
  await expect(panel(page).getByText("t.Cleanup(db.Drop)")).toBeVisible();

  await tab(page, "Busy hours").click();
  await buttonIn(framed(panel(page)), /^Thu 11:00/).click();
  await expect(log(page).locator("pre").last()).toContainText('[canvas: pick_hour] {"day":"Thu","hour":11,');

  await visit("An extension");
  await buttonIn(question(page), "Reject").click();
  await expect(log(page)).toContainText("Nothing runs without your consent");
  await visit("An extension");
  for (const tool of ["extensions_manage", "extensions_reload"]) {
    await buttonIn(question(page).filter({ hasText: tool }), "Allow").click();
  }
  await expect(panel(page).frameLocator("iframe").getByText("Add one of your own")).toBeVisible();
  await chat.type("Hello <b>there</b>");
  await expect(log(page).locator("pre").last()).toContainText("Hello <b>there</b>");
  const [download] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "Export all").click()]);

  await tab(page, "CI health").click();
  await page.keyboard.press("Delete");
  await buttonIn(message(page, "orders/export"), "Send again").click();
  await expect(log(page)).toContainText("You closed that tab");

  await chat.stop();
  expect(readdirSync(chat.env.TMPDIR)).toEqual([]);
  expect([readdirSync(chat.project), existsSync(chat.env.HOME), existsSync(chat.env.EASEL_HOME)]).toEqual([
    [],
    false,
    false,
  ]);

  await download.saveAs(info.outputPath("tour.html"));
  await page.goto(pathToFileURL(info.outputPath("tour.html")).href);
  await expect(page.getByRole("application", { name: "Minutes per run" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText(/This is a scripted tour.*Hello <b>there<\/b>/s);
  await expect(page.locator(".diff-title", { hasText: "ledger_test.go" })).toContainText("+6 −2");
  await expect(page.locator("text", { hasText: "TestRefund" })).toBeVisible();
  await expect(page.getByText("One canvas of an extension is not in this export.")).toBeVisible();
});

test("with no agent and no Node, the page offers the tour without its extension", async ({ chat, page }) => {
  rmSync(join(chat.bin, "node"));
  await chat.start([]);
  await page.getByRole("button", { name: /^Scripted tour/ }).click();
  await expect(buttonIn(log(page), "A form")).toBeVisible();
  await expect(buttonIn(log(page), "An extension")).toHaveCount(0);
  expect(existsSync(join(chat.env.EASEL_HOME, "chat.json"))).toBe(false);
});
