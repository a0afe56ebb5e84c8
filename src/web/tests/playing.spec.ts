import { expect, type Page } from "@playwright/test";
import { press, run, test } from "./support.ts";

async function start(page: Page, expression?: string): Promise<void> {
  await press(page, "Play");
  if (expression) await page.getByLabel("Game to play").fill(expression);
  await press(page, "Start");
}

test("the program's game is played, with hints and undo", async ({ page }) => {
  await start(page);
  await press(page, "paper");
  await expect(page.locator("#log")).toContainText("You play paper");
  await press(page, "Hint");
  await expect(page.locator("#log")).toContainText("Best play is");
  await press(page, "Undo");
  await expect(page.locator("#log")).toContainText("taken back");
});

test("a position is played to its end", async ({ page }) => {
  await start(page, "nim(1, 1)");
  await page.locator("#moves button").first().click();
  await expect(page.locator("#log")).toContainText("Saddle wins");
  await expect(page.locator("#moves button")).toHaveCount(0);
});

test("the board is drawn", async ({ page }) => {
  await run(page, 'game g { players a, b; play { show ["ooo"]; a chooses x in 1..2; pay x } }');
  await start(page);
  await expect(page.locator(".board td")).toHaveText(["o", "o", "o"]);
});

test("a click on a square makes the move of that name", async ({ page }) => {
  await press(page, "Examples");
  await page.getByRole("button", { name: "Chomp" }).click();
  await start(page, "bar(1, 3)");
  await expect(page.locator(".board button")).toHaveCount(2);
  await page.locator(".board button").first().click();
  await expect(page.locator("#log")).toContainText("You win");
  await expect(page.locator(".board button")).toHaveCount(0);
});

test("what cannot be played gets a diagnostic", async ({ page }) => {
  await start(page, "true");
  await expect(page.locator("#log .error")).toContainText(["what is played"]);
});
