import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browserTest, openBrowser } from "../../support/browser.ts";
import { whole } from "../../report/user_task_fixtures.ts";

browserTest("a replay shows the request, the current leg and the measures", async () => {
  await using browser = await openBrowser();
  const { page, errors } = browser;
  const url = pathToFileURL(join(whole.dir, "report.html")).href;
  await page.goto(`${url}#/measures`);
  await page.getByText("wentFar [95%]").waitFor();
  await page.goto(`${url}#/episode/planner/flat/far/0`);
  assert.equal(await page.textContent(".request"), "“Do your <b>round</b>.”");
  assert.match(await page.textContent(".measures"), /wentFar true/);
  assert.equal(await page.textContent(".leg.current"), "1");
  for (let press = 0; press < 20; press++) await page.keyboard.press("Shift+ArrowRight");
  await page.getByText("Leg 2 of 2").waitFor();
  assert.deepEqual(errors, []);
});
