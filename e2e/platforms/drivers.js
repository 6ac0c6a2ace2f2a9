// Firefox and WebKitGTK as Debian builds them, which Playwright cannot drive. Each gives the same few operations,
// and both take input as the WebDriver standard's actions.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "../easel.js";

const SIZE = { width: 1440, height: 960 };
const env = { ...process.env, TZ: "Europe/Berlin" };

export async function firefox() {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath: execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim(),
    defaultViewport: SIZE,
    timeout: 0,
    env,
  });
  const page = await browser.newPage(); // the first tab leaves the focus in the address bar
  const { browsingContext } = page.mainFrame();
  return {
    goto: (url) => page.goto(url),
    evaluate: (script) => page.evaluate(script),
    perform: (source) => browsingContext.performActions([source]),
    upload: async (selector, path) => (await page.$(selector)).uploadFile(path),
    screenshot: () => page.screenshot({ encoding: "base64" }),
    close: () => browser.close(),
  };
}

export async function webkit() {
  // The tests have a network of their own, so any port is free.
  const port = 4444;
  const command = ["-a", "-s", "-screen 0 1600x1200x24", "dbus-run-session", "WebKitWebDriver"];
  const driver = spawn("xvfb-run", [...command, "--host=127.0.0.1", `--port=${port}`], {
    env: {
      ...env,
      LIBGL_ALWAYS_SOFTWARE: "1",
      GIO_USE_PROXY_RESOLVER: "dummy",
      GIO_USE_NETWORK_MONITOR: "base",
    },
    stdio: "ignore",
    detached: true,
  });
  let base = `http://127.0.0.1:${port}`;
  async function send(method, path, body) {
    const response = await fetch(base + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await expect(() => send("GET", "/status")).toPass();
  const capabilities = { alwaysMatch: { pageLoadStrategy: "none", unhandledPromptBehavior: "accept" } };
  base += `/session/${(await send("POST", "/session", { capabilities })).sessionId}`;
  await send("POST", "/window/rect", SIZE);
  return {
    goto: (url) => send("POST", "/url", { url }),
    evaluate: (script) => send("POST", "/execute/sync", { script: `return ${script}`, args: [] }),
    perform: (source) => send("POST", "/actions", { actions: [source] }),
    async upload(value, text) {
      const [element] = Object.values(await send("POST", "/element", { using: "css selector", value }));
      await send("POST", `/element/${element}/value`, { text });
    },
    screenshot: () => send("GET", "/screenshot"),
    async close() {
      await send("DELETE", "");
      process.kill(-driver.pid);
      await once(driver, "exit");
    },
  };
}
