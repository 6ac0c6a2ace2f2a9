import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The headless shell opens a page in half the time.
const names = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];
const apps = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

/** The browser that the tests drive, or undefined to use the one that Playwright installed. */
export function chromiumPath() {
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)));
  return process.env.EASEL_CHROME ?? [...onPath, ...apps].find(existsSync);
}
