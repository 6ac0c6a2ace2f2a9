// A redraw, a change of tab or a reload never costs the user their work.

import { expect, expectAccessible, test } from "./easel.js";
import {
  button,
  buttonIn,
  card,
  clicked,
  form,
  framed,
  INLINE,
  log,
  message,
  messageBox,
  panel,
  paragraphs,
  say,
  stack,
  tab,
  text,
} from "./nodes.js";

const notes = form("save", { name: "notes", label: "Notes", type: "textarea" });
const scratchpad = { type: "html", html: '<input aria-label="Scratch">' };
const scratch = (page) => framed(page).getByLabel("Scratch");

test("draft, focus, caret and frames survive wherever their nodes move", async ({ easel, page }) => {
  await easel.show("s", scratchpad);
  await scratch(page).fill("kept");
  await easel.show("s", stack(notes, scratchpad));
  await page.getByLabel("Notes").fill("[]");
  await page.keyboard.press("ArrowLeft");

  const layouts = [
    (mark) => stack(mark, button("Go", "go"), notes, scratchpad),
    (mark) => stack(scratchpad, mark, notes),
    (mark) => card("Wrapped", stack(mark, notes), card("Inner", scratchpad)),
    (mark) => ({
      type: "columns",
      children: [scratchpad, mark, { ...notes, fields: [{ name: "title" }, ...notes.fields] }],
    }),
  ];
  for (const [i, layout] of layouts.entries()) {
    await easel.show("s", layout(text(`Draw ${i}`)));
    await expect(panel(page)).toContainText(`Draw ${i}`);
    await page.keyboard.type(String(i));
  }
  await expect(page.getByLabel("Notes")).toHaveValue("[0123]");
  await expect(scratch(page)).toHaveValue("kept");
});

test("an update marks a background tab, which comes back as it was left", async ({ easel, page }) => {
  const long = (...top) => stack(...top, ...paragraphs(60), notes, scratchpad);
  await easel.show("other", text("Other"));
  await expect(tab(page, "other")).toBeVisible();
  await easel.show("long", long());
  await scratch(page).fill("kept");
  await page.getByLabel("Notes").fill("[]");
  await page.keyboard.press("ArrowLeft");
  const { y } = await page.getByLabel("Notes").boundingBox();

  await easel.show("long", long(card("Inserted above")));
  await expect(panel(page)).toContainText("Inserted above");
  await expect.poll(async () => (await page.getByLabel("Notes").boundingBox()).y).toBeCloseTo(y, -0.5);

  await tab(page, "other").click();
  await easel.show("long", long(card("Changed above")));
  await expect(tab(page, "long")).toHaveAccessibleDescription("Updated");
  await expect(panel(page)).toHaveText("Other");

  await tab(page, "long").click();
  await expect(tab(page, "long")).toHaveAccessibleDescription("");
  await page.keyboard.type("x");
  await expect(page.getByLabel("Notes")).toHaveValue("[x]");
  expect((await page.getByLabel("Notes").boundingBox()).y).toBeCloseTo(y, -0.5);
  await expect(scratch(page)).toHaveValue("kept");
});

test("a tab far back among dozens keeps its work, and is still drawn when updated", async ({
  easel,
  page,
}) => {
  const long = (...more) => stack(...paragraphs(60), scratchpad, ...more);
  await easel.show("first", text("First"));
  await expect(tab(page, "first")).toBeVisible();
  await easel.show("long", long());
  await scratch(page).fill("kept");
  const { y } = await scratch(page).boundingBox();
  await tab(page, "long").click();
  for (let i = 0; i < 36; i++) await easel.render(`t${i}`, text(`Tab ${i}`));
  await expect(tab(page, "t35")).toBeInViewport();

  // The first tab of each group goes, so the rest could pass to another.
  for (const id of ["first", "t14", "t30"]) await easel.call("close_ui", { surface_id: id });
  await expect(page.getByRole("tab")).toHaveCount(35);
  await expectAccessible(page);

  await tab(page, "t29").click();
  await page.keyboard.press("ArrowRight");
  await expect(tab(page, "t31")).toBeFocused();
  const chosen = await tab(page, "t31").boundingBox();
  const close = await buttonIn(page, "Close t31").boundingBox();
  expect(close.x).toBeGreaterThan(chosen.x);
  expect(close.x + close.width).toBeLessThanOrEqual(chosen.x + chosen.width);

  await page.keyboard.press("Home");
  await expect(scratch(page)).toHaveValue("kept");
  expect((await scratch(page).boundingBox()).y).toBeCloseTo(y, -0.5);

  await page.keyboard.press("End");
  const { problems = [] } = await easel.render("t0", { type: "html", html: "<script>missing()</script>" });
  await expect(tab(page, "t0")).toHaveAccessibleDescription("Updated");
  await expect(async () => {
    problems.push(...((await easel.call("read_ui")).problems ?? []));
    expect(problems).toContainEqual(expect.stringContaining("missing is not defined"));
  }).toPass();
});

test("a new tab comes into view unless the user is filling something in", async ({ easel, page }) => {
  await easel.show("first", form("save", { name: "name", label: "Name" }));
  await page.getByLabel("Name").fill("half");
  await easel.show("second", text("Second"));
  await expect(tab(page, "second")).toHaveAccessibleDescription("Updated");
  await expect(page.getByLabel("Name")).toBeFocused();

  await page.keyboard.press("Enter");
  await easel.wait();
  await easel.show("third", text("Third"));
  await expect(panel(page)).toHaveText("Third");
});

test("drafts and the chosen tab survive a reload, but not closing the surface", async ({ easel, page }) => {
  await easel.render("a", notes);
  await easel.show("b", notes);
  await tab(page, "a").click();
  await panel(page).getByLabel("Notes").fill("for a");
  await messageBox(page).fill("unsent");
  expect(page.url()).not.toContain("token");

  await page.reload();
  await expect(panel(page).getByLabel("Notes")).toHaveValue("for a");
  await expect(messageBox(page)).toHaveValue("unsent");
  await buttonIn(page, "Close a").click();
  await expect(tab(page, "a")).toBeHidden();
  await expect(panel(page).getByLabel("Notes")).toHaveValue("");
  await easel.show("a", notes);
  await expect(tab(page, "a")).toHaveAttribute("aria-selected", "true");
  await expect(panel(page).getByLabel("Notes")).toHaveValue("");
});

test("an inline surface moves to the end once answered, and its frame does not reload", async ({
  easel,
  page,
}) => {
  const ask = (words) => easel.show("q", stack(text(words), scratchpad, button("Yes", "yes")), INLINE);
  const rows = log(page).locator(".timeline-item");
  await ask("First?");
  await easel.show("later", text("Later"), INLINE);
  await scratch(page).fill("kept");
  await ask("Really?");
  await expect(rows).toHaveText([/^Really/, "Later"]);

  await buttonIn(page, "Yes").click();
  expect(await easel.wait()).toBe(clicked("q", "yes", "Yes"));
  await ask("Second?");
  await expect(rows).toHaveText(["Later", /Delivered/, /^Second/]);
  await expect(scratch(page)).toHaveValue("kept");
});

test("the timeline follows its end only while the user is there", async ({ easel, page }) => {
  await easel.show("long", stack(...paragraphs(60)), INLINE);
  await easel.show("a", text("Newer"), INLINE);
  await expect(page.getByText("Newer")).toBeInViewport();

  await log(page).evaluate((element) => element.scrollTo(0, 100));
  await expect(buttonIn(page, "Latest")).toBeVisible();
  await easel.show("b", text("Newest"), INLINE);
  await expect(page.getByText("Newest")).not.toBeInViewport();
  expect(await log(page).evaluate((element) => element.scrollTop)).toBe(100);

  await say(page, "Back down");
  await expect(message(page, "Back down")).toBeInViewport();
});

test("a render is confirmed as painted, also where frames never come", async ({ easel, page }) => {
  const painted = async () => (await easel.render("s", text("Again"))).painted;
  expect((await easel.show("s", text("First"))).painted).toBe(false);
  await expect(panel(page)).toHaveText("First");
  await expect.poll(painted).toBe(true);

  // The user turns to another browser tab just as the page asks for a frame. Frames stop, and timers crawl.
  await page.evaluate(() => {
    const timer = window.setTimeout;
    window.setTimeout = (run, ms = 0) => timer(run, ms + 1500);
    window.requestAnimationFrame = () =>
      timer(() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      });
  });
  const paintedWhileLeaving = () => page.evaluate(() => delete document.hidden).then(painted);
  await expect.poll(paintedWhileLeaving).toBe(true);
  await expect.poll(painted).toBe(true);
});
