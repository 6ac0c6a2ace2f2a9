// One press is one message, and it goes to the button that the user meant.

import { test as chatTest } from "./chat/fixture.js";
import { expect, test } from "./easel.js";
import { line } from "./line.js";
import { button, buttonIn, clicked, form, framed, log, message, panel, say, stack } from "./nodes.js";

const job = stack(button("Pause", "pause"), button("Resume", "resume"));
const messages = (page) => log(page).getByRole("article");

/** Expects so many messages. One more goes after them, so that none can still be on its way. */
async function expectMessages(page, count) {
  await say(page, "That is all");
  await expect(messages(page).last()).toContainText("That is all");
  await expect(messages(page)).toHaveCount(count + 1);
}

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

test("offline, Pause, Resume, Pause is three clicks, and full storage is no secret", async ({
  easel,
  page,
}) => {
  const wire = await line(page);
  await easel.show("s", job);
  await expect(buttonIn(page, "Pause")).toBeVisible();
  await wire.cut();
  await buttonIn(page, "Pause").click();
  await buttonIn(page, "Resume").click();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        sessionStorage.setItem(key, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await buttonIn(page, "Pause").click();
  await expect(messages(page)).toHaveText([/^Pause/, /^Resume/, /^Pause/]);
  await expect(message(page, "storage is full")).toHaveCount(1);

  wire.up = true;
  await expect(message(page, "Waiting")).toHaveText([/^Pause/, /^Resume/, /^Pause/]);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a double Enter is one press in a form, on a button, on a row, in a chart and in html", async ({
  easel,
  page,
}) => {
  const table = {
    type: "table",
    rows: [{ Job: "lint" }],
    row_actions: [{ label: "Retry", action: "retry" }],
  };
  const chart = {
    type: "chart",
    kind: "bar",
    rows: [{ Day: "Mon", Runs: 3 }],
    x: "Day",
    y: ["Runs"],
    action: "day",
  };
  const html = {
    type: "html",
    html: `<button onclick="parent.postMessage({type:'a2ui:action',action:'go'},'*')">Go</button>`,
  };
  await easel.show("s", stack(form("save", { name: "name", label: "Name" }), job, table, chart, html));
  const plot = page.getByRole("application");
  await expect(plot.locator("svg")).toBeVisible();
  await page.getByLabel("Name").fill("first");

  // The events carry their own times, so a slow machine does not pull them apart.
  const devtools = await page.context().newCDPSession(page);
  const enter = async (timestamp) => {
    const key = { key: "Enter", code: "Enter", windowsVirtualKeyCode: 13, timestamp };
    await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", ...key });
    await devtools.send("Input.dispatchKeyEvent", { type: "keyUp", ...key });
  };
  const controls = [
    page.getByLabel("Name"),
    buttonIn(page, "Pause"),
    buttonIn(page, "Retry lint"),
    plot,
    buttonIn(framed(page), "Go"),
  ];
  for (const [before, control] of controls.entries()) {
    await control.focus();
    if (control === plot) await page.keyboard.press("ArrowRight");
    const now = Date.now() / 1000;
    await enter(now);
    await expect(messages(page)).toHaveCount(before + 1);
    await enter(now + 0.15);
  }
  for (const name of ["second", "third"]) {
    await page.getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
  }
  await expectMessages(page, 7);
});

test("Withdraw, pressed just as the message goes, does not send it again", async ({ easel, page }) => {
  await easel.show("s", job);
  await say(page, "pressed");
  await buttonIn(page, "Withdraw").hover();
  await page.mouse.down();
  expect(await easel.wait()).toBe("pressed");
  await expect(message(page, "pressed")).toContainText("Delivered");
  await page.mouse.up();

  await say(page, "focused");
  await buttonIn(page, "Withdraw").focus();
  expect(await easel.wait()).toBe("focused");
  await expect(message(page, "focused")).toContainText("Delivered");
  await page.keyboard.press("Enter");

  // The page's animations stand still, so the click comes in the first moment of the new button.
  await (await page.context().newCDPSession(page)).send("Animation.setPlaybackRate", { playbackRate: 0 });
  await say(page, "aimed at");
  const spot = await centre(buttonIn(page, "Withdraw"));
  expect(await easel.wait()).toBe("aimed at");
  await expect(message(page, "aimed at")).toContainText("Delivered");
  await page.mouse.click(...spot);
  await expectMessages(page, 3);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a double tap is one press, though the browser counts it as two", async ({ easel, page }) => {
    await easel.show("s", job);
    await expect(buttonIn(panel(page), "Pause")).toBeVisible();
    const [x, y] = await centre(buttonIn(panel(page), "Pause"));
    const devtools = await page.context().newCDPSession(page);
    const now = Date.now() / 1000;
    for (const timestamp of [now, now + 0.15]) {
      for (const type of ["mousePressed", "mouseReleased"]) {
        const tap = { type, x, y, timestamp, button: "left", clickCount: 1, pointerType: "pen" };
        await devtools.send("Input.dispatchMouseEvent", tap);
      }
      await expect(message(page, "Pause").first()).toContainText("Waiting");
    }
    expect(await easel.wait()).toBe(clicked("s", "pause", "Pause"));
    await expectMessages(page, 1);
  });

  chatTest("Send again takes no tap until a tap on its message has shown it", async ({ chat, page }) => {
    await chat.ask("Hello");
    const again = buttonIn(page, "Send again");
    await expect(again).toHaveCSS("pointer-events", "none");
    await message(page, "Hello").getByText("Hello").tap();
    await expect(again).toHaveCSS("opacity", "1");
    await expect(again).toHaveCSS("pointer-events", "auto");
  });
});
