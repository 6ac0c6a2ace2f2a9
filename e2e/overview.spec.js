// The list of every session, and what calls the user to one.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, expect, expectAccessible, test } from "./easel.js";

const text = (content) => ({ type: "text", content });
const ask = (question) => ({
  type: "stack",
  children: [text(question), { type: "button", label: "Yes", action: "yes" }],
});
const INLINE = { target: "inline" };

const sessionsButton = (page) => page.getByRole("button", { name: "Sessions" });
const rowsOf = (page, section) => page.getByRole("region", { name: section }).getByRole("listitem");
const messageBox = (page) => page.getByRole("textbox", { name: "Message" });

async function openAsOwner(easel, component = text("Checkout's plan")) {
  await easel.render("s", component);
  await easel.page.goto(await easel.ownerLink());
  await expect(sessionsButton(easel.page)).toBeVisible();
}

/** Gives one user's Easels a browser that only notes its links, and returns what reads those. */
function noteLinks(...easels) {
  const [bin, opened] = [join(easels[0].root, "bin"), join(easels[0].root, "opened")];
  mkdirSync(bin);
  writeFileSync(join(bin, "xdg-open"), `#!/bin/sh\necho "$1" >> ${opened}\n`, { mode: 0o755 });
  for (const { env } of easels)
    Object.assign(env, { EASEL_NO_OPEN: "", DISPLAY: ":0", PATH: `${bin}:${env.PATH}` });
  return () => (existsSync(opened) ? readFileSync(opened, "utf8").trim().split("\n") : []);
}

test("the link on the browser's command line makes one tab the owner's, and then opens nothing", async ({
  easel,
  browser,
}) => {
  const opened = noteLinks(easel);
  await easel.render("s", text("Checkout's plan"));
  await expect.poll(opened).toHaveLength(1);
  execFileSync(binary, ["open"], { cwd: easel.project, env: easel.env });
  await expect.poll(opened).toHaveLength(2);

  for (const link of opened()) {
    expect(link).not.toBe(await easel.ownerLink());
    const [owner, stranger] = [await browser.newPage(), await browser.newPage()];
    await owner.goto(link);
    await expect(sessionsButton(owner)).toBeVisible();
    await owner.reload();
    await expect(owner.getByText("Checkout's plan")).toBeVisible();
    await stranger.goto(link);
    await expect(stranger.getByText("This link does not open the session")).toBeVisible();
    await Promise.all([owner.close(), stranger.close()]);
  }
});

test("a browser that stores nothing can reload the page that Easel opened", async ({ easel, page }) => {
  const opened = noteLinks(easel);
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Storage is off", "SecurityError");
    };
  });
  await easel.render("s", text("Checkout's plan"));
  await expect.poll(opened).toHaveLength(1);
  await page.goto(opened()[0]);
  await expect(sessionsButton(page)).toBeVisible();
  await page.reload();
  await expect(sessionsButton(page)).toBeVisible();
});

test("the session that needs the user comes first, and drafts stay with their own", async ({
  easel,
  other,
  page,
}) => {
  execFileSync("git", ["init", "-q", "-b", "fix-refunds", other.project]);
  await openAsOwner(easel, { type: "form", action: "name", fields: [{ name: "n", label: "Name" }] });
  await page.getByLabel("Name").fill("Half typed");
  await messageBox(page).fill("Not sent yet");
  await expect(page).toHaveTitle("(1) checkout-service · Easel");
  await page.getByRole("button", { name: "Submit" }).click();
  await expect(page).toHaveTitle("checkout-service · Easel");

  await other.render("q", ask("Refund them all?"), INLINE);
  await expect(page).toHaveTitle("(1) checkout-service · Easel");
  await expect(page.locator("link[rel=icon]")).toHaveAttribute("href", /^data:/);
  await sessionsButton(page).click();
  await expect(rowsOf(page, "Running")).toHaveText([
    /billing.*fix-refunds.*e2e.*Needs you.*Refund them all\?/,
    /checkout-service/,
  ]);
  await expectAccessible(page);
  await page.keyboard.press("Enter");

  await expect(messageBox(page)).toHaveValue("");
  await page.getByRole("button", { name: "Yes" }).click();
  expect(await other.wait()).toContain("[canvas: yes]");
  await expect(page).toHaveTitle("billing · Easel");
  await page.goBack();
  await expect(messageBox(page)).toHaveValue("Not sent yet");
  await expect(page.getByLabel("Name")).toHaveValue("Half typed");
  expect(await easel.wait()).not.toContain("yes");

  await other.render("plan", text("The plan"), { review: true });
  await other.render("later", text("Something else"));
  await expect(page.getByRole("button", { name: "Go to billing, which needs you" })).toHaveAttribute(
    "title",
    /^plan/,
  );
  await page.keyboard.press("w");
  await expect(page.getByText("The plan")).toBeVisible();
});

test("the agent's link sees no other session", async ({ easel, other, page, request }) => {
  await other.render("q", ask("Theirs?"), INLINE);
  const { page: link } = await easel.show("q", ask("Ours?"), INLINE);
  await expect(page).toHaveTitle(/^\(1\)/);
  await expect(page.locator("link[rel=icon]")).toHaveAttribute("href", /^data:/);
  await expect(sessionsButton(page)).toHaveCount(0);
  const headers = { Authorization: `Bearer ${link.slice(-26)}` };
  expect((await request.get(`${page.url()}sessions/search`, { headers })).status()).toBe(401);
});

test("a session that has ended can be read, searched, exported and deleted", async ({
  easel,
  other,
  page,
}) => {
  await other.render("s", text("Rotate the Zürich keys on Friday."), { title: "Keys" });
  await openAsOwner(easel);
  await page.keyboard.press("s");
  await expect(rowsOf(page, "Running").filter({ hasText: "billing" })).toContainText("Keys");
  await other.kill();
  await expect(rowsOf(page, "Ended")).toHaveText([/billing.*Keys/]);
  await page.getByRole("searchbox").fill("ZÜRICH monday");
  await expect(page.getByText("No session has these words.")).toBeVisible();
  await page.getByRole("searchbox").fill("ZÜRICH billing");
  const row = rowsOf(page, "Found");
  await expect(row).toContainText("Rotate the Zürich keys");

  const saved = page.waitForEvent("download");
  await row.getByRole("button", { name: "Export" }).click();
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("Zürich");
  await row.getByRole("link").click();
  await expect(page.getByText("This session has ended.")).toBeVisible();
  await expect(page.getByRole("tabpanel")).toContainText("Rotate the Zürich keys");

  await sessionsButton(page).click();
  await rowsOf(page, "Ended").getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(rowsOf(page, "Ended")).toHaveCount(0);
  await expect(rowsOf(page, "Running").getByRole("link")).toHaveAttribute("aria-current", "page");
  await expect(page.getByText("Rotate the Zürich keys")).toHaveCount(0);
  expect((await other.call("read_ui")).surfaces).toEqual([]);
});

test("a new conversation starts clean in the open tab, and no session opens another", async ({
  easel,
  other,
  page,
}) => {
  const opened = noteLinks(easel, other);
  const tabsOpened = () => opened().length;
  await easel.render("old", text("Yesterday's work"));
  await expect.poll(tabsOpened).toBe(1);
  await page.goto(await easel.ownerLink());
  await expect(sessionsButton(page)).toBeVisible();
  await messageBox(page).fill("Carry this over");

  await easel.stop();
  easel.newAgent = true;
  expect((await easel.call("read_ui")).surfaces).toEqual([]);
  await easel.render("new", text("Today's work"));
  await expect(page.getByRole("tab")).toHaveText(["new"]);
  await expect(messageBox(page)).toHaveValue("Carry this over");

  await other.render("s", text("Elsewhere"));
  await expect(page.getByRole("button", { name: "Go to billing, which has started" })).toBeVisible();
  expect(tabsOpened()).toBe(1);

  await page.goto("about:blank");
  await other.stop();
  await expect.poll(() => existsSync(join(easel.env.EASEL_HOME, "tab.mark"))).toBe(false);
  other.newAgent = true;
  await other.render("s", text("With no tab left"));
  await expect.poll(tabsOpened).toBe(2);
});

test("a notification is offered once, says who asks what, and leads there", async ({
  easel,
  other,
  page,
}) => {
  await page.addInitScript(() => {
    window.notified = [];
    window.Notification = class {
      static permission = localStorage.permission ?? "default";
      static async requestPermission() {
        localStorage.permission = "granted";
        return "granted";
      }
      constructor(title, { body }) {
        window.notified.push(Object.assign(this, { text: `${title}: ${body}` }));
      }
      close() {
        this.closed = true;
      }
    };
  });
  await openAsOwner(easel);
  await easel.render("q", ask("First?"), INLINE);
  await page.getByRole("button", { name: "Notify me" }).click();
  await expect(page.getByRole("button", { name: "Notify me" })).toHaveCount(0);

  await easel.render("q2", ask("In view?"), INLINE);
  await expect(page).toHaveTitle(/^\(2\)/);
  await other.render("q", ask("Refund them all?"), INLINE);
  await expect
    .poll(() => page.evaluate(() => window.notified.map(({ text }) => text)))
    .toEqual(["billing: e2e asks: Refund them all?"]);
  await page.evaluate(() => window.notified[0].onclick());
  await expect(page.getByRole("heading", { level: 1 })).toContainText("billing");
});
