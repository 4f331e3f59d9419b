import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ADVICE = "Chromium was not found: install it, or set CHROMIUM_PATH";

function findChromium(): string | undefined {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const folders = (process.env.PATH ?? "").split(delimiter);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const executablePath = findChromium();

/** For `describe.skipIf(skipBrowser)`. In CI a missing browser fails the tests instead. */
export const skipBrowser = !executablePath && !process.env.CI;
if (skipBrowser) console.warn(`Skipping the browser tests. ${ADVICE}.`);

export async function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error(ADVICE);
  return chromium.launch({ executablePath });
}
