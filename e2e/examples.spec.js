// The examples of the render_ui specification, and the slips that models make with it.

import { readFileSync } from "node:fs";
import { expect, test } from "./easel.js";
import { button, buttonIn, card, clicked, framed, INLINE, log, panel, stack, tab, text } from "./nodes.js";

const secondary = { variant: "secondary" };

test("a card with a badge and actions", async ({ easel, page }) => {
  const results = card(
    "Results",
    text("Evaluation complete."),
    { type: "badge", label: "92% Accuracy", color: "success" },
    button("Export CSV", "export_csv"),
    button("Re-run", "rerun", secondary),
  );
  await easel.show("status", results, { title: "Analysis" });
  await expect(tab(page, "Analysis")).toHaveAttribute("aria-selected", "true");
  await expect(panel(page)).toContainText("ResultsEvaluation complete.92% Accuracy");

  await buttonIn(page, "Export CSV").click();
  expect(await easel.wait()).toBe(
    '[canvas: export_csv] "Export CSV"\n{"surface_id":"status","button_label":"Export CSV"}',
  );
  await buttonIn(page, "Re-run").click();
  expect(await easel.wait()).toBe(clicked("status", "rerun", "Re-run"));
});

test("a table, and a two-column layout", async ({ easel, page }) => {
  const table = (columns, rows) => ({
    type: "table",
    columns: Object.entries(columns).map(([key, label]) => ({ key, label })),
    rows,
  });
  const scores = [
    { name: "Claude", score: "92%" },
    { name: "GPT-4o", score: "88%" },
  ];
  await easel.show("results", table({ name: "Name", score: "Score" }, scores), { title: "Search Results" });
  await expect(panel(page).getByRole("row")).toHaveText([/Name.*Score/, /Claude\s*92%/, /GPT-4o\s*88%/]);

  await easel.show("overview", {
    type: "columns",
    widths: [1, 2],
    children: [
      stack(text("Status", "subheading"), { type: "badge", label: "Active", color: "success" }),
      table({ k: "Key", v: "Value" }, [
        { k: "CPU", v: "12%" },
        { k: "RAM", v: "4.2 GB" },
      ]),
    ],
  });
  await expect(panel(page)).toContainText(/Status\s*Active.*RAM\s*4\.2 GB/);
  const [left, right] = await Promise.all(
    (await panel(page).locator(".columns-grid > *").all()).map((c) => c.boundingBox()),
  );
  expect(right.y).toBe(left.y);
  expect(right.width / left.width).toBeCloseTo(2, 1);
});

test("a form", async ({ easel, page }) => {
  const booking = {
    type: "form",
    action: "confirm_booking",
    submit_label: "Confirm",
    fields: [
      { name: "date", label: "Date", type: "text", required: true },
      { name: "guests", label: "Guests", type: "number" },
    ],
  };
  await easel.show("booking", booking, { title: "Book a Table" });
  await page.getByLabel("Date", { exact: true }).fill("2027-01-08");
  await page.getByLabel("Guests").fill("4");
  await buttonIn(page, "Confirm").click();
  expect(await easel.wait()).toBe(
    '[canvas: confirm_booking] {"date":"2027-01-08","guests":4}\n{"surface_id":"booking"}',
  );
});

test("inline actions, options and a confirmation", async ({ easel, page }) => {
  const actions = stack(
    text("What would you like to do?", "subheading"),
    button("Deep Analysis", "deep_analysis"),
    button("Skip", "skip", secondary),
  );
  await easel.show("quick_actions", actions, INLINE);
  await buttonIn(log(page), "Deep Analysis").click();
  expect(await easel.wait()).toBe(clicked("quick_actions", "deep_analysis", "Deep Analysis"));

  const tone = (label, more) =>
    button(label, "choose_tone", { context: { tone: label.toLowerCase() }, ...more });
  const question = text("What tone should the report use?", "subheading");
  await easel.show(
    "clarify_tone",
    stack(question, tone("Formal"), tone("Casual", secondary), tone("Technical", secondary)),
    INLINE,
  );
  for (const label of ["Formal", "Technical"]) {
    await buttonIn(log(page), label).click();
    expect(await easel.wait()).toBe(
      `[canvas: choose_tone] "${label}"\n{"surface_id":"clarify_tone","button_label":"${label}","context":{"tone":"${label.toLowerCase()}"}}`,
    );
  }

  const choices = stack(
    button("Yes, proceed", "confirm", { variant: "primary" }),
    button("Cancel", "cancel", secondary),
  );
  await easel.show("sure", { ...choices, direction: "horizontal" }, INLINE);
  await buttonIn(page, "Cancel").click();
  expect(await easel.wait()).toBe(clicked("sure", "cancel", "Cancel"));
  expect((await buttonIn(page, "Cancel").boundingBox()).y).toBe(
    (await buttonIn(page, "Yes, proceed").boundingBox()).y,
  );
  await expect(page.getByRole("tab")).toHaveCount(0);
});

test("free-form html", async ({ easel, page }) => {
  const html = `
    <div style="font-family: monospace; padding: 16px;">
      <h2>Weekly Traffic</h2>
      <svg width="300" height="100">
        <rect x="0" y="40" width="40" height="60" fill="black"/>
        <rect x="60" y="20" width="40" height="80" fill="black"/>
        <rect x="120" y="55" width="40" height="45" fill="black"/>
      </svg>
      <button onclick="
        window.parent.postMessage({type:'a2ui:action', action:'refresh_chart', context:{range:'30d'}}, '*')
      ">Load 30 days</button>
    </div>`;
  await easel.show("chart", { type: "html", html }, { title: "Weekly Traffic" });
  await buttonIn(framed(page), "Load 30 days").click();
  expect(await easel.wait()).toBe(
    '[canvas: refresh_chart] {"range":"30d"}\n{"surface_id":"chart","source":"html"}',
  );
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
