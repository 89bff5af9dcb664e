import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./tests/browser/server.ts",
  outputDir: "target/playwright",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    // With neither, Playwright takes the browser that `npx playwright install chromium` downloads.
    launchOptions: { executablePath: process.env.CHROMIUM ?? onPath, args: ["--disable-quic"] },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker would answer the requests that tests intercept.
    serviceWorkers: "block",
    viewport: { width: 1280, height: 800 },
  },
});
