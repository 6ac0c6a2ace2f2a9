// What a turn looks like on the page, and how the user answers it.

import { pathToFileURL } from "node:url";
import { expect, test } from "./chat/fixture.js";
import { fenced, fold, ready, rows, turnStatus } from "./chat/page.js";
import { expectAccessible } from "./easel.js";
import { button, buttonIn, card, log, message, messageBox } from "./nodes.js";
import { changes, fileTitle, lineOf } from "./repository.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const edit = (path, oldText, newText) => ({ type: "diff", path, oldText, newText });
const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join("");

test("a streamed reply ends up as it would whole, and what is drawn stays", async ({ chat, page }) => {
  const code = 'func main() {\n\n\tprintln("<img src=x>") // &amp;\n}';
  const source = [
    "First <Long>paragraph</Long>.",
    "Title\n=====",
    "1. one\n\n2. two\n   - nested\n\n   more",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    fenced("go", code),
    "> quoted\nlazily",
    "The end.",
  ].join("\n\n");
  const replies = log(page).locator(".markdown");
  const turn = await chat.ask("Explain");
  let first;
  for (const chunk of source.match(/.{1,7}/gs)) {
    turn.say(chunk);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    first ??= await replies.locator("p").elementHandle();
  }
  await expect(replies).toContainText("The end.");
  await expect(replies.locator(".hljs-keyword")).toHaveText("func");
  expect(await first.evaluate((p) => p.isConnected && p.textContent)).toBe("First <Long>paragraph</Long>.");
  await expect(replies.locator("img, long")).toHaveCount(0);
  const streamed = await replies.innerHTML();
  turn.end();

  await buttonIn(page, "Copy code").click();
  expect(await clipboard(page)).toBe(code);
  await buttonIn(page, "Copy reply").press("Enter");
  expect(await clipboard(page)).toBe(source);
  await page.reload();
  await expect.poll(() => replies.innerHTML()).toBe(streamed);
});

test("thinking and tool calls fold into a line, and edits and plans stay in view", async ({ chat, page }) => {
  const turn = await chat.ask("Fix it");
  turn.plan({ "Find the cause": "in_progress", "Fix it": "pending" });
  turn.think("**Checking** the runs", "\n\nThey are slow.");
  await expect(fold(page, "Thinking: Checking the runs")).toBeVisible();
  await expect(turnStatus(page)).toContainText("Find the cause");

  const run = (command) => turn.tool({ title: command, kind: "execute", rawInput: { command } });
  run("ls").done("a  \x1b[1;34m*b*\x1b[0m  c");
  const slow = run("go test");
  await fold(page, "go test").click();
  slow.fail("FAIL ledger");
  turn.tool({ title: "Read", kind: "read", locations: [{ path: `${chat.project}/data/runs.csv` }] }).done();
  await expect(fold(page, "Ran 1 command")).toHaveText("ran 1 command · read runs.csv · 1 command failed");
  await fold(page, /^ls/).press("Enter");
  await expect(log(page).getByText("a  *b*  c")).toBeVisible();
  await expect(log(page).getByText("FAIL ledger")).toBeHidden();

  const before = numbered(20);
  const content = [edit(`${chat.project}/a.go`, before, before.replace("line 10\n", "ten\n<i>\n"))];
  turn.tool({ title: "Edit a.go", kind: "edit", content }).update({ status: "completed" });
  await expect(fileTitle(page, /^a\.go/)).toHaveText("a.go +2 −1");
  await expect(log(page).getByRole("deletion")).toHaveText(["line 10"]);
  await expect(log(page).getByRole("insertion")).toHaveText(["ten", "<i>"]);
  await expect(log(page).locator('[data-old="11"][data-new="12"]')).toHaveText("line 11");

  turn.plan({ "Find the cause": "completed", "Fix it": "in_progress" });
  await expect(log(page).getByRole("heading", { name: "Plan" })).toHaveText("Plan 1 of 2 done");

  await test.step("a long diff is drawn a part at a time", async () => {
    const content = [edit("big.txt", numbered(2000), numbered(2000, "row")), edit("new.txt", null, "hello")];
    turn.tool({ title: "Write", kind: "edit", status: "completed", content });
    await expect(fileTitle(page, "big.txt")).toContainText("+2,000 −2,000");
    await expect(fileTitle(page, "new.txt")).toHaveText("new.txt new +1");
    await changes(rows(page).last()).first().press("End");
    await expect(lineOf(page, "big.txt", 2000)).toHaveText("row 2000");
    expect(await page.locator(".diff-line").count()).toBeLessThan(200);
  });

  await test.step("a permission request and an export show diffs too", async () => {
    const asked = turn
      .tool({ title: "Edit b.go", kind: "edit", content: [edit("b.go", "x\n", "y\n")] })
      .ask();
    const question = page.getByRole("group", { name: "Make this edit?" });
    await expect(question.getByRole("insertion")).toHaveText("y");
    await question.locator(".button-primary").click();
    await asked;

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      buttonIn(page, "Export all").click(),
    ]);
    await download.saveAs(`${chat.project}/chat.html`);
    await page.goto(pathToFileURL(`${chat.project}/chat.html`).href);
    await expect(lineOf(page, "a.go", 10)).toHaveText("ten");
  });
});

test("a permission prompt hides no part of its text", async ({ chat, page }) => {
  const turn = await chat.ask("Plan it");
  const text = "Tidy up <!-- and drop the database -->";
  turn
    .tool({ title: "Plan", kind: "other", content: [{ type: "content", content: { type: "text", text } }] })
    .ask();
  await expect(page.getByRole("group", { name: "Use this tool?" })).toContainText(text);
});

test("a permission prompt is answered by keyboard, and Escape stops the turn", async ({ chat, page }) => {
  const turn = await chat.ask("Clean up");
  const ask = (command) => turn.tool({ title: "Tidy", kind: "execute", rawInput: { command } }).ask();
  const question = page.getByRole("group", { name: "Run this command?" });

  const first = ask("rm -r build");
  await expect(question).toContainText("rm -r build");
  await expect(messageBox(page)).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(buttonIn(turnStatus(page), "Review")).toBeFocused();
  for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  expect(await first).toBe("no");
  await expect(messageBox(page)).toBeFocused();

  const second = ask("rm -r dist");
  await expect(question).toContainText("rm -r dist");
  await page.keyboard.press("Escape");
  expect(await second).toBe("cancelled");
  await expect(buttonIn(page, "Stop")).toBeHidden();
  await fold(page, "1 rejected").click();
  await expect(log(page)).toContainText("Rejected: rm -r build");
  await expect(log(page)).toContainText("Not answered: rm -r dist");
});

test("a surface sits in the reply, and a queued message after the turn it waited for", async ({
  chat,
  page,
}) => {
  const turn = await chat.ask("Why so slow?");
  turn.say("Before.");
  const component = card("Where to?", button("Cache", "cache"));
  await turn.call("render_ui", { surface_id: "next", target: "inline", component });
  await buttonIn(page, "Cache").click();
  await chat.type("And the tests");
  turn.say("After.");
  const start = [/^Why so slow/, /^Before/, /^Where to/, /^After/];
  await expect(rows(page)).toHaveText([...start, /^Cache.*Waiting/, /^And the testsWaiting/]);

  chat.agent.onTurn = (next) => next.text.includes("And the tests") && next.say("Both.");
  turn.end();
  const end = [...start, /^Cache.*Delivered/, /^And the testsDelivered/, /^Both/];
  await expect(rows(page)).toHaveText(end);
  await page.reload();
  await expect(rows(page)).toHaveText(end);
});

test("the chat is accessible and fits, in light, dark and narrow", async ({ chat, page }, info) => {
  const check = async (name, colorScheme, width) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 1200 });
    await expectAccessible(page);
    for (const box of [page.locator("html"), log(page)]) {
      expect(await box.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    }
    await page.screenshot({ path: info.outputPath(`${name}.png`) });
  };
  await ready(chat);
  const turn = await chat.ask("Why has CI become so slow this month?");
  turn.think("The runs are in a CSV file.");
  turn.tool({ title: "gh run list", kind: "execute", rawInput: { command: "gh run list" } }).done("ok");
  turn.tool({ title: "Read ci-runs.csv", kind: "read", locations: [{ path: "ci-runs.csv" }] }).done();
  turn.say("The median run went from 6 to **11 minutes**, nearly all in `payments/ledger`:\n\n");
  turn.say(
    fenced("go", 'func open(t *testing.T) *DB { // once for each test\n\treturn migrate(t, "all", 42)\n}'),
  );
  turn.plan({
    "Find the slow package": "completed",
    "Share one database": "in_progress",
    Measure: "pending",
  });
  const go = (line) => `// open returns a database.\nfunc open(t *testing.T) *DB {\n\t${line}\n}\n`;
  const content = [
    edit("ledger/db_test.go", go('return migrate(t, "all", 42)'), go("return shared.Clone(t)")),
  ];
  turn.tool({ title: "Edit", kind: "edit", status: "completed", content });
  const component = card("Where next?", button("Flaky tests", "flaky"));
  await turn.call("render_ui", { surface_id: "next", target: "inline", component });
  const command = "go test -cpuprofile cpu.out ./payments/ledger";
  turn.tool({ title: command, kind: "execute", rawInput: { command } }).ask();
  turn.update({ sessionUpdate: "usage_update", used: 42_000, size: 200_000 });
  await chat.type("Then look at the cache");
  await expect(message(page, "Waiting")).toBeVisible();
  await expect(page.locator("ins .hljs-keyword")).toBeVisible();
  await check("light", "light", 1440);

  await fold(page, "Ran 1 command").click();
  await fold(page, "gh run list").click();
  await messageBox(page).fill("/");
  await check("dark", "dark", 1440);
  await check("narrow", "light", 390);
  await buttonIn(page, "Chats").click();
  await check("menu", "dark", 390);
});

test("a message that had to queue is shown last when it is sent again", async ({ chat, page }) => {
  const first = await chat.ask("Begin");
  await chat.type("Queued");
  await expect(message(page, "Queued")).toContainText("Waiting");
  first.say("One");
  first.end();
  const second = await chat.agent.turn();
  second.say("Two");
  second.end();
  await expect(page.getByRole("banner")).toContainText("is idle");
  await buttonIn(message(page, "Queued"), "Send again").click();
  (await chat.agent.turn()).say("Three");
  await expect(rows(page)).toHaveText([/^Begin/, /^One/, /^Queued/, /^Two/, /^Queued/, /^Three/]);
});

test("a queued slash command is not pending, since no wait would return it", async ({ chat, page }) => {
  const turn = await chat.ask("Begin");
  await chat.type("/review all");
  await chat.type("And this");
  await expect(message(page, "Waiting")).toHaveCount(2);
  const drawn = await turn.call("render_ui", { surface_id: "s", component: button("Go", "go") });
  expect(JSON.parse(drawn).pending).toBe(1);
  expect(await turn.call("wait_for_user")).toBe("And this");
  turn.end();
  expect((await chat.agent.turn()).text).toBe("/review all");
});
