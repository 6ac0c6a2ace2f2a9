import { defineConfig } from "@playwright/test";
import browserTests from "../../playwright.config.js";

if (!process.env.EASEL_APPS_DIR)
  throw new Error("Start these tests with e2e/apps/run, which isolates the servers.");

export default defineConfig(browserTests, {
  testDir: ".",
  testIgnore: [],
  outputDir: "../../test-results/apps",
  workers: 1,
});
