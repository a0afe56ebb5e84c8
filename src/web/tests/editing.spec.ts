import { expect } from "@playwright/test";
import { ask, editor, output, press, run, settled, test, write } from "./support.ts";

test("it opens on a table and a figure, and follows the typing", async ({ page }) => {
  await expect(output(page).locator("table")).toContainText("50.0%");
  await expect(output(page).locator("svg")).toBeVisible();
  await write(page, "given a > 0\n(a + a) / 6");
  await expect(output(page).locator(".result")).toHaveText(["a/3"]);
});

test("colours and diagnostics stay in place after wide characters", async ({ page }) => {
  await run(page, 'let mood = "😀é"; mood + missing');
  await expect(editor(page).locator(".text")).toHaveText('"😀é"');
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("missing");
  await expect(output(page)).toContainText("E201");
});

test("it completes, explains and formats", async ({ page }) => {
  await run(page, "# What a knight costs.\nlet price=5\nprice");
  // The editor drops a pending tooltip when it notices that it has the focus.
  await expect(async () => {
    await editor(page).press("F1");
    await expect(page.locator(".cm-tooltip-hover")).toContainText("a knight costs", {
      timeout: 2_000,
    });
  }).toPass({ timeout: 30_000 });
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option", { name: "price", exact: true })).toBeVisible();
  await page.keyboard.type("\nshaple", { delay: 100 });
  await expect(page.getByRole("option", { name: /^shapley\(/ })).toBeVisible();
  await press(page, "Format");
  await expect(editor(page)).toContainText("let price = 5");
});

test("the prompt knows the program and earlier questions", async ({ page }) => {
  await ask(page, "let best = optimal(duel).row");
  await ask(page, "best.paper");
  await expect(page.locator("#answers .result")).toContainText(["1/2"]);
  await ask(page, "worst");
  await expect(page.locator("#answers")).toContainText("E201");
});

test("every example of the gallery runs", async ({ page }) => {
  const cards = page.locator("#groups section:not(:first-child) .card");
  await press(page, "Examples");
  for (const card of await cards.all()) {
    await card.click();
    await press(page, "Run");
    await settled(page);
    await expect(page.locator("#status")).toContainText("held", { timeout: 1_000 });
    await press(page, "Examples");
  }
  expect(await cards.count()).toBeGreaterThan(20);
});

test("the keyboard leads through the editor to the prompt", async ({ page }) => {
  await editor(page).focus();
  const question = page.getByLabel("Question");
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(question).toBeFocused({ timeout: 20 });
  }).toPass({ intervals: [0] });
});

test("a phone shows the editor and the results without scrolling sideways", async ({ page }) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await expect(editor(page)).toBeInViewport();
  await expect(output(page)).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
});
