// Every message reaches the agent once, or the page says why it has not.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { binary, expect, expectAccessible, test } from "./easel.js";
import { line } from "./line.js";
import {
  button,
  buttonIn,
  clicked,
  form,
  log,
  message,
  messageBox,
  panel,
  say,
  stack,
  tab,
  text,
} from "./nodes.js";

const deploy = button("Deploy", "deploy");

test("a message waits, can be withdrawn, is delivered and can be sent again", async ({ easel, page }) => {
  await easel.show("s", deploy);
  await say(page, "never mind");
  await expect(page.getByRole("banner")).toContainText("Messages will wait for e2e");
  await expect(message(page, "never mind")).toContainText("Waiting until the agent checks the canvas");
  await buttonIn(message(page, "never mind"), "Withdraw").press("Enter");
  await expect(message(page, "never mind")).toContainText("Withdrawn");
  await expect(message(page, "never mind")).toBeFocused();

  const waiting = easel.wait();
  await expect(page.getByRole("banner")).toContainText("is listening");
  await messageBox(page).fill("two");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("lines");
  await page.keyboard.press("Enter");
  expect(await waiting).toBe("two\nlines");
  await expect(messageBox(page)).toHaveValue("");

  await buttonIn(page, "Deploy").dblclick({ delay: 60 });
  await expect(message(page, "Deploy")).toContainText("Waiting");
  expect(await easel.wait()).toBe(clicked("s", "deploy", "Deploy"));
  await expect(message(page, "Deploy")).toContainText("Delivered");
  const again = buttonIn(message(page, "Deploy"), "Send again");
  await expect(again).toHaveCSS("opacity", "0");
  await expect(message(page, "lines").getByText("Delivered").locator("..")).toHaveCSS("opacity", "0");
  await again.focus();
  await expect(again).toHaveCSS("opacity", "1");
  await again.click();
  expect(await easel.wait()).toBe(
    '[canvas: deploy] "Deploy"\n{"surface_id":"s","button_label":"Deploy","redelivered":true}',
  );
});

test("the header says when a script waits for the answer", async ({ easel, page }) => {
  await easel.show("s", text("Ready"));
  const question = JSON.stringify({ surface_id: "q", target: "inline", wait: true, component: deploy });
  const script = promisify(execFile)(binary, ["call", "render_ui", question], {
    cwd: easel.project,
    env: easel.env,
  });
  await expect(page.getByRole("banner")).toContainText("A script is listening");
  await buttonIn(page, "Deploy").click();
  expect((await script).stdout).toContain("[canvas: deploy]");
  await expect(page.getByRole("banner")).toContainText("Messages will wait");
});

test("a message shows its exact text on request", async ({ easel, page }) => {
  await easel.show("s", { ...deploy, context: { env: "<prod>" } });
  await buttonIn(page, "Deploy").click();
  const got = await easel.wait();
  const exact = message(page, "Deploy").locator("pre");
  await buttonIn(page, "Exact text").click();
  expect(await exact.textContent()).toBe(got);
  await expectAccessible(page);
  await buttonIn(page, "Exact text").press("Enter");
  await expect(exact).toBeHidden();
});

test("closing the tab asks first, only while something is unsent", async ({ easel, page }) => {
  const wire = await line(page);
  const close = () => page.close({ runBeforeUnload: true });
  await easel.show("s", deploy);
  await expect(buttonIn(page, "Deploy")).toBeVisible();
  await wire.cut();
  await buttonIn(page, "Deploy").click();
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), close()]);
  await dialog.dismiss();

  wire.up = true;
  await expect(message(page, "Deploy")).toContainText("Waiting");
  expect(await easel.wait()).toBe(clicked("s", "deploy", "Deploy"));
  await expect(message(page, "Deploy")).toContainText("Delivered");
  page.on("dialog", (again) => again.dismiss());
  await Promise.all([page.waitForEvent("close"), close()]);
});

test("a message that is too long is refused and stays in the box", async ({ easel, page }) => {
  await easel.show("s", deploy);
  const long = `${"word ".repeat(4)}${" ".repeat(1 << 20)}`;
  await say(page, long);
  await expect(page.getByRole("alert")).toContainText("1 MiB at most");
  expect((await messageBox(page).inputValue()).length).toBe(long.length);
});

test("after kill -9 the page reconnects, and what was waiting is held", async ({ easel, page }) => {
  await easel.show("s", stack(deploy, form("save", { name: "notes", label: "Notes" })));
  await page.getByLabel("Notes").fill("draft");
  await buttonIn(page, "Deploy").click();
  await say(page, "stale");
  await expect(message(page, "Waiting")).toHaveCount(2);

  await easel.kill();
  await expect(page.getByRole("alert")).toContainText("Reconnecting");
  await expect(page.getByRole("banner")).toContainText("Offline");
  await easel.render("next", text("Back"));
  await expect(message(page, "Easel restarted")).toHaveCount(2);
  await expect(page.getByRole("alert")).toBeHidden();

  await buttonIn(message(page, "stale"), "Discard").click();
  await buttonIn(message(page, "Deploy"), "Send").click();
  expect(await easel.wait()).toBe(clicked("s", "deploy", "Deploy"));

  await tab(page, "s").click();
  await expect(page.getByLabel("Notes")).toHaveValue("draft");
  await buttonIn(page, "Submit").click();
  await expect(message(page, "draft")).toContainText("earlier conversation");
});

test("what is sent offline survives a reload and arrives once", async ({ easel, page }) => {
  const wire = await line(page);
  await easel.show("s", deploy);
  await expect(buttonIn(page, "Deploy")).toBeVisible();

  // The server takes this one, but its reply is lost.
  wire.deaf = true;
  await say(page, "heard");
  expect(await easel.wait()).toBe("heard");
  await wire.cut();
  await buttonIn(page, "Deploy").click();
  await buttonIn(page, "Deploy").click();
  await say(page, "regret");
  await buttonIn(message(page, "regret"), "Withdraw").click();
  await expect(message(page, "Sends when Easel is back")).toHaveText([/^heard/, /^Deploy/]);

  await page.reload();
  await expect(page.getByRole("main")).toContainText("Easel is not running");
  Object.assign(wire, { up: true, deaf: false });
  expect(await easel.wait()).toBe(clicked("s", "deploy", "Deploy"));
  await expect(log(page).getByRole("article")).toHaveText([/^heard.*Delivered/, /^Deploy.*Delivered/]);
});

test("a click on a control that has since changed is refused, and one on an unchanged control counts", async ({
  easel,
  page,
}) => {
  const wire = await line(page);
  await easel.show("s", stack(deploy, button("Delete 1 file", "delete")));
  await expect(buttonIn(page, "Deploy")).toBeVisible();
  await wire.cut();
  await buttonIn(page, "Delete 1 file").click();
  await buttonIn(page, "Deploy").click();
  await easel.render("s", stack(text("More found"), deploy, button("Delete 90 files", "delete")));

  wire.up = true;
  expect(await easel.wait()).toBe(clicked("s", "deploy", "Deploy").replace(/}$/, ',"revision":1}'));
  await expect(page.getByRole("alert")).toContainText(/Delete 1 file.*changed/);
  await buttonIn(page, "Dismiss").click();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("two tabs show the same session", async ({ easel, page, context }) => {
  await easel.show("s", deploy);
  await expect(buttonIn(page, "Deploy")).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await buttonIn(other, "Deploy").click();
  expect(await easel.wait()).toBe(clicked("s", "deploy", "Deploy"));
  await easel.render("s", text("Deployed"));
  for (const each of [page, other]) {
    await expect(message(each, "Deploy")).toContainText("Delivered");
    await expect(panel(each)).toHaveText("Deployed");
  }
  await buttonIn(other, "Close s").click();
  await expect(page.getByRole("tab")).toHaveCount(0);
});

test("a wrong link says what to do, and a viewer's link does not demote the owner", async ({
  easel,
  page,
  context,
}) => {
  const hellos = [];
  page.on("websocket", (socket) =>
    socket.once("framesent", ({ payload }) => hellos.push(JSON.parse(payload).token)),
  );
  const viewer = (await easel.render("s", deploy)).page;
  const owner = await easel.ownerLink();

  await page.goto(viewer.replace(/#.*/, "#token=wrong"));
  await expect(page.getByRole("main")).toContainText("easel open");
  await page.goto(owner);
  await expect(buttonIn(page, "Deploy")).toBeVisible();
  await page.goto(viewer);
  await page.reload();
  await expect(buttonIn(page, "Deploy")).toBeVisible();

  expect(new Set(hellos)).toEqual(new Set([owner.slice(-26)]));
  expect(await context.cookies()).toEqual([]);
});
