import { expect } from "@playwright/test";
import { ask, ENDLESS, output, press, run, test, write } from "./support.ts";

test("Stop ends a run at once, and the prompt still knows the program", async ({ page }) => {
  await write(page, `let kept = 41\n${ENDLESS}`);
  await press(page, "Run");
  await press(page, "Stop");
  await expect(page.locator("#status")).toHaveText("Stopped", { timeout: 2_000 });
  await write(page, "let kept = 41");
  await ask(page, "kept + 1");
  await expect(page.locator("#answers .result")).toHaveText(["42"]);
});

test("a run that nobody asked for ends by itself, and the next one works", async ({ page }) => {
  await write(page, `"early"\n${ENDLESS}`);
  await expect(output(page)).toContainText(/early.*the time ran out/s);
  await run(page, "6 * 7");
  await expect(output(page).locator(".result")).toHaveText(["42"]);
});

test("the next run works after the memory has run out", async ({ page }) => {
  const text = 'fold(1..24, "ab", (text, _) => text + text)';
  await run(page, `let long = ${text}\nlet hoard = [long + "{n}" for n in 1..1000]`);
  await expect(output(page)).toContainText("the memory ran out");
  await run(page, "6 * 7");
  await expect(output(page).locator(".result")).toHaveText(["42"]);
});

test("plain recursion goes as deep as in the command", async ({ page }) => {
  await run(page, "fn f(n) = if n == 0 then 0 else 1 + f(n - 1)\nf(99_000)\nf(101_000)");
  await expect(output(page).locator(".result")).toHaveText(["99000"]);
  await expect(output(page)).toContainText("100,000 are in progress");
});

const BOTTOMLESS = {
  fold: "fn f(n) = fold([1], 0, (a, x) => 1 + f(n + 1))\nf(0)",
  sort: "fn f(n) = sort([1], by: x => 1 + f(n + 1))[1]\nf(0)",
  payoffs: "game g(n) { moves = [1]; zero_sum payoffs(a, b) = value(g(n + 1)) }\nvalue(g(0))",
  play: "game g(n) { players a, b; play { pay value(g(n + 1)) } }\nvalue(g(0))",
  coalition: "game g(n) { players a; coalition(s) = shapley(g(n + 1)).a }\nshapley(g(0))",
  options: "game g(n) { options = [nim(grundy(g(n + 1)))] }\ngrundy(g(0))",
  operators: Array(4_000).fill("1").join(" + "),
  brackets: `${"[".repeat(190)}${"]".repeat(190)}`,
  values: "fold(1..9_000, [], (inner, _) => [inner])",
};

test("whatever uses the engine's stack ends in a diagnostic", async ({ page }) => {
  for (const [name, source] of Object.entries(BOTTOMLESS)) {
    await run(page, source);
    await expect(output(page), name).toContainText(/error\[E\d+\].* deep/s, { timeout: 1_000 });
  }
});

test("the deepest allowed chain and value work", async ({ page }) => {
  const chain = Array(390).fill("one").join(" + ");
  const value = "fold(1..390, 0, (inner, _) => {key: inner})";
  await run(page, `let one = 1\nassert ${chain} == 390\nassert text(${value}) != ""\n${value}`);
  await expect(page.locator("#status")).toHaveText("2 asserts held");
});
