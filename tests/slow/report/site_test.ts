import assert from "node:assert/strict";
import { join } from "node:path";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { tempDir } from "../../support/files.ts";
import { cli, room } from "../../support/run.ts";
import { named } from "../../report/site_fixtures.ts";

browserTest("a site's page keeps text as text, fits a phone, and leads to a report", async () => {
  const text = '<img src=x onerror="alert(1)"> & </table>';
  const { dir } = await named("#1 <run>", { agents: ["planner", "random"], scenes: [room()], instruction: text });
  const out = join(tempDir(), "site");
  const { stdout } = await cli(["report", dir, "--out", out, "--label", `random=${text}`]);
  assert.equal(stdout, `Site: ${out}/index.html\n`);
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  await page.goto(`file://${out}/index.html`);
  assert.deepEqual(await page.locator("td:first-child").allTextContents(), ["ceiling", "baseline"]);
  assert.equal(await page.locator("img, script").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await page.getByRole("link", { name: text }).click();
  await page.getByRole("heading", { name: /^Leaderboard/ }).waitFor();
  assert.deepEqual(browser.errors, []);
});
