import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { twin } from "../../../lib/protocols/coordinates/mod.ts";
import { resumeCommand } from "../../../lib/report/mod.ts";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { readText } from "../../support/files.ts";
import { drive, room, run, scriptedAgent } from "../../support/run.ts";
import { chatTwin, modelServer } from "../../support/server.ts";
import { lanes } from "../../support/shards.ts";

const urlOf = (dir) => pathToFileURL(join(dir, "report.html")).href;

browserTest("a capped run says at the top that it is incomplete, why, and how to go on", async () => {
  await using server = modelServer(twin);
  const { dir } = await run({
    agents: ["typesafe_policy"],
    scenes: [lanes(4)],
    baseUrl: server.url,
    maxCalls: 20,
    concurrency: 1,
    baselines: true,
  });
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  await page.goto(urlOf(dir));
  assert.match(
    await page.locator("main > :first-child").textContent(),
    /incomplete: \d+ of 28.*stopped: .*20.*twin's answers are missing from \d+ scored.*stopped first.*resume has the same allowance/,
  );
  assert.equal(await page.locator("pre.command").textContent(), resumeCommand(dir));
  assert.match(readText(dir, "summary.md"), /^# .*\n\n## Incomplete/);
  assert.match(await page.locator("table.board tr", { hasText: "planner" }).textContent(), /0\/4/);
  await page.getByText(/Not started: .*planner/).waitFor();
  await page.getByRole("link", { name: "Details" }).click();
  await page.getByRole("heading", { name: "Faults and errors" }).waitFor();
  const faults = page.locator("section", { hasText: "Faults and errors" }).locator("tbody tr");
  assert.deepEqual((await faults.allTextContents()).map((text) => text.includes("typesafe_policy@jev-latest")), [true]);
  const cutOff = await page.locator(".scroll").evaluateAll((all) =>
    all.filter((one) => one.scrollWidth > one.clientWidth).length
  );
  assert.equal(cutOff, 0);
  await page.getByRole("link", { name: "Every case" }).click();
  await page.getByRole("link", { name: /^typesafe_policy@jev-latest, lane\d, seed 0: arrived/ }).first().click();
  await page.locator("svg.plan").waitFor();
  await page.getByText("The twin's answers are missing").waitFor();
  await run({ out: dir, resume: true, baselines: true });
  assert.doesNotMatch(readText(dir, "report.html") + readText(dir, "run.json"), /is incomplete|"stopped"/);
});

browserTest("on a phone the labels can be read, and the slider stays in view with the decision's figures", async () => {
  const obstacles = [{
    id: "shelf",
    label: "a long shelf by the door",
    shape: "box",
    center: [0.3, 5],
    size: [0.6, 0.5],
  }];
  const movers = [{ id: "cat", start: [5, 5, 0], goals: [[8, 5]] }];
  const { dir, results } = await run({
    agents: ["typesafe_costmap"],
    set: { evidence: ["simulation"] },
    models: ["scripted"],
    scenes: [room({ obstacles, movers })],
  });
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/episode/${results[0].arm}/room/go/0`);
  const label = await page.locator("svg.plan text:visible").boundingBox();
  assert.ok(label.height >= 9 && label.x >= (await page.locator("svg.plan").boundingBox()).x);
  await page.getByText("Grey discs: movers.").waitFor();
  assert.match(await page.locator(".option.chosen .note").textContent(), /to go \d\.\d/);
  await page.locator("pre.state").scrollIntoViewIfNeeded();
  const { y } = await page.getByRole("slider").boundingBox();
  assert.ok(y >= 0 && y < 100);
  assert.deepEqual(browser.errors, []);
});

browserTest("the address always leads to what it names, and keeps the grid's filter", async () => {
  const { dir } = await run({ agents: ["random", "planner"], scenes: [lanes(2)], seeds: 21 });
  await using browser = await openBrowser();
  const { page } = browser;
  const heading = (name) => page.getByRole("heading", { name }).waitFor();
  await page.goto(`${urlOf(dir)}#/cases`);
  const overviewTitle = await page.title();
  await page.getByLabel("Filter cases").fill("lane1");
  await page.getByRole("button", { name: "route" }).click();
  await page.reload();
  await page.getByRole("button", { name: "route ▲" }).waitFor();
  await page.getByText("1 of 2 cases").waitFor();
  await page.getByText("21 ✓").click();
  await page.getByRole("link", { name: "planner, lane1, seed 20: arrived" }).click();
  await heading("Decision 0");
  assert.notEqual(await page.title(), overviewTitle);
  const first = page.url();
  await page.getByRole("button", { name: "Next decision" }).click();
  await page.waitForURL(`${first}/1`);
  await page.goto(first);
  await heading("Decision 0");
  for (let tries = 0; tries < 5; tries++) {
    await page.getByRole("button", { name: "Play" }).click();
    await page.waitForTimeout(130 + 10 * tries);
    await (tries % 2 ? page.goBack() : page.getByRole("link", { name: "← Back" }).click());
    await page.waitForTimeout(200);
    await page.getByText("1 of 2 cases").waitFor();
    await page.goto(first);
  }
  assert.deepEqual(browser.errors, []);
});

browserTest("the plan shows a robot that strays and the posts, zooms, and keeps space and the theme", async () => {
  const obstacles = [4, 4.3, 4.6, 6].map((x, i) => ({
    id: `p${i}`,
    label: "post",
    shape: "circle",
    center: [x, 5],
    radiusM: 0.08,
  }));
  const { dir } = await run({
    agents: [scriptedAgent([drive(-0.5, 2), drive(-0.5, 2), drive(-0.5, 2), drive(-0.5, 2)], "strays")],
    scenes: [room({ obstacles, openBounds: true })],
  });
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  const boxesOf = (selector) =>
    page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const holds = (box, { x, y, width, height }) =>
    box.left < x + width / 2 && x + width / 2 < box.right && box.top < y + height / 2 && y + height / 2 < box.bottom;
  await page.goto(`${urlOf(dir)}#/episode/strays/room/go/0/99`);
  await page.getByText("the robot, in its arm's colour").waitFor();
  const [plan, robot] = await boxesOf("svg.plan, .robot.own");
  const [floor] = await boxesOf("svg.plan rect");
  assert.deepEqual([holds(plan, robot), holds(floor, robot)], [true, false]);
  const posts = await boxesOf("svg.plan path:has(title:text('post'))");
  const labels = await boxesOf(".large-labels text");
  assert.deepEqual([posts.length, labels.length, posts.filter((post) => holds(labels[0], post))], [4, 1, []]);

  await page.getByRole("button", { name: "Zoom in" }).click();
  const [zoomed] = await boxesOf("svg.plan rect");
  assert.ok(zoomed.width > 1.9 * floor.width);
  await page.locator("svg.plan").dragTo(page.locator("svg.plan"), { targetPosition: { x: 20, y: 100 } });
  assert.ok((await boxesOf("svg.plan rect"))[0].x < zoomed.x - 100);

  await page.getByRole("slider").fill("0");
  await page.getByRole("button", { name: "Next decision" }).click();
  await page.keyboard.press(" ");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await page.getByRole("button", { name: "Light / dark" }).click();
  await page.reload();
  await page.locator("html[style*=dark]").waitFor();
  assert.deepEqual(browser.errors, []);
});

browserTest(
  "the jump shows the answer that was being carried out, and the file that a chat model was asked from",
  async () => {
    await using server = modelServer((request) => chatTwin(twin, request));
    const { dir, results: [result] } = await run({
      agents: ["typesafe_policy"],
      suites: ["clutter"],
      limit: 1,
      models: ["m"],
      api: "chat",
      readout: "json",
      baseUrl: server.url,
    });
    await using browser = await openBrowser();
    const { page } = browser;
    await page.goto(`${urlOf(dir)}#/episode/${result.arm}/${result.scene}/${result.case}/0`);
    await page.getByRole("button", { name: "Jump to where it went wrong" }).click();
    await page.getByText("It is carrying out the answer given at").waitFor();
    const state = JSON.parse(await page.locator("pre.state").textContent());
    const [file] = (await page.locator(".note.file").textContent()).match(/^\S+\.json/);
    assert.deepEqual(state, JSON.parse(readText(dir, file)).state);
    assert.deepEqual(browser.errors, []);
  },
);
