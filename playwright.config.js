import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./e2e/chromium.js";

export default defineConfig({
  testDir: "e2e",
  testIgnore: ["**/e2e/agents/**", "**/e2e/apps/**", "**/e2e/platforms/**"],
  outputDir: process.env.EASEL_TEST_OUTPUT ?? "test-results",
  workers: 3,
  fullyParallel: true,
  forbidOnly: !!process.env.CI,
  // The report lists a test that passes only on its second try as flaky. That is still a fault to fix.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  // The race detector makes the longest tests several times slower.
  timeout: process.env.CI ? 240_000 : 90_000,
  expect: { timeout: process.env.CI ? 30_000 : 15_000 },
  use: {
    viewport: { width: 1440, height: 960 },
    launchOptions: { executablePath: chromiumPath() },
  },
});
