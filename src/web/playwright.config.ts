import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { target } from "./tools/paths.ts";

const PORT = process.env.PORT ?? "8737";

/** Without one on the PATH, Playwright uses the browser that it has installed itself. */
const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export default defineConfig({
  testDir: "tests",
  outputDir: join(target, "playground-tests"),
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  // A busy machine can miss the short time limits of some steps.
  retries: 1,
  // The interpreter may be unoptimised.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: { baseURL: `http://127.0.0.1:${PORT}`, launchOptions: { executablePath } },
  webServer: { command: "tsx tools/serve.ts", env: { PORT }, url: `http://127.0.0.1:${PORT}` },
});
