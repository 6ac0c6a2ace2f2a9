// What a user does in a browser's tab, with real pointer and key events, and the fixture that gives tests one.

import { writeFileSync } from "node:fs";
import { test as base } from "../canvas.js";
import { expect } from "../easel.js";
import { firefox, webkit } from "./drivers.js";

const KEYS = { Control: "\uE009", Enter: "\uE007", End: "\uE010", ArrowRight: "\uE014" };

/** Runs in the page: the visible elements that match, and have this label or text if one is given. */
function find(selector, name) {
  const nameOf = (element) =>
    element.getAttribute("aria-label") ??
    ((element.labels?.[0] ?? element).textContent.trim() || element.title);
  const roots = [
    document,
    ...[...document.querySelectorAll("*")].flatMap(({ shadowRoot }) => shadowRoot ?? []),
  ];
  return roots
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter(
      (element) =>
        element.checkVisibility() &&
        !element.closest("[inert]") &&
        (!name || nameOf(element).startsWith(name)),
    );
}

/** Runs in the page: the first element's box, once it is still and a click would reach it. */
async function reach([element]) {
  if (!element) return "there is no such element";
  element.scrollIntoView({ block: "nearest" });
  const measure = () => JSON.stringify(element.getBoundingClientRect());
  const before = measure();
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  if (measure() !== before) return "it moves";
  if (element.matches(":disabled, [aria-disabled=true]")) return "it is disabled";
  const { x, y, width, height } = element.getBoundingClientRect();
  const top = element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return element.contains(top) ? { x, y, width, height } : `it is under ${top?.cloneNode().outerHTML}`;
}

/** Runs in the page: notes what the console would show as an error. */
function noteErrors() {
  window.errors = [];
  // That one only says that an observer will be called in the next frame.
  addEventListener(
    "error",
    ({ message }) => message.startsWith("ResizeObserver loop") || errors.push(message),
  );
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  addEventListener("securitypolicyviolation", (e) => errors.push(`${e.violatedDirective} ${e.blockedURI}`));
}

const moveTo = ({ x, y, width, height }, across = 0.5) => ({
  type: "pointerMove",
  x: Math.round(x + width * across),
  y: Math.round(y + height / 2),
});
const [DOWN, UP] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

class Tab {
  constructor(driver) {
    this.driver = driver;
  }

  evaluate(fn) {
    return this.driver.evaluate(`(${fn})()`);
  }

  /** Calls `fn` in the page with the elements that `find` gives. */
  with(selector, name, fn) {
    return this.driver.evaluate(`(${fn})((${find})(...${JSON.stringify([selector, name])}))`);
  }

  /** Loads a document anew, even if only the fragment differs. */
  async goto(url) {
    for (const next of ["about:blank", url]) {
      await this.driver.goto(next);
      await expect(async () => {
        const now = await this.evaluate(() => `${location.protocol} ${document.readyState}`);
        expect(now).toBe(`${new URL(next).protocol} complete`);
      }).toPass();
    }
    await this.evaluate(noteErrors);
  }

  /** An `expect` that polls the texts of the visible elements that match. */
  texts(selector) {
    const read = () => this.with(selector, "", (all) => all.map(({ textContent }) => textContent.trim()));
    return expect.poll(read, selector);
  }

  /** Waits for an element whose label or text begins with `name`, and returns its box. */
  async box(selector, name) {
    let box;
    const look = async () => {
      box = await this.with(selector, name, reach);
      return box;
    };
    await expect.poll(look, `${selector} ${name ?? ""}`).toEqual(expect.any(Object));
    return box;
  }

  #pointer(...actions) {
    return this.driver.perform({ type: "pointer", id: "mouse", actions });
  }

  async click(selector, name) {
    await this.clickAt(await this.box(selector, name));
  }

  /** Clicks the middle of a box. */
  clickAt(box) {
    return this.#pointer(moveTo(box), DOWN, UP);
  }

  /** Drags from a share of one box's width to a share of another's. */
  drag(from, start, to, end) {
    return this.#pointer(moveTo(from, start), DOWN, moveTo(to, (start + end) / 2), moveTo(to, end), UP);
  }

  /** Holds these keys down together. */
  async press(...keys) {
    const each = (type) => keys.map((key) => ({ type, value: KEYS[key] ?? key }));
    const actions = [...each("keyDown"), ...each("keyUp").reverse()];
    await this.driver.perform({ type: "key", id: "keyboard", actions });
  }

  async type(text) {
    const actions = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    await this.driver.perform({ type: "key", id: "keyboard", actions });
  }
}

export const test = base.extend({
  driver: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, { project }) => {
      const driver = await { firefox, webkit }[project.name]();
      await use(driver);
      await driver.close();
    },
    { scope: "worker" },
  ],
  /** In place of Playwright's page. */
  page: async ({ driver }, use) => {
    await use(new Tab(driver));
    await driver.goto("about:blank");
  },
  /** Each test leaves a picture of how it ended, and fails on any error in the page. */
  easel: async ({ easel, page, driver }, use, info) => {
    await use(easel);
    // WebKit would give the picture of an earlier frame.
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    writeFileSync(info.outputPath("end.png"), await driver.screenshot(), "base64");
    expect(await page.evaluate(() => window.errors)).toEqual([]);
  },
});
