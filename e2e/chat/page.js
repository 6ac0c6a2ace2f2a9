// Shorthand for the chat's page.

import { expect } from "../easel.js";
import { log } from "../nodes.js";

export const rows = (page) => log(page).locator(".timeline-item:visible");
export const fold = (page, hasText) => log(page).locator("summary").filter({ hasText });
export const turnStatus = (page) => page.locator(".chat-status");

/** Starts Easel, and waits until its agent is ready. */
export async function ready(chat) {
  await chat.start();
  await expect(chat.page.getByRole("combobox", { name: "Model" })).toBeVisible();
}

export const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;
