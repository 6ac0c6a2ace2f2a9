// Pins on mock-ups, pictures, diagrams, charts and rows.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./easel.js";
import { stack } from "./nodes.js";
import { numbered, repository } from "./repository.js";
import { add, batchIn, button, select } from "./review.js";

const guest = (page) => page.frameLocator("iframe").frameLocator("iframe");
const list = (page) => page.getByRole("region", { name: "Comments" });
const thread = (page, hasText) => list(page).getByRole("article").filter({ hasText });
const marker = (page, n) => button(page.locator(".surface"), `Pin ${n}`);
const near = (share) => expect.closeTo(share, 1);

/** Pins a comment to a point of an element, with the button that is `within` a component. */
async function pin(within, target, text, [across, down] = [0.5, 0.5]) {
  const page = target.page();
  await button(within, "Add pin").click();
  await expect(page.getByRole("application", { name: /^Place a pin/ })).toBeFocused();
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.click(x + across * width, y + down * height);
  await add(page, text);
}

/** A marker's point is its lower left corner. */
async function expectOn(marker, target) {
  await expect(async () => {
    const [own, { x, y, width, height }] = [await marker.boundingBox(), await target.boundingBox()];
    const off = [own.x - x - width / 2, own.y + own.height - y - height / 2];
    expect(Math.hypot(...off)).toBeLessThan(4);
  }).toPass({ timeout: 15_000 });
}

const pricing = ({ plans, title = "<h1>Pricing</h1>", save = "Save" }) => `
  <style>body { padding: 16px } main { display: flex; gap: 12px } .plan { flex: 1; padding: 12px; border: 1px solid var(--border-color-default) }</style>
  ${title}
  <main>${plans.map((name) => `<div class="plan"><h2>${name}</h2><button onclick="chosen.textContent='${name} chosen'">Buy</button></div>`).join("")}</main>
  <p id="chosen">Nothing chosen</p>
  <details open><summary>More</summary><button id="save">${save}</button></details>`;

test("a mock-up goes through two rounds", async ({ easel, page }) => {
  const draw = (html) => {
    writeFileSync(join(easel.project, "pricing.html"), html);
    return easel.show("m", { type: "html", source: "pricing.html" }, { review: true });
  };
  const buy = (plan) => guest(page).locator(".plan", { hasText: plan }).getByRole("button");
  const [heading, save] = [guest(page).getByText("Pricing"), guest(page).locator("#save")];
  await draw(pricing({ plans: ["Basic", "Pro", "Team"] }));
  await expect(save).toBeInViewport();

  await pin(page, buy("Pro"), "Make it stand out.");
  await pin(page, buy("Team"), "Drop this plan.");
  await pin(page, save, "Say what is saved.");
  await button(page, "Add pin").press("Enter");
  for (const key of ["ArrowUp", "ArrowDown", "ArrowDown", "Escape"]) await page.keyboard.press(key);
  await expect(button(page, "Add pin")).toBeFocused();
  await page.keyboard.press("c");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("application")).toContainText('h1 "Pricing"');
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await add(page, "Smaller.");

  // No click for a pin has reached the mock-up, and every other does.
  await expect(guest(page).getByText("Nothing chosen")).toBeVisible();
  await buy("Basic").click();
  await expect(guest(page).getByText("Basic chosen")).toBeVisible();
  await guest(page).getByText("More").click();
  await expect(marker(page, 3)).toBeHidden();
  await expectOn(marker(page, 1), buy("Pro"));

  await button(page, "Request changes").click();
  const place = { component: "html", path: "pricing.html", x: expect.any(Number), y: expect.any(Number) };
  expect(batchIn(await easel.wait())).toEqual({
    verdict: "changes",
    comments: [
      { id: "c4", ...place, element: 'h1 "Pricing"', text: "Smaller." },
      {
        id: "c1",
        ...place,
        element: 'div.plan:nth-of-type(2) > button "Buy" near "Pro"',
        text: "Make it stand out.",
      },
      {
        id: "c2",
        ...place,
        element: 'div.plan:nth-of-type(3) > button "Buy" near "Team"',
        text: "Drop this plan.",
      },
      { id: "c3", ...place, element: '#save "Save"', text: "Say what is saved." },
    ],
  });

  // Another plan takes the place of the one that goes.
  await draw(pricing({ plans: ["Pro", "Free", "Basic"], title: "<h3>Pricing</h3>", save: "Save my plan" }));
  await expect(thread(page, "Drop this plan.")).toContainText("Outdated");
  await expect(list(page).getByText("Outdated")).toHaveCount(1);
  await expect(marker(page, 2)).toBeHidden();
  await page.reload();
  await expect(thread(page, "Drop this plan.")).toContainText("Outdated");
  await expectOn(marker(page, 1), buy("Pro"));
  await expectOn(marker(page, 3), save);
  await expectOn(marker(page, 4), heading);

  await marker(page, 1).click();
  await expect(thread(page, "Make it stand out.")).toBeFocused();
  await button(thread(page, "Drop this plan."), "Reply").click();
  await add(page, "Thanks.");
  await button(page, "Approve").click();
  const second = batchIn(await easel.wait());
  expect(second).toMatchObject({ verdict: "approve", comments: [{ reply_to: "c2", outdated: true }] });
  expect(second.stale).toBeUndefined();

  await draw(pricing({ plans: ["Team"] }));
  await expectOn(marker(page, 2), buy("Team"));
  await expect(thread(page, "Make it stand out.")).toContainText("Outdated");
});

test("a pin stays with its element while html scrolls", async ({ easel, page }) => {
  const items = Array.from({ length: 40 }, (_, i) => `<p style="margin:0;height:30px">Item ${i}</p>`).join(
    "",
  );
  await easel.show("m", { type: "html", html: items, height: 200 });
  const item = guest(page).getByText("Item 12", { exact: true });
  await guest(page).getByText("Item 2", { exact: true }).hover();
  await button(page, "Add pin").click();
  await page.getByRole("application").hover();
  await expect(page.getByRole("application")).toContainText("Item 3");
  await page.mouse.wheel(0, 275);
  await expect(page.getByRole("application")).toContainText("Item 12");
  await page.getByRole("application").click();
  await add(page, "This one.");
  await expectOn(marker(page, 1), item);

  await easel.render("m", { type: "html", html: `<h1>Items</h1>${items}`, height: 200 });
  await expect(guest(page).getByText("Items")).toBeInViewport();
  await expect(marker(page, 1)).toBeHidden();
  await list(page)
    .getByRole("button", { name: /Item 12/ })
    .click();
  await expectOn(marker(page, 1), item);
});

test("a pin on a picture holds until the picture changes, in a diff too", async ({ easel, page }) => {
  const png = (width) => page.screenshot({ clip: { x: 0, y: 0, width, height: 120 } });
  const { write } = repository(easel, { "logo.png": await png(200), "shot.png": await png(400) });
  write({ "logo.png": await png(240) });
  const draw = () =>
    easel.show("s", stack({ type: "image", src: "shot.png" }, { type: "diff", git: "worktree" }));
  await draw();

  await button(page, "Zoom shot.png").click();
  const enlarged = page.getByRole("dialog");
  await pin(enlarged, enlarged.getByRole("img"), "Too empty.", [0.25, 0.75]);
  await button(page.locator(".image"), "Add pin").press("Enter");
  for (const key of ["ArrowRight", "ArrowRight", "Shift+ArrowUp", "Enter"]) await page.keyboard.press(key);
  await add(page, "By keyboard.");
  const after = page.locator("figure", { hasText: "After" });
  await pin(after, after.getByRole("img"), "Too wide.");
  await expectOn(marker(page, 3), after.getByRole("img"));
  await expectAccessible(page);

  await button(page, "Send comments").click();
  expect(batchIn(await easel.wait()).comments).toEqual([
    { id: "c2", component: "image", path: "shot.png", x: 0.6, y: 0.49, text: "By keyboard." },
    { id: "c1", component: "image", path: "shot.png", x: near(0.25), y: near(0.75), text: "Too empty." },
    {
      id: "c3",
      component: "diff",
      path: "logo.png",
      side: "new",
      x: near(0.5),
      y: near(0.5),
      text: "Too wide.",
    },
  ]);
  write({ "shot.png": await png(420), "logo.png": await png(220) });
  await draw();
  await expect(list(page).getByText("Outdated")).toHaveCount(3);
  await expect(page.locator(".pin")).toHaveCount(0);
});

test("a pin on a diagram follows its shape, and one in markdown names its lines", async ({ easel, page }) => {
  const fence = "```mermaid\ngraph LR\nPlan --> Ship\n```";
  const draw = (mermaid, content) =>
    easel.show("s", stack({ type: "diagram", id: "flow", mermaid }, { type: "text", id: "notes", content }));
  const shape = (hasText) => page.locator("g.node", { hasText });
  const figure = (has) => page.locator("figure", { has });
  await draw("graph LR\nClient --> Queue --> Worker", fence);
  for (const name of ["Queue", "Worker", "Ship"])
    await pin(figure(shape(name)), shape(name), `About ${name}.`);

  await draw("graph TD\nClient --> Gateway --> Queue", `First this.\n\n${fence}`);
  await expect(thread(page, "About Worker.")).toContainText("Outdated");
  await expectOn(marker(page, 1), shape("Queue"));
  await expectOn(marker(page, 3), shape("Ship"));
  await button(page, "Send comments").click();
  expect(batchIn(await easel.wait()).comments).toMatchObject([
    { component: "flow", element: '"Queue"' },
    { component: "notes", element: '"Ship"', line: 3, end_line: 6, quote: fence },
  ]);
});

test("a pin on a chart names its mark, and follows it", async ({ easel, page }) => {
  const draw = (...names) => {
    const rows = names.map((name) => ({ name, before: name.length, after: 9 }));
    const chart = (kind) => ({ type: "chart", id: kind, kind, x: "name", y: ["before", "after"], rows });
    return easel.show("s", stack(...["bar", "line", "pie"].map(chart)));
  };
  const chart = (n) => page.locator(".chart").nth(n);
  const bar = (n) => chart(0).locator("path[fill^='#']:not([stroke])").nth(n);
  await draw("api", "worker");
  await pin(chart(0), bar(3), "Why so slow?");
  for (const n of [1, 2]) {
    await button(chart(n), "Add pin").press("Enter");
    for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
    await add(page, "The first.");
    await expect(marker(page, n + 1)).toBeVisible();
  }
  await expectOn(marker(page, 1), bar(3));
  await expectAccessible(page);
  await button(page, "Send comments").click();
  expect(batchIn(await easel.wait()).comments).toMatchObject([
    { component: "bar", element: "worker, after: 9" },
    { component: "line", element: "api, before: 3" },
    { component: "pie", element: "api, before: 3" },
  ]);

  await button(chart(0), "after").click();
  await expect(marker(page, 1)).toBeHidden();
  await button(chart(0), "after").click();
  await draw("worker", "cron", "db");
  await expect(list(page).getByText("Outdated")).toHaveCount(2);
  await expectOn(marker(page, 1), bar(3));
});

test("a comment on a row follows it through sorting and changes to its file", async ({ easel, page }) => {
  const write = (first) =>
    writeFileSync(
      join(easel.project, "runs.csv"),
      `job,seconds\n${first}${numbered(900, (n) => `job ${n},${n}`)}`,
    );
  const row = (name) => page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });
  async function expectBeside(marker, row) {
    await expect(marker).toBeInViewport();
    const middle = async (of) => of.boundingBox().then(({ y, height }) => y + height / 2);
    await expect.poll(async () => Math.abs((await middle(marker)) - (await middle(row)))).toBeLessThan(3);
  }
  write("");
  await easel.show("s", { type: "table", id: "runs", source: "runs.csv" });
  await row("job 2").hover();
  await button(page, "Comment on row").click();
  await add(page, "By pointer.");
  await page.getByRole("button", { name: /^Open row/ }).focus();
  for (const key of ["ArrowDown", "c"]) await page.keyboard.press(key);
  await add(page, "By keyboard.");
  await select(page, "job 5");
  await page.keyboard.press("c");
  await add(page, "By selection.");
  await expectAccessible(page);

  write("setup,0\n");
  await expect(row("setup")).toBeVisible();
  await expectBeside(marker(page, 1), row("job 2"));
  for (const _ of ["ascending", "descending"]) await button(page, "seconds").click();
  await expect(row("job 900")).toBeVisible();
  await list(page)
    .getByRole("button", { name: /^Row 6/ })
    .click();
  await expectBeside(marker(page, 3), row("job 5"));
  await button(page, "Send comments").click();
  expect(batchIn(await easel.wait()).comments).toMatchObject([
    { component: "runs", path: "runs.csv", row: 3, quote: '{"job":"job 2","seconds":"2"}' },
    { row: 4, text: "By keyboard." },
    { component: "runs", path: "runs.csv", row: 6, quote: '{"job":"job 5","seconds":"5"}' },
  ]);
});
