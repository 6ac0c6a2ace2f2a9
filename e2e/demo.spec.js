// `easel demo`: the tour, as an agent in the chat.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./chat/fixture.js";
import { buttonIn, log, panel, tab } from "./nodes.js";

const question = (page) => page.getByRole("group", { name: /\?$/ });

test("the tour plays every stop, builds an extension by consent, and leaves nothing behind", async ({
  chat,
  page,
}, info) => {
  await chat.start(["demo"]);
  await expect(log(page)).toContainText("This is a scripted tour");
  await expect(page.getByRole("status").filter({ hasText: "Scripted tour" })).toBeVisible();
  const visit = async (stop) => {
    await expect(buttonIn(page, "Stop")).toHaveCount(0);
    await buttonIn(log(page), stop).click();
  };
  for (const [stop, title, remark] of [
    ["A big table", "Test packages", "20,000 made-up rows"],
    ["A form", "Release", "keeps your draft"],
    ["Custom HTML", "Build times", "Click a bar"],
    ["A running job", "Deploy", "drawn again at each step"],
  ]) {
    await visit(stop);
    await expect(tab(page, title)).toBeVisible();
    await expect(log(page)).toContainText(remark);
  }

  await visit("An extension");
  await buttonIn(question(page), "Reject").click();
  await expect(log(page)).toContainText("Nothing runs without your consent");
  await visit("An extension");
  for (const tool of ["extensions_manage", "extensions_reload"]) {
    await buttonIn(question(page).filter({ hasText: tool }), "Allow").click();
  }
  await expect(panel(page).frameLocator("iframe").getByText("Add one of your own")).toBeVisible();
  await chat.type("Hello <b>there</b>");
  await expect(log(page).locator("pre")).toContainText("Hello <b>there</b>");
  await page.screenshot({ path: info.outputPath("tour.png") });

  await chat.stop();
  expect([readdirSync(chat.project), existsSync(chat.env.HOME), existsSync(chat.env.EASEL_HOME)]).toEqual([
    [],
    false,
    false,
  ]);
});

test("with no agent and no Node, the page offers the tour without its extension", async ({ chat, page }) => {
  rmSync(join(chat.bin, "node"));
  await chat.start([]);
  await page.getByRole("button", { name: /^Scripted tour/ }).click();
  await expect(buttonIn(log(page), "A form")).toBeVisible();
  await expect(buttonIn(log(page), "An extension")).toHaveCount(0);
  expect(existsSync(join(chat.env.EASEL_HOME, "chat.json"))).toBe(false);
});
