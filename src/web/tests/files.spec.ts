import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { downloaded, drop, output, press, run, test } from "./support.ts";

const CHART = ",Ox,Elk,Yak\nOx,50%,60%,40%\nElk,40%,50%,60%\nYak,60%,40%,50%\n";

test("a dropped chart is solved, and can be loaded after a reload", async ({ page }) => {
  await drop(page, "herd.csv", CHART);
  await expect(output(page)).toContainText("Yak");
  await page.reload();
  await run(page, 'optimal(matchups("herd.csv")).row.Elk');
  await expect(output(page).locator(".result")).toContainText(["1/3"]);
});

test("a dropped workbook is read", async ({ page }) => {
  await drop(page, "herd.xlsx", readFileSync(new URL("herd.xlsx", import.meta.url)));
  await expect(output(page)).toContainText("Yak");
  await expect(page.locator("#status")).toHaveText("Done");
});

for (const [name, game] of Object.entries({
  "table.nfg": "game g { ox beats elk; elk beats yak; yak beats ox }",
  "tree.efg":
    "game g { players a, b; play { a chooses x: ox, yak; pay if x == yak then 1 else 0 } }",
})) {
  test(`${name} is saved, and solved when dropped`, async ({ page }) => {
    await run(page, `${game}\nsave(g, "${name}")`);
    await drop(page, `my ${name}`, await downloaded(page, `Download ${name}`));
    await expect(output(page)).toContainText(`load("my ${name}")`);
    await expect(output(page)).toContainText("yak");
  });
}

test("a file that cannot be read gets a message", async ({ page }) => {
  await drop(page, "photo.png", "?");
  await expect(page.locator("#notice")).toContainText("photo.png is not");
  await drop(page, "broken.xlsx", "PK?");
  await expect(output(page).locator(".error")).toContainText(["broken.xlsx"]);
});

test("the report downloads", async ({ page }) => {
  expect(String(await downloaded(page, "Report"))).toMatch(/<h1>welcome.game<\/h1>.*<svg/s);
});

test("a file goes to the folder that the program names for it", async ({ page }) => {
  await run(page, 'value(load("data/duel.csv"))');
  await drop(page, "duel.csv", ",a,b\nx,4,1\ny,1,2\n");
  await expect(output(page).locator(".result")).toHaveText(["7/4"]);
});

test("a dropped program is imported as it was last edited", async ({ page }) => {
  await drop(page, "lib.game", "let k = 1");
  await expect(page.locator("#name")).toHaveText("lib.game");
  await run(page, "let k = 2");
  await press(page, "Examples");
  await page.getByRole("button", { name: "New program" }).click();
  await run(page, 'import "lib.game"\nk');
  await expect(output(page).locator(".result")).toHaveText(["2"]);
});
