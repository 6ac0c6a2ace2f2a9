// Each everyday use of render_ui with the exact messages that it gives, and the slips that models make with it.

import { readFileSync } from "node:fs";
import { expect, test } from "./easel.js";
import { button, buttonIn, card, clicked, framed, INLINE, log, panel, stack, tab, text } from "./nodes.js";

const secondary = { variant: "secondary" };

test("a card with a badge and actions", async ({ easel, page }) => {
  const results = card(
    "Nightly",
    text("All jobs ended."),
    { type: "badge", label: "41 passed", color: "success" },
    button("Open log", "open_log"),
    button("Run again", "rerun", secondary),
  );
  await easel.show("status", results, { title: "Build" });
  await expect(tab(page, "Build")).toHaveAttribute("aria-selected", "true");
  await expect(panel(page)).toContainText("NightlyAll jobs ended.41 passed");

  await buttonIn(page, "Open log").click();
  expect(await easel.wait()).toBe(
    '[canvas: open_log] "Open log"\n{"surface_id":"status","button_label":"Open log"}',
  );
  await buttonIn(page, "Run again").click();
  expect(await easel.wait()).toBe(clicked("status", "rerun", "Run again"));
});

test("a table, and a two-column layout", async ({ easel, page }) => {
  const table = (columns, rows) => ({
    type: "table",
    columns: Object.entries(columns).map(([key, label]) => ({ key, label })),
    rows,
  });
  const scores = [
    { name: "ledger", score: "92%" },
    { name: "search", score: "88%" },
  ];
  await easel.show("results", table({ name: "Name", score: "Score" }, scores), { title: "Coverage" });
  await expect(panel(page).getByRole("row")).toHaveText([/Name.*Score/, /ledger\s*92%/, /search\s*88%/]);

  await easel.show("overview", {
    type: "columns",
    widths: [1, 2],
    children: [
      stack(text("Status", "subheading"), { type: "badge", label: "Serving", color: "success" }),
      table({ k: "Key", v: "Value" }, [
        { k: "Replicas", v: "3" },
        { k: "Image", v: "81 MB" },
      ]),
    ],
  });
  await expect(panel(page)).toContainText(/Status\s*Serving.*Image\s*81 MB/);
  const [left, right] = await Promise.all(
    (await panel(page).locator(".columns-grid > *").all()).map((c) => c.boundingBox()),
  );
  expect(right.y).toBe(left.y);
  expect(right.width / left.width).toBeCloseTo(2, 1);
});

test("a form", async ({ easel, page }) => {
  const plan = {
    type: "form",
    action: "plan_release",
    submit_label: "Confirm",
    fields: [
      { name: "date", label: "Date", type: "text", required: true },
      { name: "replicas", label: "Replicas", type: "number" },
    ],
  };
  await easel.show("plan", plan, { title: "Plan a release" });
  await page.getByLabel("Date", { exact: true }).fill("2027-01-08");
  await page.getByLabel("Replicas").fill("4");
  await buttonIn(page, "Confirm").click();
  expect(await easel.wait()).toBe(
    '[canvas: plan_release] {"date":"2027-01-08","replicas":4}\n{"surface_id":"plan"}',
  );
});

test("inline actions, options and a confirmation", async ({ easel, page }) => {
  const actions = stack(
    text("The build broke overnight.", "subheading"),
    button("Bisect", "bisect"),
    button("Skip", "skip", secondary),
  );
  await easel.show("next_step", actions, INLINE);
  await buttonIn(log(page), "Bisect").click();
  expect(await easel.wait()).toBe(clicked("next_step", "bisect", "Bisect"));

  const store = (label, more) =>
    button(label, "choose_store", { context: { store: label.toLowerCase() }, ...more });
  const question = text("Which database suits you?", "subheading");
  await easel.show(
    "which_store",
    stack(question, store("Postgres"), store("SQLite", secondary), store("Redis", secondary)),
    INLINE,
  );
  for (const label of ["Postgres", "Redis"]) {
    await buttonIn(log(page), label).click();
    expect(await easel.wait()).toBe(
      `[canvas: choose_store] "${label}"\n{"surface_id":"which_store","button_label":"${label}","context":{"store":"${label.toLowerCase()}"}}`,
    );
  }

  const choices = stack(
    button("Go ahead", "confirm", { variant: "primary" }),
    button("Cancel", "cancel", secondary),
  );
  await easel.show("sure", { ...choices, direction: "horizontal" }, INLINE);
  await buttonIn(page, "Cancel").click();
  expect(await easel.wait()).toBe(clicked("sure", "cancel", "Cancel"));
  expect((await buttonIn(page, "Cancel").boundingBox()).y).toBe(
    (await buttonIn(page, "Go ahead").boundingBox()).y,
  );
  await expect(page.getByRole("tab")).toHaveCount(0);
});

test("free-form html", async ({ easel, page }) => {
  const html = `
    <section style="padding: 1rem; font-family: serif">
      <h2>Disk use</h2>
      <svg width="240" height="60"><rect width="180" height="24"/><rect y="32" width="70" height="24"/></svg>
      <button onclick="window.parent.postMessage({type:'a2ui:action', action:'rescan', context:{disk:'sda'}}, '*')">
        Scan again
      </button>
    </section>`;
  await easel.show("chart", { type: "html", html }, { title: "Disk use" });
  await buttonIn(framed(page), "Scan again").click();
  expect(await easel.wait()).toBe('[canvas: rescan] {"disk":"sda"}\n{"surface_id":"chart","source":"html"}');
});

test("every slip that is repaired is drawn", async ({ easel, page }) => {
  // JSON.parse would round a 64-bit id, so that case goes as the string that models also send.
  const lines = readFileSync("internal/surface/testdata/slips.json", "utf8").split("\n");
  const slips = JSON.parse(lines.join("")).filter((slip) => slip.shows);
  expect(slips.length).toBeGreaterThan(10);

  for (const slip of slips) {
    await test.step(slip.name, async () => {
      const source = lines.find((line) => line.includes(JSON.stringify(slip.name)));
      const exact = /\d{16}/.test(source) && source.match(/"component": (.*)}, "shows"/)[1];
      await easel.show("s", exact || slip.arguments.component);
      for (const shown of slip.shows) await expect(panel(page)).toContainText(shown);
      await easel.call("close_ui", { surface_id: "s" });
      await expect(page.getByRole("tab")).toHaveCount(0);
    });
  }
});
