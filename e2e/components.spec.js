import { expect, test } from "./easel.js";
import { button, buttonIn, form, log, panel, releaseForm, say, stack, text } from "./nodes.js";

test("body text and list items are markdown", async ({ easel, page }) => {
  const source =
    "# Plan\n**Bold**, `a &amp; b`, R&amp;D, ?a=1&copyx; and [docs](https://example.com/a)\n\n- [x] done\n\n| k |\n|---|\n| v |";
  await easel.show(
    "s",
    stack(
      text(source),
      { type: "list", ordered: true, items: ["*first*", "second"] },
      text("**as is**", "code"),
    ),
  );
  await expect(panel(page).getByRole("heading", { name: "Plan" })).toBeVisible();
  await expect(panel(page).locator("p").first()).toHaveText("Bold, a &amp; b, R&D, ?a=1&copyx; and docs");
  await expect(panel(page).locator("strong")).toHaveText("Bold");
  await expect(page.getByRole("link", { name: "docs" })).toHaveAttribute("rel", "noopener noreferrer");
  await expect(page.getByRole("checkbox")).toBeChecked();
  await expect(page.getByRole("cell")).toHaveText("v");
  await expect(panel(page).locator("ol em")).toHaveText("first");
  await expect(panel(page).locator("pre")).toHaveText("**as is**");
});

test("a form checks every type of field in place, then sends typed values", async ({ easel, page }) => {
  await easel.show("r", releaseForm);
  const field = (label) => panel(page).getByLabel(label, { exact: true });
  const regions = page.getByRole("group", { name: "Regions" });
  await field("Replicas").fill("12");
  await field("Budget").pressSequentially("1e");
  await field("Day").fill("2026-12-31");
  await field("ap").check();
  await field("eu").check();
  await buttonIn(page, "Release").click();

  const name = page.getByRole("textbox", { name: "Name", exact: true });
  await expect(name).toBeFocused();
  await expect(name).toHaveAccessibleDescription("This field is required. Shown in the log");
  await expect(panel(page).locator(".field-problem")).toHaveText([
    "This field is required.",
    "Must be at most 9.",
    "Enter a number.",
    "Must be 2027-01-01 or later.",
    "Choose an option.",
    "Choose at most 2.",
    "Tick this box to continue.",
  ]);
  await name.fill("📦📦");
  await expect(name).toHaveAccessibleDescription(/^Use at least 3 characters/);

  await name.fill("spring");
  await field("Replicas").fill("");
  await field("Budget").fill("9007199254740993");
  await field("Day").fill("2027-01-08");
  await page.getByRole("combobox").selectOption("Production");
  await field("Canary").check();
  await regions.getByLabel("us").uncheck();
  await field("Notes").fill("one\ntwo");
  await page.getByRole("checkbox", { name: "Tests pass" }).check();
  await expect(panel(page).locator(".field-problem")).toHaveCount(0);
  await buttonIn(page, "Release").dblclick();
  await say(page, "end");
  await expect(log(page).getByRole("article")).toHaveText([/EnvironmentProduction/, /^end/]);
  expect(await easel.wait()).toBe(
    '[canvas: release] {"name":"spring","replicas":null,"budget":9007199254740993,"day":"2027-01-08","env":"prd",' +
      '"pace":"Canary","regions":["eu","ap"],"notes":"one\\ntwo","tested":true}\n{"surface_id":"r"}\n\nend',
  );
});

test("a submitted value stays until the agent asks something else", async ({ easel, page }) => {
  const ask = (label, more) => easel.show("s", form("next", { name: "answer", label, ...more }));
  await ask("City");
  await page.getByLabel("City").fill("Oslo");
  await page.keyboard.press("Enter");
  await easel.wait();
  await ask("City", { help: "Not found" });
  await expect(page.getByLabel("City")).toHaveAccessibleDescription("Not found");
  await expect(page.getByLabel("City")).toHaveValue("Oslo");
  await ask("Street");
  await expect(page.getByLabel("Street")).toHaveValue("");
});

test("a component that fails leaves the rest, and the agent hears of it", async ({ easel, page }) => {
  let breakLists = true;
  await page.routeWebSocket(/\/ws\?/, (socket) => {
    socket
      .connectToServer()
      .onMessage((data) => socket.send(breakLists ? data.replace('"items":', '"lost":') : data));
  });
  await easel.show("s", text("Ready"));
  await expect(panel(page)).toHaveText("Ready");

  const parts = stack({ type: "list", items: ["Item"] }, button("Off", "off", { disabled: true }), {
    type: "progress",
    value: 99.99,
  });
  const { problems } = await easel.render("s", parts);
  await expect(panel(page)).toContainText("This list could not be drawn");
  await expect(buttonIn(page, "Off")).toBeDisabled();
  await expect(panel(page)).toContainText("99.9%");

  breakLists = false;
  const next = await easel.render("s", parts);
  expect(JSON.stringify([problems, next.problems])).toContain("The list component could not be drawn");
  await expect(page.getByRole("listitem")).toHaveText("Item");
});

test("list items that begin with a box are tasks", async ({ easel, page }) => {
  await easel.show("s", {
    type: "list",
    items: ["[x] Back **up**", "- [ ] Migrate", "[x](https://example.com)"],
  });
  await expect(page.getByRole("listitem")).toHaveText(["Back up", "Migrate", "x"]);
  await expect(page.getByRole("checkbox")).toHaveCount(2);
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(1);
});
