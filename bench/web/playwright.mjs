// The peer: rounds of fill, click and expect on page.html in Playwright, with role locators.
// Usage: node playwright.mjs BROWSER [ROUNDS]. Prints the seconds that the rounds took.

import { createRequire } from "node:module";

// Unlike `import`, this also looks in NODE_PATH, so the package can live outside the checkout.
/** @type {typeof import("playwright-core")} */
const { chromium } = createRequire(import.meta.url)("playwright-core");
const [executablePath, rounds = "100"] = process.argv.slice(2);

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage();
  await page.goto(new URL("page.html", import.meta.url).href);
  const start = performance.now();
  for (let round = 1; round <= Number(rounds); round++) {
    await page.getByRole("textbox", { name: "Query", exact: true }).fill(`word ${round}`);
    await page.getByRole("button", { name: "Apply", exact: true }).click();
    await page.getByRole("status").filter({ hasText: new RegExp(`^Applied word ${round}$`) }).waitFor();
  }
  console.log(((performance.now() - start) / 1000).toFixed(3));
} finally {
  await browser.close();
}
