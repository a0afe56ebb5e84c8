import { expect, type Page } from "@playwright/test";
import { editor, output, press, run, settled, test, write } from "./support.ts";

async function shared(page: Page): Promise<string> {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "Share");
  await expect(page.locator("#notice")).toContainText("copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("work survives a reload, an example and a link", async ({ page }) => {
  await write(page, '"to share ✓"');
  const link = await shared(page);
  await write(page, '"my own"');
  await page.reload();
  await expect(editor(page)).toHaveText('"my own"');
  await press(page, "Examples");
  await page.getByRole("button", { name: "A first game" }).click();
  await write(page, '"my second"');
  await page.goto(link);
  await expect(output(page).locator(".result")).toHaveText(["to share ✓"]);
  for (const [place, text] of ['"my second"', '"my own"'].entries()) {
    await press(page, "Examples");
    await page.locator(".card", { hasText: "welcome.game" }).nth(place).click();
    await expect(editor(page)).toHaveText(text);
  }
});

test("two tabs on one program keep both versions", async ({ page, context }) => {
  await write(page, "1");
  const other = await context.newPage();
  await other.goto("/");
  await settled(other);
  await write(other, "2");
  await write(page, "3");
  await press(page, "Examples");
  await expect(page.locator(".card", { hasText: "welcome.game" })).toHaveCount(2);
});

test("a damaged link leaves the program as it is", async ({ page }) => {
  await page.goto("/#program=AAAA");
  await expect(page.locator("#notice")).toContainText("damaged");
  await expect(editor(page)).toContainText("game duel");
});

test("a stranger's text stays text, and nothing downloads unasked", async ({ page, browser }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const lines = [
    `# ${markup} [link](javascript:alert(1))`,
    `game g { moves = ["${markup}", "b"]; zero_sum payoffs(x, y) = if x == y then 1 else 0 }`,
    `solve(g); plot(g); save(plot(g), "${markup}.svg")`,
    `assert false, "${markup}"`,
  ];
  await run(page, lines.join("\n"));
  const visitor = await browser.newPage();
  const events: string[] = [];
  visitor.on("download", () => events.push("download"));
  visitor.on("dialog", () => events.push("dialog"));
  await visitor.goto(await shared(page));
  await expect(output(visitor).locator(".offer")).toHaveText(`Download ${markup}.svg`);
  await expect(output(visitor).locator("img, [onerror], [href^=javascript]")).toHaveCount(0);
  expect(events).toEqual([]);
  await visitor.close();
});
