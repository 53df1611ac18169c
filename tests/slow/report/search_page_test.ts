import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { run } from "../../support/run.ts";
import { modelServer } from "../../support/server.ts";
import { REQUEST, scene } from "../../report/search_fixtures.ts";

/** WCAG's ratio, of two colours as a browser computes them. */
function contrast(...colours) {
  const [dark, light] = colours.map((colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((level) => ((level / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }).sort((a, b) => a - b);
  return (light + 0.05) / (dark + 0.05);
}

/** Favours the living room, so that the sofa is searched in vain. */
function misled({ questions }) {
  return Object.fromEntries(
    Object.entries(questions).map(([id, { criteria }]) => {
      const [first, second] = Object.keys(criteria).sort().reverse();
      return [id, { type: "choice", choice: first, probabilities: { [first]: 0.8, [second]: 0.2 }, confidence: 0.8 }];
    }),
  );
}

browserTest("a search's report leads with SPL, and its replay keeps the item's place until the end", async () => {
  await using server = modelServer(misled);
  const { dir, results } = await run({ agents: ["typesafe_search", "planner"], scenes: [scene], baseUrl: server.url });
  const { spl } = results.find(({ agent }) => agent === "typesafe_search");
  await using browser = await openBrowser({ ...PHONE, colorScheme: "dark" });
  const { page } = browser;
  await page.goto(pathToFileURL(join(dir, "report.html")).href);
  assert.match(await page.locator("table.board th").nth(1).textContent(), /^SPL/);
  await page.getByRole("link", { name: "Kinds of case" }).click();
  await page.getByRole("heading", { name: "SPL by distance to the item" }).waitFor();
  await page.getByRole("link", { name: "Every case" }).click();
  await page.getByRole("link", { name: /^typesafe_search.*SPL/ }).getByText(spl.toFixed(2)).click();

  await page.locator(".request", { hasText: REQUEST }).waitFor();
  assert.match(await page.locator(".ranking .option").first().textContent(), /^sofa, living room\d+%/);
  assert.equal(await page.locator("svg.plan .chance").count(), 3);
  await page.getByText("Heading for the sofa, living room.").waitFor();
  const fillOf = (locator) => locator.first().evaluate((node) => getComputedStyle(node).fill);
  const roomName = await fillOf(page.locator("svg.plan text", { hasText: "KITCHEN" }));
  assert.ok(contrast(roomName, await fillOf(page.locator("svg.plan rect"))) >= 4.5);
  assert.equal(await page.locator("svg.plan > g > :last-child").getAttribute("class"), "robot own");
  assert.equal(await page.locator("svg.plan :is(.item, [stroke-dasharray])").count(), 0);

  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: "Go to decision 0" }).click();
  await page.getByRole("heading", { name: "Decision 0" }).waitFor();

  const end = Number(await page.getByRole("slider").getAttribute("max"));
  await page.getByRole("slider").fill(String(end - 1));
  await page.locator("svg.plan .searched", { hasText: "sofa" }).waitFor();
  assert.equal(await page.locator("svg.plan .item").count(), 0);
  await page.getByRole("slider").fill(String(end));
  await page.getByText("★ mug: counter, kitchen").waitFor();
  await page.locator("svg.plan .large-labels .item").waitFor();
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  assert.deepEqual([browser.errors, await page.locator("img").count()], [[], 0]);
});

browserTest("the live page shows a search's chances, and the item only at the end", async () => {
  await using browser = await openBrowser();
  const { page } = browser;
  const listening = Promise.withResolvers();
  const done = run({ agents: ["item_table"], scenes: [scene], render: { speed: 0.2, onListen: listening.resolve } });
  done.catch(listening.reject);
  await page.goto(await listening.promise);
  await page.locator(".request", { hasText: REQUEST }).waitFor();
  await page.locator(".ranking .option", { hasText: "counter, kitchen" }).waitFor();
  await page.getByText(/^Heading for the/).waitFor();
  assert.equal(await page.locator("svg.plan :is(.item, [stroke-dasharray])").count(), 0);
  await page.getByRole("button", { name: "Skip episode" }).click();
  await page.getByText("★ mug: counter, kitchen").waitFor();
  await page.getByText(/^Searched [1-3] of 3 pieces/).waitFor();
  await done;
  assert.deepEqual(browser.errors, []);
});
