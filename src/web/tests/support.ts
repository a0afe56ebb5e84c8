import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";

export const ENDLESS = "for n in 1..10^15 { let _m = n }";

/** Each test starts on the first result, and fails on a script error or a request to elsewhere. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const isOwn = new URL(request.url()).origin === baseURL && request.method() === "GET";
      if (!isOwn) faults.push(request.url());
    });
    await page.goto("/");
    await settled(page);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const editor = (page: Page) => page.getByRole("textbox", { name: "Program" });
export const output = (page: Page) => page.locator("#output");

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

export function settled(page: Page): Promise<void> {
  return expect(page.locator("#status")).not.toHaveAttribute("data-state", "running");
}

export async function write(page: Page, source: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

/** Runs a program with no time limit. */
export async function run(page: Page, source: string): Promise<void> {
  await write(page, source);
  await press(page, "Run");
  await settled(page);
}

export async function ask(page: Page, entry: string): Promise<void> {
  await page.getByLabel("Question").fill(entry);
  await page.keyboard.press("Enter");
}

export async function drop(page: Page, name: string, contents: string | Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { name, bytes: [...Buffer.from(contents)] },
  );
  await editor(page).dispatchEvent("drop", { dataTransfer });
}

export async function downloaded(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}
