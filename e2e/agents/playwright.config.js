import { networkInterfaces } from "node:os";
import { defineConfig } from "@playwright/test";
import browserTests from "../../playwright.config.js";

const online = Object.values(networkInterfaces())
  .flat()
  .some((address) => !address.internal);
if (online || !process.env.EASEL_AGENTS_DIR) {
  throw new Error("These tests run real agents. Start them with e2e/agents/run, which isolates them.");
}

export default defineConfig(browserTests, {
  testDir: ".",
  testIgnore: [],
  workers: 1,
  timeout: 300_000,
});
