import { defineConfig } from "@playwright/test";
import { onPath } from "./tests/browser/programs";

const chromium = ["chromium", "chromium-browser", "google-chrome"].map(onPath).find(Boolean);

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
    launchOptions: { executablePath: process.env.CHROMIUM ?? chromium, args: ["--disable-quic"] },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker would answer the requests that tests intercept.
    serviceWorkers: "block",
    viewport: { width: 1280, height: 800 },
  },
});
