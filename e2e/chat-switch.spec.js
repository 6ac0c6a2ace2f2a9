// Going to another conversation, which has a session of its own behind the same address.

import { expect, test } from "./chat/fixture.js";
import { buttonIn, log } from "./nodes.js";

const box = (page) => page.locator(".composer textarea");

async function finishOne(chat, page) {
  const turn = await chat.ask("About the cache");
  turn.say("It is cold.");
  turn.end();
  await expect(buttonIn(page, "Copy reply")).toBeAttached();
  return turn;
}

/** Passes the page's socket through, and holds a request for a new conversation until the result is called. */
async function delaySwitch(page) {
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  await page.routeWebSocket(/\/ws/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage(async (message) => {
      if (message.includes("new_conversation")) await promise;
      server.send(message);
    });
  });
  return resolve;
}

test("what is typed after asking goes to the new conversation, and an earlier draft stays", async ({
  chat,
  page,
}) => {
  const proceed = await delaySwitch(page);
  const first = await finishOne(chat, page);
  await box(page).fill("Old draft");
  await page.evaluate(() => {
    window.alarms = [];
    new MutationObserver(() =>
      window.alarms.push(...(document.body.textContent.match(/Reconnecting|Offline|Refused/) ?? [])),
    ).observe(document.body, { subtree: true, childList: true, characterData: true });
  });

  await buttonIn(page, "Chats").click();
  await buttonIn(page, "New conversation").click();
  await expect(box(page)).toBeFocused();
  await page.keyboard.type("Sent early\nHalf");
  proceed();
  const second = await chat.agent.turn();
  expect(second.text).toBe("Sent early");
  expect(second.sessionId).not.toBe(first.sessionId);
  second.end();
  await expect(log(page)).not.toContainText("It is cold.");
  await page.keyboard.type(" typed");
  await expect(box(page)).toHaveValue("Half typed");

  await buttonIn(page, "Chats").click();
  await page.getByRole("dialog").getByRole("button", { name: "About the cache" }).click();
  await expect(log(page)).toContainText("It is cold.");
  await expect(log(page)).not.toContainText("Sent early");
  await expect(box(page)).toHaveValue("Old draft");
  await expect(box(page)).toBeFocused();
  expect(await page.evaluate(() => window.alarms)).toEqual([]);
});

test("a reload in the middle of a switch loses no text", async ({ chat, page }) => {
  await delaySwitch(page);
  await finishOne(chat, page);
  await buttonIn(page, "Chats").click();
  await buttonIn(page, "New conversation").click();
  await expect(box(page)).toBeFocused();
  await page.keyboard.type("Sent early\nHalf");
  await page.reload();
  // The page cannot tell whether the switch happened, so the user decides where it goes.
  await expect(box(page)).toHaveValue("Sent early\nHalf");
});
