import { defineConfig } from "@playwright/test";
import browserTests from "../../playwright.config.js";

if (!process.env.EASEL_WINE_DIR) {
  throw new Error(
    "Start these tests with e2e/platforms/run, which installs what they need and isolates them.",
  );
}

export default defineConfig(browserTests, {
  testDir: ".",
  testIgnore: [],
  workers: 1,
  projects: [
    { name: "firefox", testMatch: "browsers.spec.js" },
    { name: "webkit", testMatch: "browsers.spec.js" },
    { name: "wine", testMatch: "wine.spec.js" },
  ],
});
