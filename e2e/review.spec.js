import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, expectAccessible, test } from "./easel.js";
import { batchIn, box, button, comment, highlighted, select } from "./review.js";

const PLAN = `# Retry plan

The client retries **every** failed request, and waits
one second between attempts.

## Steps

1. Wrap the transport in a loop.
2. Log each attempt to standard output.
3. Ship it on Friday.

Nothing else changes.
`;

const write = (easel, name, text) => writeFileSync(join(easel.project, name), text);
const list = (page) => page.getByRole("region", { name: "Comments" });
const thread = (page, text) => list(page).getByRole("article").filter({ hasText: text });
const status = (page) => page.getByRole("group", { name: "Review" }).getByRole("status");

test("a plan goes through two rounds", async ({ easel, page }) => {
  const draw = () => easel.show("plan", { type: "text", source: "plan.md" }, { review: true });
  write(easel, "plan.md", PLAN);
  await draw();

  await select(page, "Ship it on Friday.");
  await page.keyboard.press("c");
  await expect(box(page)).toBeFocused();
  await page.keyboard.type("Not on a *Friday*.");
  await button(page, "Suggest").click();
  await expect(page.getByLabel("Replace with")).toHaveValue("Ship it on Friday.");
  await page.getByLabel("Replace with").fill("Ship it on Monday.");
  await page.keyboard.press("Control+Enter");
  await comment(page, "Only those that are safe to repeat.", "retries", "failed request");
  await comment(page, "Why?", "standard output");
  await comment(page, "A slip.", "Nothing else");
  await expect(list(page).getByRole("article")).toHaveText([
    /Only those/,
    /Why/,
    /Not on a Friday/,
    /A slip/,
  ]);
  await expect(list(page).locator("ins mark")).toHaveText("Monday");

  await button(thread(page, "A slip."), "Delete").click();
  await button(page, "Undo delete").click();
  await button(thread(page, "A slip."), "Delete").click();
  await button(thread(page, "Why?"), "Edit").click();
  await box(page).fill("Why there?");
  await button(page, "Save").click();
  await expect
    .poll(() => highlighted(page))
    .toEqual(["Ship it on Friday.", "retries every failed request", "standard output"]);
  await page.getByRole("textbox", { name: "Note" }).fill("Nearly.");
  await expectAccessible(page);

  await button(page, "Request changes").click();
  const first = batchIn(await easel.wait());
  expect(first).toEqual({
    verdict: "changes",
    note: "Nearly.",
    comments: [
      {
        id: "c2",
        path: "plan.md",
        line: 3,
        quote: "retries **every** failed request",
        text: "Only those that are safe to repeat.",
      },
      { id: "c3", path: "plan.md", line: 9, quote: "standard output", text: "Why there?" },
      {
        id: "c1",
        path: "plan.md",
        line: 10,
        quote: "Ship it on Friday.",
        text: "Not on a *Friday*.",
        suggestion: "Ship it on Monday.",
      },
    ],
  });
  await expect(status(page)).toHaveText("Changes requested");
  await expect(button(page, "Edit")).toHaveCount(0);

  // The page keeps to what was reviewed until the agent draws again.
  write(
    easel,
    "plan.md",
    PLAN.replace("Ship it on Friday.", "Release after the weekend.").replace(
      "## Steps",
      "Backing off comes later.\n\n## Steps",
    ),
  );
  await expect(button(page, "Refresh")).toBeVisible();
  await expect(page.getByText("Release after the weekend.")).toHaveCount(0);
  await easel.call("update_ui", {
    surface_id: "plan",
    replies: [
      { comment: "c1", text: "Moved.", resolved: true },
      { comment: "c3", text: "The collector reads `stdout`." },
    ],
  });
  await draw();
  await expect(status(page)).toHaveText("Round 2 · 2 answered");
  await expect(thread(page, "Moved.")).toContainText(/Outdated.*Ship it on Friday\..*Addressed/);
  await expect(list(page).getByRole("article")).toHaveText([/Only those/, /plan.md:11.*Why there/, /Moved/]);
  await expect.poll(() => highlighted(page)).toEqual(["retries every failed request", "standard output"]);
  await page.getByRole("checkbox", { name: "Since my last review" }).check();
  await expect(page.locator("[data-change=added]")).toHaveText([
    /^Backing off/,
    "Release after the weekend.",
  ]);
  await expect(page.locator("[data-change=removed]")).toHaveText(["Ship it on Friday."]);
  await expect(page.getByText("2 changes")).toBeVisible();
  await expect.poll(() => highlighted(page)).toContain("Ship it on Friday.");
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
  await page.getByRole("checkbox", { name: "Since my last review" }).uncheck();
  await button(thread(page, "Moved."), "Resolve").click();

  // With no room for the list, a thread opens at its text.
  await page.setViewportSize({ width: 360, height: 740 });
  await expect(list(page)).toHaveCount(0);
  const words = await page.evaluate(() => {
    const range = [...CSS.highlights.get("comment")].find((one) => String(one) === "standard output");
    range.startContainer.parentElement.scrollIntoView({ block: "center" });
    return range.getClientRects()[0].toJSON();
  });
  await page.mouse.click(words.x + 5, words.y + 5);
  await button(page, "Reply").click();
  await box(page).fill("Fine, but as JSON.");
  await button(page, "Add comment").click();
  await button(page, "2 open threads").click();
  await expect(thread(page, "Why there?")).toContainText("Fine, but as JSON.");
  await expectAccessible(page);
  await button(page, "Approve").click();
  expect(batchIn(await easel.wait())).toEqual({
    verdict: "approve",
    comments: [
      {
        id: "c6",
        reply_to: "c3",
        path: "plan.md",
        line: 11,
        quote: "standard output",
        text: "Fine, but as JSON.",
      },
    ],
  });
  await expect(status(page)).toHaveText("Approved");

  await page.setViewportSize({ width: 1440, height: 960 });
  const download = page.waitForEvent("download");
  await button(page, "Export all").click();
  const file = join(easel.root, "export.html");
  await (await download).saveAs(file);
  await page.goto(pathToFileURL(file).href);
  await expect(list(page).getByRole("article")).toHaveText([
    /Only those/,
    /stdout.*as JSON/,
    /Outdated.*Resolved/,
  ]);
  await expect.poll(() => highlighted(page)).toEqual(["retries every failed request", "standard output"]);
  await expect(page.getByRole("button", { name: /^(Reply|Approve)$/ })).toHaveCount(0);
});

test("no verdict goes without the comment that is being written", async ({ easel, page }) => {
  write(easel, "plan.md", PLAN);
  await easel.show("plan", { type: "text", source: "plan.md" }, { review: true });
  await select(page, "in a loop");
  await page.keyboard.press("c");
  await box(page).fill("Do not ship this.");
  for (const verdict of ["Approve", "Request changes"]) {
    await button(page, verdict).click();
    await expect(page.getByRole("alert").filter({ hasText: "has not been sent" })).toBeVisible();
    await expect(box(page)).toBeFocused();
  }

  await button(page, "Add comment").click();
  await button(page, "Request changes").click();
  const { verdict, comments } = batchIn(await easel.wait());
  expect([verdict, comments.map(({ text }) => text)]).toEqual(["changes", ["Do not ship this."]]);
});

test("nothing that was written is lost to a reload, a timed-out wait or kill -9", async ({ easel, page }) => {
  write(easel, "plan.md", PLAN);
  await easel.show("plan", { type: "text", source: "plan.md" }, { review: true });
  await comment(page, "Stored.", "one second");
  await page.getByRole("textbox", { name: "Note" }).fill("Half a note");
  await select(page, "in a loop");
  await page.keyboard.press("c");
  await box(page).fill("Still typing");
  await box(page).dispatchEvent("keydown", { key: "Enter", ctrlKey: true, isComposing: true });
  await page.keyboard.press("Escape");
  await expect(box(list(page))).toHaveValue("Still typing");
  expect(await easel.wait(1)).not.toContain("[canvas: review]");

  await page.reload();
  await expect(box(page)).toHaveValue("Still typing");
  await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue("Half a note");
  await easel.render("plan", { type: "text", source: "plan.md" }, { review: true });
  await expect(status(page)).toHaveText("1 to send · 1 not added yet");
  await button(page, "1 not added yet").click();
  await expect(box(page)).toBeFocused();
  await expect.poll(() => highlighted(page, "comment-current")).toEqual(["in a loop"]);

  await easel.kill();
  await expect(page.getByText("Reconnecting to Easel")).toBeVisible();
  await button(page, "Add comment").click();
  await button(thread(page, "Still typing"), "Edit").click();
  await box(page).fill("Written offline.");
  await button(page, "Add comment").click();
  await expect(list(page).getByRole("article")).toHaveText([/Stored/, /Written offline/]);
  await button(page, "Send comments").click();
  await expect(status(page)).toContainText("sends when Easel is back");

  // The agent that comes back is in another conversation, so the user says whether the batch still applies.
  await easel.call("read_ui");
  await expect(status(page)).toContainText("Send it from the timeline");
  await button(page.getByRole("log"), "Send").click();
  const { verdict, note, comments } = batchIn(await easel.wait());
  expect([verdict, note]).toEqual(["comment", "Half a note"]);
  expect(comments.map(({ line, quote, text }) => [line, quote, text])).toEqual([
    [4, "one second", "Stored."],
    [8, "in a loop", "Written offline."],
  ]);
  await expect(list(page).getByRole("article")).toHaveCount(2);
  await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue("");
});

test("any text takes a comment, and the list leads back to it", async ({ easel, page }) => {
  write(easel, "index.md", "See [the details](details.md).\n");
  write(
    easel,
    "details.md",
    `${"Filler.\n\n".repeat(60)}<details><summary>More</summary>\n\nA hidden cost.\n\n</details>\n`,
  );
  const tab = (label, ...children) => ({ type: "tab", label, children });
  const summary = [
    { type: "text", variant: "heading", content: "Release notes" },
    { type: "text", content: "First paragraph.\n\nSecond paragraph." },
    { type: "list", items: ["One item", "Another item"] },
  ];
  await easel.show("notes", {
    type: "tabs",
    children: [tab("Summary", ...summary), tab("Files", { type: "text", source: "index.md" })],
  });
  await expect(page.getByRole("group", { name: "Review" })).toHaveCount(0);

  await expect(page.getByText("Second paragraph.", { exact: true })).toBeVisible();
  const start = await page.getByText("Release notes").boundingBox();
  const end = await page.getByText("One item").boundingBox();
  await page.mouse.move(start.x + 1, start.y + start.height / 2);
  await page.mouse.down();
  await page.mouse.move(end.x + end.width - 2, end.y + end.height / 2, { steps: 3 });
  await page.mouse.up();
  await expect(button(page, "Comment")).toBeVisible();
  await button(page, "Comment").click();
  await box(page).evaluate(async (field) => {
    const canvas = new OffscreenCanvas(80, 40);
    canvas.getContext("2d").fillRect(0, 0, 40, 40);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], "sketch.png", { type: "image/png" }));
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await box(page).fill("Like this.");
  await expect(button(page, "Remove sketch.png")).toBeVisible();
  await button(page, "Add comment").click();
  await expect(list(page).getByRole("img", { name: "sketch.png" })).toBeVisible();

  await page.getByRole("tab", { name: "Files" }).click();
  await page.getByText("the details").click();
  await page.getByText("More").click();
  await comment(page, "How much?", "hidden cost");
  await expect(thread(page, "How much?")).toContainText("details.md:123");
  await button(page, "Back").click();

  await page.keyboard.press(".");
  await expect(page.getByText("Second paragraph.", { exact: true })).toBeInViewport();
  await expect
    .poll(() => highlighted(page, "comment-current"))
    .toEqual(["First paragraph.Second paragraph.", "One item", "Release notes"]);
  await thread(page, "How much?").getByRole("button", { name: "hidden cost" }).click();
  await expect(page.getByText("A hidden cost.")).toBeInViewport();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Next comment");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+Shift+Enter");
  const { verdict, comments } = batchIn(await easel.wait());
  expect(verdict).toBe("comment");
  expect(comments).toMatchObject([
    {
      quote: "Release notes\n\nFirst paragraph.\n\nSecond paragraph.\n\nOne item",
      images: [expect.stringMatching(/sketch\.png$/)],
    },
    { path: "details.md", line: 123, quote: "hidden cost" },
  ]);
});

test("drafts outlast their text and their surface, and go only when asked", async ({ easel, page }) => {
  const ask = (content) => easel.show("ask", { type: "text", content }, { target: "inline" });
  await ask("Shall I drop the cache?");
  await comment(page, "Which cache?", "the cache");
  await expect(thread(page, "Which cache?")).toBeVisible();
  await ask("Shall I upgrade Go instead?");
  await expect(thread(page, "Which cache?")).toContainText("Outdated");

  // One that the server refuses comes back in its box.
  await comment(page, "x".repeat(70_000), "upgrade Go");
  await expect(page.locator(".comment-box")).toContainText("64 KiB at most");
  await expect(box(page)).toHaveValue("x".repeat(70_000));
  await box(page).fill("To which version?");
  await button(page, "Add comment").click();
  await expect(status(page)).toHaveText("1 to send · 1 left out");
  await page.getByRole("checkbox", { name: "Include" }).check();
  await expect(status(page)).toHaveText("2 to send");
  await page.getByRole("checkbox", { name: "Include" }).uncheck();
  await button(page, "Send comments").click();
  expect(batchIn(await easel.wait()).comments.map(({ text }) => text)).toEqual(["To which version?"]);

  await easel.call("close_ui", { surface_id: "ask" });
  await page.reload();
  const closed = page.getByRole("log").getByRole("group", { name: /^Comments on/ });
  await expect(closed.getByRole("article")).toHaveCount(2);
  await expectAccessible(page);
  await button(closed, "Send comments").click();
  expect(batchIn(await easel.wait()).comments).toMatchObject([
    { text: "Which cache?", quote: "the cache", outdated: true },
  ]);
});

test("a revised plan stays where it is being read, and leads from change to change", async ({
  easel,
  page,
}) => {
  const steps = Array.from({ length: 60 }, (_, i) => `Step ${i} ${"takes a while to explain ".repeat(6)}`);
  const draw = (paragraphs, code, risk) =>
    easel.show(
      "plan",
      {
        type: "stack",
        children: [
          { type: "text", content: paragraphs.join("\n\n") },
          { type: "text", variant: "code", content: code },
          { type: "badge", label: risk },
        ],
      },
      { review: true },
    );
  await draw(steps, "try()\nwait(1)", "Low risk");
  const read = page.getByText("Step 30 ");
  await read.evaluate((paragraph) => paragraph.scrollIntoView());
  const topOf = async () => Math.round((await read.boundingBox()).y);
  const top = await topOf();
  await comment(page, "Shorter.", "Step 32");
  await expect(thread(page, "Shorter.")).toBeVisible();
  expect(Math.abs((await topOf()) - top)).toBeLessThan(3);
  await page.keyboard.press("s");
  await page.keyboard.type("Close.");
  await button(page, "Request changes").click();
  expect(batchIn(await easel.wait()).note).toBe("Close.");
  const since = page.getByRole("checkbox", { name: "Since my last review" });
  await since.check();
  await expect(page.getByText("No changes found")).toBeVisible();
  await since.uncheck();

  const revised = ["A new start.", "And more of it.", ...steps.with(5, steps[5].replace("a while", "ages"))];
  await draw(revised.toSpliced(12, 6), "try()\nwait(2)", "High risk");
  await expect(page.getByText("High risk")).toBeAttached();
  expect(Math.abs((await topOf()) - top)).toBeLessThan(3);
  await since.check();
  await expect(page.getByText("5 changes")).toBeVisible();
  expect(Math.abs((await topOf()) - top)).toBeLessThan(3);
  await expect(page.locator("del")).toHaveText(["a while", "wait(1)"]);

  await page.keyboard.press("n");
  await expect(page.getByText("wait(2)")).toBeInViewport();
  await button(page, "Next change").click();
  await button(page, "Next change").click();
  await expect(page.getByText("A new start.")).toBeInViewport();

  // The message in the timeline leads back to its thread, from another tab too.
  await easel.render("other", { type: "text", content: "Something else" });
  await button(page, "Timeline").click();
  await page.getByRole("log").getByRole("button", { name: "Step 32" }).click();
  await expect(page.getByRole("tabpanel").getByRole("paragraph").getByText("Step 32 takes")).toBeInViewport();
});
