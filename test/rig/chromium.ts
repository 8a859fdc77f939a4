import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import which from "which";
import { installRequirements } from "./system-packages.ts";

/** The system's Chromium, installed if it is missing. No host name resolves in it. */
export async function launchChromium(): Promise<Browser> {
  await installRequirements("chromium");
  return chromium.launch({
    executablePath: await which("chromium"),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND"],
  });
}

/** Opens a file offline. `troubles` gathers every other request, script error, policy violation and alert. */
export async function openOffline(browser: Browser, file: string, options: BrowserContextOptions = {}) {
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ offline: true, ...options });
  const troubles: string[] = [];
  page.on("request", (request) => request.url() !== url && troubles.push(`request: ${request.url()}`));
  page.on("console", (message) => troubles.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => troubles.push(`error: ${error.message}`));
  page.on("dialog", (dialog) => {
    troubles.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.goto(url);
  return { page, troubles };
}
