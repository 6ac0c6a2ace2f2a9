// Desktop Chromium gives frames a process of their own. Here they share the page's, so that one can stop it.

import { chromiumPath } from "./chromium.js";
import { expect, expectAccessible, test } from "./easel.js";
import { framed } from "./nodes.js";

test.use({ launchOptions: { executablePath: chromiumPath(), args: ["--disable-site-isolation-trials"] } });

const html = (text) => ({ type: "html", html: text });

test("html that hung the page is not run again unasked, and can be closed", async ({
  easel,
  page,
  context,
}) => {
  const { page: link } = await easel.show(
    "h",
    html('<button onclick="console.log(1); for (;;);">Spin</button>'),
  );
  const spin = (page) => framed(page).getByRole("button", { name: "Spin" });
  await expect(spin(page)).toBeVisible();
  await page.reload();
  await expect(spin(page), "a reload alone pauses nothing").toBeVisible();
  const second = await context.newPage();
  await second.goto(link);
  await expect(spin(second), "nor does a second tab").toBeVisible();
  await second.close();

  // As a user does with a tab that no longer answers.
  const hang = async (page) => {
    spin(page)
      .click()
      .catch(() => {});
    await page.waitForEvent("console", (message) => message.text() === "1");
    await page.close();
    const next = await context.newPage();
    await next.goto(link);
    return next;
  };
  const next = await hang(page);
  await expect(next.getByText("This content is paused")).toBeVisible();
  await expect(next.locator("iframe")).toHaveCount(0);
  await expectAccessible(next);
  await next.getByRole("button", { name: "Run it again" }).click();

  const last = await hang(next);
  await expect(last.getByText("This content is paused")).toBeVisible();
  await last.getByRole("tab", { name: "h", exact: true }).press("Delete");
  await expect(last.getByText("This content is paused")).toBeHidden();
});
