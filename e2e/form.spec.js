// Every type of field from draw to message, and what a form does around its fields.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, expectAccessible, test } from "./easel.js";
import {
  button,
  buttonIn,
  card,
  form,
  INLINE,
  log,
  message,
  messageBox,
  panel,
  stack,
  tab,
  text,
} from "./nodes.js";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test.use({ timezoneId: "Europe/Berlin" });

const answer = async (easel) => JSON.parse(/^\[canvas: \w+\] (.*)/.exec(await easel.wait())[1]);
const role = (page, role, name) => page.getByRole(role, { name, exact: true });
const problems = (page) => page.locator(".field-problem");

/** Pastes or drops a picture, as the browser would. */
const hand = (place, type, name) =>
  place.evaluate(
    (element, [type, name, pixel]) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(atob(pixel), (c) => c.charCodeAt(0))], name));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, init));
    },
    [type, name, PIXEL],
  );

test("three designs stand side by side, keys pick one, and the answer stays in view", async ({
  easel,
  page,
}, info) => {
  const options = [
    { value: "Calm", description: "Few colours", preview: { type: "html", html: "<p>A calm page</p>" } },
    { value: "Bold", description: "Large type", preview: { ...text("A bold page"), id: "bold" } },
    { value: "Dense", preview: { type: "table", rows: [{ page: "A dense page" }] } },
  ];
  const question = form("pick", { name: "design", label: "Design", type: "radio", other: true, options });
  await easel.show("s", question);
  const previews = page.locator(".option-preview");
  await expect(
    previews.first().frameLocator("iframe").frameLocator("iframe").getByText("A calm page"),
  ).toBeVisible();
  const boxes = await Promise.all([0, 1, 2].map((i) => previews.nth(i).boundingBox()));
  expect(new Set(boxes.map(({ y }) => y)).size).toBe(1);
  await expect(role(page, "radio", "Bold")).toHaveAccessibleDescription("Large type");
  await page.keyboard.press("3");
  await expect(role(page, "radio", "Dense")).toBeChecked();
  await easel.call("update_ui", {
    surface_id: "s",
    updates: [{ id: "bold", set: { content: "A bolder page" } }],
  });
  await expect(page.getByText("A bolder page")).toBeVisible();
  await expect(role(page, "radio", "Dense")).not.toBeChecked();
  await previews.first().click();
  await expect(role(page, "radio", "Calm")).toBeChecked();
  await expectAccessible(page);

  await expect(page.locator(".option-key").first()).toBeVisible();
  await easel.render("other", text("Another tab"));
  await tab(page, "other").click();
  await expect(page.locator(".option-key").first()).toBeHidden();
  await buttonIn(page, "Close other").click();
  await role(page, "radio", "Calm").focus();

  await page.setViewportSize({ width: 360, height: 740 });
  await expect(page.getByText("A bolder page")).toBeHidden();
  await page.keyboard.press("2");
  await expect(page.getByText("A bolder page")).toBeVisible();
  await expect(page.getByText("A dense page")).toBeHidden();
  expect(await previews.nth(1).evaluate((e) => getComputedStyle(e, "::before").content)).toBe('"Bold"');
  await page.setViewportSize({ width: 1440, height: 960 });
  await page.keyboard.press("Control+Enter");
  expect(await answer(easel)).toEqual({ design: "Bold" });

  const answered = /^AnsweredChange answerDesignBold\s*A bolder page/;
  await expect(panel(page)).toHaveText(answered);
  await page.reload();
  await expect(panel(page)).toHaveText(answered);
  await expectAccessible(page);
  await buttonIn(page, "Change answer").click();
  await expect(role(page, "radio", "Bold")).toBeFocused();
  await page.keyboard.type("4Like 1, in green");
  await role(page, "textbox", "Your answer").dispatchEvent("keydown", {
    key: "Enter",
    ctrlKey: true,
    isComposing: true,
  });
  await page.keyboard.type("!");
  await page.keyboard.press("Control+Enter");
  expect(await answer(easel)).toEqual({ design: "Like 1, in green!" });

  const [download] = await Promise.all([page.waitForEvent("download"), buttonIn(page, "Export").click()]);
  await easel.render("s", question);
  await expect(buttonIn(page, "Submit")).toBeVisible();
  await download.saveAs(info.outputPath("s.html"));
  await page.goto(pathToFileURL(info.outputPath("s.html")).href);
  await expect(page.getByRole("main")).toHaveText(/^Answered.*DesignLike 1, in green!$/);
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
});

test("steps with a slider, a rank, times, Other and fields that depend on others", async ({
  easel,
  page,
}) => {
  await easel.show(
    "s",
    form(
      "plan",
      { name: "env", type: "select", options: ["staging", "live"], other: true, step_title: "Where" },
      { name: "teams", type: "multiselect", options: ["eu", "us"], other: true },
      { name: "approver", required: true, when: { env: "live" }, step_title: "Approval" },
      { name: "share", type: "slider", max: 1, step: 0.1, default: 0.2, step_title: "How" },
      { name: "order", type: "rank", options: ["a", "b", "c", 4] },
      { name: "at", type: "time", min: "09:00" },
      { name: "start", type: "datetime", default: "2027-07-01T10:00:00Z" },
    ),
  );
  const step = page.locator("[aria-current=step]");
  await role(page, "combobox", "env").selectOption("live");
  await page.getByRole("group", { name: "teams" }).getByRole("textbox").pressSequentially("europe");
  await role(page, "checkbox", "us").check();
  await page.keyboard.press("Control+Enter");
  await expect(role(page, "textbox", "approver")).toBeFocused();
  await buttonIn(page, "Next").click();
  await expect(problems(page)).toHaveText(["This field is required."]);
  await page.keyboard.type("Not to be sent");
  await buttonIn(page, "Back").click();
  await role(page, "combobox", "env").selectOption("Other");
  await buttonIn(page, "Next").click();
  await expect(problems(page)).toHaveText(["Type your answer, or choose another."]);
  await page.keyboard.type("canary");
  await buttonIn(page, "Next").click();
  await expect(step).toHaveText("2How");

  await expect(role(page, "slider", "share")).toBeFocused();
  await page.reload();
  await expect(step).toHaveText("2How");
  await role(page, "slider", "share").focus();
  await page.keyboard.press("ArrowRight");
  const items = page.getByRole("group", { name: "order" }).getByRole("listitem");
  await items.nth(0).dragTo(items.nth(2));
  await expect(items).toHaveText(["b", "c", "a", "4"]);
  await buttonIn(page, "4, 4 of 4").press("Home");
  await page.keyboard.press("ArrowDown");
  await expect(buttonIn(page, "4, 2 of 4")).toBeFocused();
  await buttonIn(page, "Move a up").click();

  const start = page.getByLabel("start", { exact: true });
  await expect(start).toHaveValue("2027-07-01T12:00");
  await start.fill("2027-03-28T02:30");
  await page.getByLabel("at", { exact: true }).fill("08:00");
  await page.keyboard.press("Control+Enter");
  await expect(problems(page)).toHaveText(["Must be 09:00 or later.", /^The clocks skip this time/]);
  await expectAccessible(page);
  await start.fill("2027-01-08T09:30");
  await page.getByLabel("at", { exact: true }).fill("17:05");
  await buttonIn(page, "Submit").click();
  expect(await answer(easel)).toEqual({
    env: "canary",
    teams: ["us", "europe"],
    share: 0.3,
    order: ["b", 4, "a", "c"],
    at: "17:05",
    start: "2027-01-08T09:30:00+01:00",
  });
});

test("code is edited in an editor that loads on demand, and files are chosen, pasted and dropped", async ({
  easel,
  page,
}, info) => {
  const [scripts, errors] = [[], []];
  page.on("request", (request) => scripts.push(basename(request.url())));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  const files = { name: "files", label: "Files", type: "file", required: true };
  await easel.show("s", form("fix", files));
  await buttonIn(page, "Submit").click();
  await expect(problems(page)).toHaveText(["Attach a file."]);
  expect(scripts).not.toContain("codemirror.js");

  const query = {
    name: "query",
    label: "Query",
    type: "code",
    language: "sql",
    default: "select 1\r\nfrom t",
  };
  await easel.render("s", form("fix", query, files));
  const editor = role(page, "textbox", "Query");
  await expect(editor.getByText("select", { exact: true })).toHaveCSS("color", "rgb(115, 56, 201)");
  await editor.pressSequentially("oops");
  await buttonIn(page, "Reset").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\nlimit 2");

  const input = page.getByLabel("Files");
  writeFileSync(info.outputPath("huge.bin"), Buffer.alloc((25 << 20) + 1));
  await input.setInputFiles(info.outputPath("huge.bin"));
  await expect(panel(page)).toContainText("huge.bin is not attached. It is larger than 25 MiB");
  await input.setInputFiles({ name: "my notes.txt", mimeType: "text/plain", buffer: Buffer.from("Notes") });
  for (const [i, [type, name]] of [
    ["paste", "image.png"],
    ["paste", "image.png"],
    ["drop", "wrong.png"],
  ].entries()) {
    await hand(page.locator("form.ask"), type, name);
    await expect(page.locator(".uploaded img")).toHaveCount(i + 1);
  }
  await buttonIn(page, "Remove wrong.png").click();
  await expectAccessible(page);
  await page.reload();
  await editor.press("Control+Enter");
  const sent = await answer(easel);
  expect(sent.query).toBe("select 1\r\nfrom t\r\nlimit 2");
  expect([...new Set(sent.files)].map((path) => [basename(path), readFileSync(path, "base64")])).toEqual([
    ["my_notes.txt", btoa("Notes")],
    ["image.png", PIXEL],
    ["image.png", PIXEL],
  ]);
  expect(errors).toEqual([]);
});

test("typed text outlasts the tab and the context, and choices do not outlast their question", async ({
  easel,
  page,
  context,
}) => {
  const drop = (database, ...ways) => ({
    ...form(
      "drop",
      { name: "sure", type: "checkbox" },
      { name: "how", type: "radio", other: true, options: ["now", ...ways] },
      { name: "why" },
    ),
    context: { database },
  });
  const { page: link } = await easel.show("s", drop("staging"));
  await role(page, "checkbox", "sure").check();
  await role(page, "textbox", "Your answer").fill("Slowly");
  await role(page, "textbox", "why").fill("Unused");
  await messageBox(page).fill("Half a thought");
  await page.close();

  const again = await context.newPage();
  await again.goto(link);
  await expect(messageBox(again)).toHaveValue("Half a thought");
  await expect(role(again, "radio", "Other")).toBeChecked();
  await easel.render("s", drop("staging", "tonight"));
  await expect(role(again, "radio", "Other")).not.toBeChecked();
  await expect(role(again, "textbox", "Your answer")).toHaveValue("Slowly");
  await expect(role(again, "checkbox", "sure")).toBeChecked();
  await easel.render("s", drop("production", "tonight"));
  await expect(role(again, "checkbox", "sure")).not.toBeChecked();
  await expect(role(again, "textbox", "Your answer")).toHaveValue("Slowly");
  await buttonIn(again, "Submit").click();
  expect(await answer(easel)).toEqual({ sure: false, how: "", why: "Unused" });
  await expect(buttonIn(again, "Change answer")).toBeVisible();
  await easel.render("s", drop("archive", "tonight"));
  await expect(role(again, "textbox", "why")).toHaveValue("");
});

test("an answered row of choices shows its answer, until that is withdrawn or it is asked again", async ({
  easel,
  page,
}) => {
  const rows = card(
    "Tea?",
    button("Yes", "yes"),
    button("No", "no"),
    stack(text("Cake?"), button("Some", "cake")),
  );
  const standings = () =>
    log(page)
      .locator(".card .button")
      .evaluateAll((all) => all.map(({ dataset }) => dataset.standing ?? "live").join(" "));
  await easel.show("q", rows, INLINE);
  await buttonIn(page, "Yes").click();
  await expect.poll(standings).toBe("chosen passed live");
  await buttonIn(message(page, "Yes"), "Withdraw").click();
  await expect.poll(standings).toBe("live live live");
  await buttonIn(page, "No").click();
  await easel.wait();
  await page.reload();
  await expect.poll(standings).toBe("passed chosen live");
  await expectAccessible(page);
  await easel.render("q", rows, INLINE);
  await expect.poll(standings).toBe("live live live");
});
