// Part of the fault suite, which docs/reliability.md describes.

import { expect, test } from "./easel.js";

const TABS = 3;
const BUTTONS = 50;
const clicks = process.env.EASEL_LONG ? 10_000 : 300;
const seed = Number(process.env.EASEL_SEED ?? 1);

/** Runs in each tab before the page does, and keeps hold of its socket. */
function tap() {
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      window.socket = this;
    }
  };
}

/** Runs in a tab: clicks its buttons in turn, and now and then cuts the line in one of three ways. */
async function clickThrough({ tab, count, seed }) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const tick = () => new Promise((resume) => setTimeout(resume));
  const buttons = [...document.querySelectorAll("button")].filter((b) => b.textContent.startsWith(`${tab}:`));
  let cuts = 0;
  for (let n = 0; n < count; n++) {
    const button = buttons[n % buttons.length];
    // While its last click is unanswered, a button takes another for the same one.
    const unanswered = () =>
      Object.values(sessionStorage).some((saved) => saved.includes(`"${button.textContent}"`));
    while (unanswered()) await tick();
    const { socket } = window;
    const fate = socket.readyState === WebSocket.OPEN ? Math.floor(random() * 90) : Infinity;
    // The click is lost on its way, or its answer is, or the line just drops.
    if (fate === 0) socket.send = () => {};
    if (fate === 1) socket.onmessage = null;
    button.click();
    if (fate <= 2) {
      socket.close();
      cuts++;
    }
    await tick();
  }
  return cuts;
}

test("clicks from three tabs arrive once and in order, through dropped connections", async ({
  easel,
  context,
}) => {
  test.setTimeout(90_000 + clicks * 100);
  const label = (tab, n) => `${tab}:${n % BUTTONS}`;
  const tabs = [...Array(TABS).keys()];
  const children = tabs.flatMap((tab) =>
    Array.from({ length: BUTTONS }, (_, n) => ({
      type: "button",
      label: label(tab, n),
      action: label(tab, n),
    })),
  );
  const { page: link } = await easel.render("pad", { type: "stack", children });
  await context.addInitScript(tap);

  const count = Math.ceil(clicks / TABS);
  const clicking = tabs.map(async (tab) => {
    const page = await context.newPage();
    await page.goto(link);
    await expect(page.getByRole("button", { name: label(tab, 0), exact: true })).toBeVisible();
    return page.evaluate(clickThrough, { tab, count, seed: seed * 7919 + tab * 104729 });
  });

  const heard = tabs.map(() => []);
  const listen = async (seconds) => {
    const text = await easel.wait(seconds);
    expect(text).not.toContain("redelivered");
    const messages = [...text.matchAll(/^\[canvas: ((\d+):\d+)\]/gm)];
    for (const [, action, tab] of messages) heard[tab].push(action);
    return messages.length;
  };
  for (let total = 0; total < count * TABS; ) {
    const more = await listen(45);
    expect(more, `after ${total} clicks`).toBeGreaterThan(0);
    total += more;
  }
  const cuts = (await Promise.all(clicking)).reduce((sum, n) => sum + n);
  for (const page of context.pages().slice(-TABS)) {
    await page.waitForFunction(() => !Object.keys(sessionStorage).some((key) => key.includes("outbox")));
  }
  await listen(0);

  expect(cuts).toBeGreaterThan(0);
  expect(heard).toEqual(tabs.map((tab) => Array.from({ length: count }, (_, n) => label(tab, n))));
  console.log(`${count * TABS} clicks, ${cuts} dropped connections`);
});
