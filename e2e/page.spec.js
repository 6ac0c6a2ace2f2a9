// The page around the surfaces: layout, keyboard use and accessibility.

import { gzipSync } from "node:zlib";
import { test as chatTest } from "./chat/fixture.js";
import { expect, expectAccessible, test } from "./easel.js";
import {
  button,
  buttonIn,
  card,
  clicked,
  INLINE,
  log,
  message,
  messageBox,
  panel,
  releaseForm,
  say,
  stack,
  tab,
  text,
} from "./nodes.js";

test("tabs, buttons and the divider work by keyboard", async ({ easel, page }) => {
  for (const id of ["a", "b", "c"]) await easel.render(id, button(`Run ${id}`, "run"));
  await page.goto(await easel.ownerLink());
  await buttonIn(page, "Timeline").press("Enter");
  const divider = page.getByRole("separator", { name: "Timeline width" });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await divider.focus();
  const { width } = await log(page).boundingBox();
  await press("ArrowRight");
  await expect.poll(async () => (await log(page).boundingBox()).width).toBeGreaterThan(width);

  await press("Tab");
  for (const [key, name] of [
    ["ArrowRight", "a"],
    ["End", "c"],
    ["ArrowLeft", "b"],
    ["Delete", "c"],
    ["Home", "a"],
  ]) {
    await press(key);
    await expect(tab(page, name)).toBeFocused();
    await expect(panel(page)).toHaveText(`Run ${name}`);
  }
  await expect(page.getByRole("tab")).toHaveText(["a", "c"]);
  await press("Tab", "Tab", "Tab", "Tab", "Tab", "Enter"); // past Close, +, Export and the panel
  expect(await easel.wait()).toBe(clicked("a", "run", "Run a"));

  await tab(page, "a").press("Delete");
  await expect(tab(page, "c")).toBeFocused();
  await press("Delete");
  await expect(log(page)).toBeFocused();
});

test("space follows content, and a click on the canvas moves nothing", async ({ easel, page }) => {
  const { width } = page.viewportSize();
  await easel.show("q", card("Tea?", button("Yes", "yes")), INLINE);
  const question = await log(page).getByRole("group").boundingBox();
  expect(question.x + question.width / 2).toBeCloseTo(width / 2, 0);
  await expect(buttonIn(page, "Open a canvas")).toBeVisible();

  await easel.call("close_ui", { surface_id: "q" });
  await easel.render("s", button("Deploy", "deploy"));
  const whole = await panel(page).boundingBox();
  expect(whole.width).toBe(width);
  await buttonIn(page, "Deploy").click();
  await expect(buttonIn(message(page, "Deploy"), "Withdraw")).toBeInViewport({ ratio: 1 });
  expect(await panel(page).boundingBox()).toEqual(whole);
  await expectAccessible(page);

  await easel.render("s", releaseForm);
  await expect(buttonIn(page, "Release")).toBeVisible();
  const asked = await panel(page).locator(".form").boundingBox();
  expect([asked.x, asked.width]).toEqual([(width - 720) / 2, 720]);

  await say(page, "And then?");
  await expect(page.getByRole("separator")).toBeVisible();
  await expect(messageBox(page)).toBeFocused();
});

chatTest("the chat's header fits a phone, with all its buttons", async ({ chat, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const turn = await chat.ask("Hello");
  const asked = turn.tool({ title: "go test", kind: "execute" }).ask();
  const header = page.getByRole("banner");
  await expect(header.getByRole("status")).toContainText("waiting for you");
  for (const name of ["Sessions", "Open a canvas", "Chats", "Export all", "Theme"])
    await expect(buttonIn(header, name)).toBeInViewport({ ratio: 1 });
  await buttonIn(page, "Reject").click();
  expect(await asked).toBe("no");
});

test("the timeline can be resized and folded, and the theme is remembered", async ({ easel, page }) => {
  await easel.show("s", text("Hello"));
  await say(page, "Hello to you");
  await page.getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(720, 400);
  await page.mouse.up();
  await buttonIn(page, "Theme").click();
  await page.reload();
  await expect(page.getByRole("separator")).toHaveAttribute("aria-valuenow", "50");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await buttonIn(page, "Timeline").click();
  await expect(log(page)).toBeHidden();
  await easel.show("q", button("Yes", "yes"), INLINE);
  await buttonIn(page, "Timeline, with something new").click();
  await expect(buttonIn(page, "Yes")).toBeVisible();
});

test("the script needed for the first paint is under 60 kB", async ({ easel, page }) => {
  const scripts = [];
  page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
  await easel.show("s", card("Checks", releaseForm, { type: "table", rows: [{ state: "passed" }] }));
  await expect(page.getByText("passed", { exact: true })).toBeVisible();
  await expect(buttonIn(page, "Release")).toBeVisible();
  const sizes = (await Promise.all(scripts)).map((script) => gzipSync(script).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(60_000);
});

const row = (...children) => ({ ...stack(...children), direction: "horizontal" });
const gallery = stack(text("Release 4.2", "heading"), {
  type: "columns",
  widths: [3, 2],
  children: [
    releaseForm,
    stack(
      card(
        "Checks",
        text("All **required** checks passed on `main`. See the [report](https://example.com)."),
        ...["default", "success", "warning", "error", "info"].map((color) => ({
          type: "badge",
          label: color,
          color,
        })),
        { type: "progress", value: 60, label: "Packages built" },
        { type: "divider" },
        ...["primary", "secondary", "danger"].map((variant) => button(variant, variant, { variant })),
        button("disabled", "none", { disabled: true }),
      ),
      card(
        "Changes",
        { type: "list", items: ["Faster *ledger* tests", "Retries for exports"] },
        text(
          "### Risks\n> None known\n\n- [x] Reviewed\n\n| Package | Seconds |\n|---|--:|\n| ledger | 184 |",
        ),
        text("go test -cpuprofile cpu.out ./payments/ledger", "code"),
        text("Measured a minute ago", "caption"),
      ),
    ),
  ],
});

for (const [name, options] of Object.entries({
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  narrow: { viewport: { width: 375, height: 760 } },
})) {
  test.describe(name, () => {
    test.use(options);
    test("has no axe violations, and nothing spills sideways", async ({ easel, page }) => {
      const question = stack(
        text("Where should I start?", "subheading"),
        row(button("Slowest package", "slow"), button("Cache", "cache", { variant: "secondary" })),
      );
      await easel.show("question", question, INLINE);
      await buttonIn(page, "Slowest package").click();
      await easel.wait();
      await expectAccessible(page);

      await say(page, "Why has CI become so slow this month?");
      await expect(message(page, "Waiting")).toBeVisible();
      await easel.kill();
      await easel.show("health", text("Healthy"), { title: "CI health" });
      await expect(tab(page, "CI health")).toBeVisible();
      await easel.show("gallery", gallery, { title: "Release form" });
      await buttonIn(page, "Release").click();
      await easel.show("health", text("Slow"), { title: "CI health" });
      await expect(tab(page, "CI health")).toHaveAccessibleDescription("Updated");
      await expect(message(page, "Held")).toBeVisible();
      await expectAccessible(page);
      for (const area of [page.locator("html"), panel(page), log(page)]) {
        expect(await area.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
      }
    });
  });
}
