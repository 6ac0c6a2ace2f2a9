// What a reviewer does on the page.

import { expect } from "./easel.js";

/** Selects from the first `from` in the surfaces to the end of the next `to`, each of which lies in one text node. */
export async function select(page, from, to = from) {
  await expect(page.locator(".surface").getByText(from).first()).toBeVisible();
  await page.evaluate(
    ([from, to]) => {
      const texts = [...document.querySelectorAll(".surface")].flatMap((surface) => {
        const walker = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT);
        const all = [];
        while (walker.nextNode()) all.push(walker.currentNode);
        return all.filter(
          ({ parentElement }) => !parentElement.closest(".outline, [inert], [data-review-ui]"),
        );
      });
      const first = texts.findIndex(({ data }) => data.includes(from));
      const [start, end] = [texts[first], texts.slice(first).find(({ data }) => data.includes(to))];
      // As the press that begins a selection does.
      document.activeElement.blur();
      start.parentElement.scrollIntoView({ block: "nearest" });
      getSelection().setBaseAndExtent(start, start.data.indexOf(from), end, end.data.indexOf(to) + to.length);
    },
    [from, to],
  );
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const box = (within) => within.getByRole("textbox", { name: "Comment", exact: true });

/** Types into the box that has just opened, and adds the comment. */
export async function add(page, text) {
  await expect(box(page)).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
}

/** Comments on some words. */
export async function comment(page, text, from, to) {
  await select(page, from, to);
  await button(page, "Comment").click();
  await box(page).fill(text);
  await button(page, "Add comment").click();
}

/** The texts that are highlighted, sorted. */
export function highlighted(page, name = "comment") {
  return page.evaluate((name) => [...(CSS.highlights.get(name) ?? [])].map(String).sort(), name);
}

/** The batch in what the agent was given. */
export function batchIn(message) {
  return JSON.parse(message.match(/^\[canvas: review\] (.*)$/m)[1]);
}
