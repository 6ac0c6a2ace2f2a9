// A timeline of 5,000 entries. With EASEL_BENCH set, the test also prints how fast the page is.

import { expect, test } from "./chat/fixture.js";
import { fenced } from "./chat/page.js";
import { buttonIn, form, framed, log, messageBox, stack, text } from "./nodes.js";

const ENTRIES = 5000;

const reply = (n) =>
  `Step ${n}: the **ledger** tests open \`db_${n}\` for each case.\n\n- one\n- two\n\n${n % 5 ? "" : fenced("go", `func step${n}() error {\n\treturn nil\n}`)}`;

const frames = (page, count) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

/** Prints how much of the main thread's time an activity takes for each of its `count` steps. */
async function measure(page, name, count, activity) {
  if (!process.env.EASEL_BENCH) return activity();
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () =>
    (await cdp.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value;
  const before = await spent();
  await activity();
  console.log(`${name}: ${((1000 * ((await spent()) - before)) / count).toFixed(2)} ms`);
  await cdp.detach();
}

test("a long timeline keeps its place, its drafts and its frames", async ({ chat, page }) => {
  const turn = await chat.ask("Work for a day");
  const show = (component) => turn.call("render_ui", { surface_id: "early", target: "inline", component });
  const pad = { type: "html", html: '<input aria-label="Scratch">' };
  const notes = form("save", { name: "notes", label: "Notes" });
  await show(stack(notes, pad));
  await page.getByLabel("Notes").fill("draft");
  await framed(page).getByLabel("Scratch").fill("state");

  const last = log(page).locator(".timeline-page").last();
  await measure(page, "an entry of a burst", ENTRIES, async () => {
    for (let n = 1; n <= ENTRIES / 2; n++) {
      turn.tool({ title: `check ${n}`, kind: "other", status: "completed" });
      turn.say(reply(n));
    }
    await expect(last).toContainText(`Step ${ENTRIES / 2}:`, { timeout: 150_000 });
  });

  await measure(page, "a frame of streaming", 100, async () => {
    for (let n = 0; n < 100; n++) {
      turn.say(n % 10 ? "more words " : "\n\nAnother paragraph ");
      await frames(page, 1);
    }
  });
  await expect(buttonIn(page, "Latest")).toBeHidden();
  await measure(page, "a key in the Message box", 20, () =>
    messageBox(page).pressSequentially("x".repeat(20)),
  );

  await page.keyboard.press("Enter");
  await show(stack(text("Moved"), notes, pad));
  await expect(page.getByText("Moved")).toBeInViewport();
  await expect(page.getByLabel("Notes")).toHaveValue("draft");
  await expect(framed(page).getByLabel("Scratch")).toHaveValue("state");

  // After a reload, the pages above have only estimated heights until they come near.
  await measure(page, "a reload, until the end shows", 1, async () => {
    await page.reload();
    await expect(page.getByText("Moved")).toBeInViewport();
  });
  await measure(page, "two frames of reading back", 60, async () => {
    for (let n = 0; n < 60; n++) {
      turn.say("and on it goes\n\n");
      expect(await log(page).evaluate(strayAfterScroll, 300)).toBeLessThan(2);
    }
  });
  await buttonIn(page, "Latest").click();
  await expect(log(page).getByText("and on it goes").last()).toBeInViewport();

  await log(page).press("Home");
  await expect(log(page).getByText("Work for a day")).toBeInViewport();
  await log(page).press("End");
  await expect(log(page).getByText("and on it goes").last()).toBeInViewport();
});

/** Scrolls up, and returns by how much the row at the top of the view then moves otherwise. */
async function strayAfterScroll(scroller, distance) {
  const { left, top, width } = scroller.getBoundingClientRect();
  const at = (y) => document.elementFromPoint(left + width / 2, top + y).closest(".timeline-item");
  const row = at(20) ?? at(35) ?? at(50);
  const before = row.getBoundingClientRect().top;
  scroller.scrollTop -= distance;
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  return Math.abs(row.getBoundingClientRect().top - before - distance);
}
