import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: 'results',
  reporter: 'line',
  timeout: 60_000,
  expect: { timeout: 15_000 },
  fullyParallel: true,
  workers: 2,
  use: {
    viewport: { width: 1440, height: 900 },
    // Only the tests of working offline wait for a copy of the app to be stored.
    serviceWorkers: 'block',
    actionTimeout: 15_000,
    launchOptions: { executablePath: process.env.CHROMIUM || undefined, args: ['--disable-background-networking'] },
  },
});
