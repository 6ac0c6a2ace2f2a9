// The chat's controls: the Message box, and the choice of agent and of conversation.

import { expect, test } from "./chat/fixture.js";
import { fold, ready, rows } from "./chat/page.js";
import { expectAccessible } from "./easel.js";
import { buttonIn, log, message, messageBox } from "./nodes.js";

const choice = (page, name) => page.getByRole("button", { name });

/** Pastes or drops files, each given as `[name, type, bytes]`. */
function give(page, how, files) {
  return messageBox(page).evaluate(
    (box, [how, files]) => {
      const data = new DataTransfer();
      for (const [name, type, bytes] of files)
        data.items.add(new File([new Uint8Array(bytes)], name, { type }));
      const init = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
      box.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    [how, files],
  );
}

test("commands complete by keyboard, Up brings back what was typed, and settings follow the agent", async ({
  chat,
  page,
}) => {
  await ready(chat);
  const options = page.getByRole("listbox", { name: "Commands" }).getByRole("option");
  await page.keyboard.type("/");
  await expect(options).toHaveText([/^\/review/, /^\/compact/]);
  await page.keyboard.press("ArrowUp");
  await expect(options.last()).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Escape");
  await expect(options).toHaveCount(0);
  await page.keyboard.type("vie");
  await page.keyboard.press("Tab");
  await expect(page.getByText("what to look at")).toBeVisible();
  await page.keyboard.type("the tests\n");
  const turn = await chat.agent.turn();
  expect(turn.text).toBe("/review the tests");
  turn.end();

  await page.keyboard.type("/compact\n");
  expect((await chat.agent.turn()).text).toBe("/compact");
  await expect(message(page, "/compact")).toBeVisible();
  await page.keyboard.press("ArrowUp");
  await expect(messageBox(page)).toHaveValue("/compact");
  await page.keyboard.press("ArrowUp");
  await expect(messageBox(page)).toHaveValue("/review the tests");
  await page.keyboard.type("!");
  await page.keyboard.press("ArrowDown");
  await expect(messageBox(page)).toHaveValue("/review the tests!");

  const mode = page.getByRole("combobox", { name: "Mode", exact: true });
  await page.getByRole("combobox", { name: "Model" }).selectOption("Large");
  await mode.selectOption("Plan");
  await expect
    .poll(() => [chat.agent.configOptions[0].currentValue, chat.agent.modes.currentModeId])
    .toEqual(["large", "plan"]);
  chat.agent.update({ sessionUpdate: "current_mode_update", currentModeId: "default" });
  await expect(mode).toHaveValue("default");
});

test("images are pasted, dropped or picked, and other files are refused by name", async ({ chat, page }) => {
  await ready(chat);
  const png = await page.screenshot({ clip: { x: 0, y: 0, width: 400, height: 200 } });
  await give(page, "paste", [["pasted.png", "image/png", [...png]]]);
  await give(page, "drop", [
    ["notes.pdf", "application/pdf", [1]],
    ["broken.png", "image/png", [1]],
    ["dropped.png", "image/png", [...png]],
  ]);
  await expect(page.getByRole("alert")).toContainText(/notes.pdf.*only PNG.*broken.png.*damaged/s);
  await expectAccessible(page);

  // Decoders ignore what follows an image, so padding makes it large.
  const padded = (name, size) => ({ name, mimeType: "image/png", buffer: Buffer.concat([png], size) });
  const large = padded("large.png", 6 << 20);
  await page.locator("input[type=file]").setInputFiles([large, padded("more.png", 5 << 20)]);
  await expect(page.getByRole("alert")).toHaveText(/^more.png.*10 MiB/);
  await buttonIn(page, "Remove dropped.png").click();
  await page.keyboard.press("Enter");

  const images = (await chat.agent.turn()).blocks.filter(({ type }) => type === "image");
  expect(images.map(({ data }) => Buffer.from(data, "base64").length)).toEqual([png.length, 6 << 20]);
  await expect(log(page).getByRole("img", { name: "pasted.png" })).toHaveJSProperty("naturalWidth", 240);
  await expect(page.getByRole("list", { name: "Attached images" })).toBeHidden();
});

test("the picked agent is remembered, and its conversations begin and resume", async ({ chat, page }) => {
  chat.install("claude");
  await chat.start(["chat"]);
  await expect(choice(page, /tour/i)).toBeVisible();
  await expect(log(page)).toContainText(/Claude Code is installed, and needs its adapter:npm /);
  await fold(page, "Install another agent").click();
  await chat.type("About the cache");
  chat.install("gemini");
  await buttonIn(page, "Look again").click();
  await expect(choice(page, "Gemini")).toBeVisible();
  await expectAccessible(page);

  await choice(page, "Gemini").click();
  const first = await chat.agent.turn();
  expect(first.text).toBe("About the cache");
  first.say("It is cold.");
  first.end();
  await expect(buttonIn(page, "Copy reply")).toBeAttached();
  await chat.stop();
  await chat.start(["chat"]);

  await buttonIn(page, "Chats").click();
  await buttonIn(page, "New conversation").click();
  await expect(log(page)).not.toContainText("It is cold.");
  await expect(messageBox(page)).toBeFocused();
  expect((await chat.ask("Something else")).sessionId).not.toBe(first.sessionId);

  await buttonIn(page, "Chats").click();
  await choice(page.getByRole("dialog"), "About the cache").click();
  await expect(rows(page).last()).toContainText("It is cold.");
  await expect(log(page)).not.toContainText("Something else");
});
