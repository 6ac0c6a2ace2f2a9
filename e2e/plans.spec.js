// `easel review` and a plan in the chat, in the browser. Real agents' hooks are in agents/plans.spec.js.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as chatTest } from "./chat/fixture.js";
import { binary, expect, test } from "./easel.js";
import { messageBox, panel, tab, text } from "./nodes.js";
import { batchIn, button, comment } from "./review.js";

const planWith = (step) => `# Move the party\n\n1. Book the pier.\n2. ${step}\n`;
const note = (page) => page.getByRole("textbox", { name: "Note" });

/** Starts `easel review`, and resolves once it waits. */
async function review(easel, ...args) {
  const child = spawn(binary, ["review", ...args], { cwd: easel.project, env: easel.env });
  const said = { stdout: "", stderr: "" };
  for (const name in said) {
    child[name].on("data", (chunk) => {
      said[name] += chunk;
    });
  }
  easel.page.once("close", () => child.kill());
  const ended = once(child, "close").then(([code]) => ({ code, ...said }));
  await expect.poll(() => said.stderr).toContain("Waiting for your review");
  return { link: said.stderr.match(/http\S+/)[0], ended };
}

test("easel review prints a verdict, and its next round comes up in the same tab", async ({
  easel,
  other,
  page,
}) => {
  const write = (step) => writeFileSync(join(easel.project, "plan.md"), planWith(step));
  write("Send pigeons.");
  const first = await review(easel, "plan.md");
  await page.goto(first.link);
  await comment(page, "Which one?", "the pier");
  await button(page, "Timeline").click();
  await expect(messageBox(page)).toHaveCount(0);
  await button(page, "Timeline").click();
  await button(page, "Request changes").click();
  const { code, stdout } = await first.ended;
  expect([code, batchIn(stdout)]).toMatchObject([
    3,
    { verdict: "changes", comments: [{ path: "plan.md", line: 3, quote: "the pier", text: "Which one?" }] },
  ]);
  await expect(button(page, "Approve")).toHaveCount(0);
  await expect(page.getByText("This round is over")).toBeVisible();

  // From here on, another Easel serves the tab between rounds.
  await other.render("hello", text("Hello"));
  write("Send letters.");
  const second = await review(easel, "plan.md");
  await expect(panel(page).getByText("Send letters.")).toBeVisible();
  await expect(panel(page).getByText("Which one?").first()).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Since my last review" })).toBeVisible();
  await button(page, "Approve").click();
  expect((await second.ended).code).toBe(0);
  await expect(page.getByText("This round is over")).toBeVisible();
});

chatTest("a plan in the chat is answered from its review, and comments follow", async ({ chat, page }) => {
  const options = [
    { optionId: "bypass", name: "Yes, and ask no more", kind: "allow_always" },
    { optionId: "yes", name: "Yes", kind: "allow_once" },
    { optionId: "no", name: "No, keep planning", kind: "reject_once" },
  ];
  const present = (turn, step) =>
    turn.tool({ title: "Ready?", kind: "switch_mode", rawInput: { plan: planWith(step) } }).ask({}, options);
  const question = page.getByRole("group", { name: "Go ahead with this plan?" });

  let turn = await chat.ask("Plan the move");
  let answer = present(turn, "Send pigeons.");
  await expect(question).toContainText("in the tab “Plan”");
  await expect(panel(page).getByText("Send pigeons.")).toBeVisible();
  await comment(page, "No birds.", "pigeons");
  await button(page, "Request changes").click();
  expect(await answer).toBe("no");
  turn.end();

  turn = await chat.agent.turn();
  expect(batchIn(turn.text)).toMatchObject({
    verdict: "changes",
    comments: [{ component: "plan", quote: "pigeons", line: 4 }],
  });
  answer = present(turn, "Send letters.");
  await expect(panel(page).getByText("Send letters.")).toBeVisible();
  await note(page).fill("Use blue ink.");
  await button(page, "Approve").click();
  expect(await answer).toBe("yes");
  await expect(question).toHaveCount(0);
  await expect(page.getByRole("tab")).toHaveCount(1);
  turn.end();

  turn = await chat.agent.turn();
  expect(batchIn(turn.text)).toMatchObject({ verdict: "approve", note: "Use blue ink." });
  answer = present(turn, "Tidy up.");
  await expect(tab(page, "Plan 2")).toHaveAttribute("aria-selected", "true");
  await button(question, "Yes, and ask no more").click();
  expect(await answer).toBe("bypass");
  await expect(button(page, "Approve")).toHaveCount(0);
});
