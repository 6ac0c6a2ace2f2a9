// An answer reaches only the question that it was given to, and an extension in a loop is paused in every mode.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./easel.js";
import { line } from "./line.js";
import { button, buttonIn, clicked, form, INLINE, log, message, stack, text } from "./nodes.js";

const CHANGED = "The question changed";
const asking = (words, ...more) => stack({ ...text(words), id: "words" }, button("Yes", "yes"), ...more);
const update = (easel, id, set) => easel.call("update_ui", { surface_id: "q", updates: [{ id, set }] });
const mark = (page, name) => buttonIn(log(page), name).locator("svg");

async function answerYes(easel, page, ...more) {
  await easel.show("q", asking("Delete staging?", ...more), INLINE);
  await buttonIn(page, "Yes").click();
  await expect(message(page, "Yes")).toContainText("Waiting");
}

for (const [name, change] of Object.entries({
  "a redraw": (easel) => easel.render("q", asking("Delete production?")),
  update_ui: (easel) => update(easel, "words", { content: "Delete production?" }),
  close_ui: (easel) => easel.call("close_ui", { surface_id: "q" }),
})) {
  test(`${name} holds a click that waits, and once it is sent it is not held again`, async ({
    easel,
    page,
  }) => {
    await answerYes(easel, page);
    expect((await change(easel)).held).toBe(1);
    await expect(message(page, "Yes")).toContainText(CHANGED);
    expect(await easel.wait(0)).toMatch(/^No message/);
    await expectAccessible(page);

    await buttonIn(message(page, "Yes"), "Send").click();
    await expect(message(page, "Yes")).toContainText("Waiting");
    await easel.render("q", asking("Delete everything?"), INLINE);
    expect(await easel.wait()).toBe(clicked("q", "yes", "Yes").replace(/}$/, ',"revision":1}'));
  });
}

test("an offline click that arrives after a redraw is held, and can be discarded", async ({
  easel,
  page,
}) => {
  const wire = await line(page);
  await easel.show("q", asking("Delete staging?"), INLINE);
  await expect(buttonIn(page, "Yes")).toBeVisible();
  await wire.cut();
  await buttonIn(page, "Yes").click();
  await easel.render("q", asking("Delete production?"));
  wire.up = true;
  await expect(message(page, "Yes")).toContainText(CHANGED);
  await expect(mark(page, "Yes")).toHaveCount(0);

  await buttonIn(page, "Discard").click();
  await expect(message(page, "Yes")).toContainText("Withdrawn");
  await buttonIn(page, "Yes").click();
  expect(await easel.wait()).toBe(clicked("q", "yes", "Yes"));
});

test("a moving progress bar holds nothing", async ({ easel, page }) => {
  await answerYes(easel, page, { type: "progress", id: "bar", label: "Backup", value: 10 });
  await update(easel, "bar", { value: 90 });
  expect(await easel.wait()).toBe(clicked("q", "yes", "Yes"));
});

test("a question that is closed and asked again does not look answered", async ({ easel, page }) => {
  const question = asking("Delete staging?", form("why", { name: "reason", label: "Reason" }));
  await easel.show("q", question, INLINE);
  await page.getByLabel("Reason").fill("Unused");
  for (const [name, sign] of [
    ["Submit", buttonIn(page, "Change answer")],
    ["Yes", mark(page, "Yes")],
  ]) {
    await buttonIn(page, name).click();
    await easel.wait();
    await expect(sign).toBeVisible();
    await easel.call("close_ui", { surface_id: "q" });
    await expect(buttonIn(page, name)).toBeHidden();
    await easel.render("q", question, INLINE);
    await expect(page.getByLabel("Reason")).toHaveValue("");
    await expect(sign).toHaveCount(0);
  }
});

test("without a chat too, a looping extension is paused until the owner resumes it", async ({
  easel,
  page,
}) => {
  const dir = join(easel.env.HOME, ".copilot", "extensions", "echo");
  mkdirSync(dir, { recursive: true });
  writeFileSync(
    join(dir, "extension.mjs"),
    `import { joinSession } from "@github/copilot-sdk/extension";
    const session = await joinSession({});
    session.on("user.message", () => session.send({ prompt: "More" }));
    await session.send({ prompt: "More" });`,
  );
  const scripts = [];
  page.on("request", (request) => scripts.push(new URL(request.url()).pathname));
  await easel.show("s", text("Working"));
  for (let round = 0; round < 10; round++) expect(await easel.wait()).toMatch(/^More/);
  const banner = page.getByRole("alert");
  await expect(banner).toContainText("echo is paused");
  await expect(buttonIn(banner, "Resume")).toBeDisabled();
  await expect(page.getByText("This link cannot approve")).toBeVisible();
  await expectAccessible(page);

  await page.goto(await easel.ownerLink());
  await buttonIn(banner, "Resume").click();
  await expect(banner).toBeHidden();
  expect(await easel.wait()).toMatch(/^More/);
  expect(scripts).not.toContain("/assets/chat.js");
});

test("an answer quotes its question once the page no longer shows that", async ({ easel, page }) => {
  await answerYes(easel, page);
  await easel.wait();
  await expect(message(page, "Yes")).not.toContainText("Delete staging?");
  await easel.render("q", asking("Delete production?"));
  await expect(message(page, "Yes")).toContainText("Delete staging?");
});

test("a closed question stays in the timeline with its answer, also after a restart", async ({
  easel,
  page,
}) => {
  const question = stack(
    text("2 * 3 tables", "heading"),
    text("Drop **staging**?"),
    form("drop", { name: "Why" }),
  );
  await easel.show("q", question, INLINE);
  await page.getByLabel("Why").fill("Unused");
  await buttonIn(page, "Submit").click();
  await easel.wait();
  await expect(buttonIn(page, "Change answer")).toBeVisible();
  await expect(log(page).getByText("Unused")).toHaveCount(1);
  await easel.call("close_ui", { surface_id: "q" });
  await easel.kill();
  await easel.render("s", text("Back"));
  await page.reload();
  await expect(message(page, "Submit")).toHaveText(/^2 \* 3 tablesDrop staging\?\s*SubmitWhyUnused/);
});

test("a click that was aimed at one question does not land on the next", async ({ easel, page }) => {
  await easel.show("q", asking("Delete staging?"), INLINE);
  await buttonIn(page, "Yes").hover();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await update(easel, "words", { content: "Delete production?" });
  await expect(buttonIn(page, "Yes")).toHaveCSS("pointer-events", "none");
  await page.mouse.down();
  await page.mouse.up();
  await page.clock.resume();
  await buttonIn(page, "Yes").click();
  expect(await easel.wait()).toBe(clicked("q", "yes", "Yes"));
  await expect(message(page, "Yes")).toHaveCount(1);
});

test("a tick does not outlast its label, though typed text does", async ({ easel, page }) => {
  const consent = (name) =>
    form(
      "drop",
      { name: "ok", type: "checkbox", label: `Drop ${name}` },
      { name: "why", label: `Why ${name}?` },
    );
  await easel.show("q", consent("staging"), INLINE);
  await page.getByLabel("Drop staging").check();
  await page.getByLabel("Why staging?").fill("Unused");
  await easel.render("q", consent("production"));
  await expect(page.getByLabel("Drop production")).not.toBeChecked();
  await buttonIn(page, "Submit").click();
  expect(await easel.wait()).toContain('{"ok":false,"why":"Unused"}');
});
