// The chat's Message box loses nothing, and its selectors send only what is chosen.

import { expect, test } from "./chat/fixture.js";
import { ready } from "./chat/page.js";
import { line } from "./line.js";
import { messageBox } from "./nodes.js";

test("unsent text and pictures survive a reload, also after Send while Easel is away", async ({
  chat,
  page,
}) => {
  const wire = await line(page);
  await ready(chat);
  const attached = page.getByRole("list", { name: "Attached images" }).getByRole("img");
  // Decoders ignore what follows an image, so padding makes it larger than the tab's own storage.
  const buffer = Buffer.concat(
    [await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 20 } })],
    5 << 20,
  );
  await page.locator("input[type=file]").setInputFiles({ name: "large.png", mimeType: "image/png", buffer });
  await messageBox(page).fill("Look at this");
  await expect(attached).toHaveCount(1);
  await wire.cut();
  await messageBox(page).press("Enter");
  await expect(page.getByText("stays in the Message box")).toBeVisible();

  const saved = () =>
    page.evaluate(
      () =>
        new Promise((resolve) => {
          indexedDB.open("keyval-store").onsuccess = ({ target }) => {
            const count = target.result.transaction("keyval").objectStore("keyval").count();
            count.onsuccess = () => resolve(count.result);
          };
        }),
    );
  await expect.poll(saved).toBe(1);
  wire.up = true;
  await page.reload();
  await expect(attached).toHaveAccessibleName("large.png");
  await expect(messageBox(page)).toHaveValue("Look at this");
  await messageBox(page).press("Enter");
  const { blocks } = await chat.agent.turn();
  expect(blocks.map(({ type }) => type)).toEqual(["text", "image"]);
  await expect.poll(saved).toBe(0);
});

test("keys send none of the modes that they pass", async ({ chat, page }) => {
  chat.agent.modes.availableModes.splice(1, 0, { id: "bypass", name: "Bypass permissions" });
  await ready(chat);
  const mode = page.getByRole("combobox", { name: "Mode", exact: true });
  const sent = () => chat.agent.calls("session/set_mode").map(({ modeId }) => modeId);
  const press = async (...keys) => {
    for (const key of keys) await mode.press(key);
  };
  await press("ArrowDown");
  await expect(mode).toHaveValue("bypass");
  await press("Escape");
  await expect(mode).toHaveValue("default");
  await press("b", "ArrowDown", "Enter");
  await expect.poll(sent).toEqual(["plan"]);
  await press("ArrowUp", "ArrowUp", "Tab");
  await expect.poll(sent).toEqual(["plan", "default"]);
});
