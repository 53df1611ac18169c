import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { explainRun, regrade } from "../../../lib/evaluate/mod.ts";
import { twin } from "../../../lib/protocols/coordinates/mod.ts";
import { RunFolder } from "../../../lib/recording/mod.ts";
import { chartFiles } from "../../../lib/report/pictures/chart_files.ts";
import { browserTest, openBrowser } from "../../support/browser.ts";
import { readJson, readText, tempFile } from "../../support/files.ts";
import { flawedModel } from "../../support/flawed_model.ts";
import { cli, room, run, wall } from "../../support/run.ts";
import { modelServer, pick } from "../../support/server.ts";

const urlOf = (dir) => pathToFileURL(join(dir, "report.html")).href;

browserTest("from the leaderboard to a failed episode, its wrong decision and its request", async () => {
  const { dir, results } = await run({
    agents: ["typesafe_policy"],
    models: ["scripted"],
    cases: ["couch", "bed"],
    baselines: true,
  });
  const failed = results.find(({ success }) => !success);
  const stem = String(failed.causeDecision).padStart(3, "0");
  await using browser = await openBrowser();
  const { page } = browser;
  const shownState = async () => JSON.parse(await page.locator("pre.state").textContent());
  await page.goto(urlOf(dir));
  await page.getByRole("row", { name: /scripted twin/ }).getByRole("link", { name: "1 failed" }).click();
  await page.getByRole("button", { name: "Jump to where it went wrong" }).click();
  await page.getByRole("heading", { name: `Decision ${failed.causeDecision} where it went wrong` }).waitFor();
  assert.deepEqual(await shownState(), readJson(dir, failed.episode, `${stem}-request.json`).state);

  await page.keyboard.press("ArrowRight");
  await page.waitForURL(new RegExp(`/bed/0/${failed.causeDecision + 1}$`));
  const next = await shownState();
  await page.reload();
  assert.deepEqual(await shownState(), next);
  await page.getByRole("slider").fill("0");
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("heading", { name: /^Decision [1-9]/ }).waitFor();
  assert.deepEqual([browser.errors, [...new Set(browser.requests)]], [[], [urlOf(dir)]]);
});

browserTest("the front page plays a failure, explains a term at a tap, and saves its table", async () => {
  const { dir } = await run({ agents: ["greedy_bearing", "planner"], cases: ["couch", "bed"] });
  await regrade(dir, [], ["greedy_bearing==A & B_1"]);
  await using browser = await openBrowser({ hasTouch: true });
  const { page } = browser;
  const saved = async (format) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByLabel(`Save as ${format}`).click()]);
    return readText(await download.path());
  };
  await page.goto(urlOf(dir));
  await page.getByRole("heading", { name: "A failure of =A & B_1" }).waitFor();
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await page.locator("th").getByRole("button", { name: "SPL" }).tap();
  await page.getByText("SPL is success weighted by path length").waitFor();
  await page.keyboard.press("Escape");
  assert.match(await saved("CSV"), /^arm,kind,.*,scored\nplanner,.*\n'=A & B_1,baseline,"50% /);
  assert.match(await saved("LaTeX"), /^=A \\& B\\_1 & baseline & 50\\% /m);
  await page.getByRole("link", { name: "Every case" }).click();
  await page.getByLabel("Filter cases").fill("bed");
  assert.match(
    await saved("CSV"),
    /^case,.*,'=A & B_1,planner\napartment\/bed,.*blocked on the straight line,arrived\n$/,
  );
  assert.deepEqual(browser.errors, []);
});

browserTest("the grid filters and sorts, and no view is wider than a phone", async () => {
  const { dir } = await run({ agents: ["greedy_bearing", "planner"] });
  await using browser = await openBrowser({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  const { page } = browser;
  const rows = page.locator("table.grid tbody tr");
  const assertFits = async () => assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  await page.goto(urlOf(dir));
  await page.locator(".preview svg.plan").waitFor();
  await assertFits();
  await page.getByRole("link", { name: "Every case" }).click();
  await page.getByRole("button", { name: "route" }).click();
  await page.getByRole("button", { name: "route ▲" }).click();
  await rows.first().getByText("vanity").waitFor();
  await page.getByLabel("Show").selectOption("Failed by greedy_bearing");
  await page.getByText("9 of 12 cases").waitFor();
  await page.getByLabel("Filter cases").fill("behind_wall");
  await page.getByText("2 of 12 cases").waitFor();
  await assertFits();
  await rows.first().getByRole("link").first().click();
  await page.locator("svg.plan").waitFor();
  await assertFits();
  assert.deepEqual(browser.errors, []);
});

browserTest("labels and a model's words stay text", async () => {
  const markup = '</script><img src=x onerror="alert(1)"><!--';
  await using server = modelServer((request) => Response.json({ model: markup, answers: twin(request) }));
  const obstacles = [wall("w", [5, 2.5], [0.1, 5]), {
    id: "it",
    label: markup,
    shape: "box",
    center: [8, 2],
    size: [1, 1],
  }];
  const scene = room({ obstacles, testCase: { goal: { object: "it" }, tags: [markup], timeLimitS: 9 } });
  const { dir } = await run({ agents: ["typesafe_policy"], scenes: [scene], baseUrl: server.url, instruction: markup });
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/details`);
  await page.getByRole("cell", { name: markup, exact: true }).waitFor();
  await page.getByRole("link", { name: "Summary" }).click();
  await page.getByRole("link", { name: "1 failed" }).click();
  await page.getByText(`To the ${markup}.`).waitFor();
  assert.deepEqual([await page.locator("img").count(), browser.errors], [0, []]);
});

browserTest("a large run's page says what it left out and how to get it", async () => {
  const { dir } = await run({ agents: ["random"], scenes: [room({ testCase: { timeLimitS: 1 } })], seeds: 30 });
  const html = readText(dir, "report.html");
  assert.match(html, /Replays are left out for 5 of 30 episodes/);
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/episode/random/room/go/29`);
  await page.getByRole("link", { name: "See another episode" }).waitFor();
  const [, ...args] = (await page.locator("pre").textContent()).split(" ");
  await cli(args.map((word) => word === "RUN" ? dir : word));
  await page.reload();
  await page.locator("svg.plan").waitFor();
});

browserTest("space plays after the jump, and a cause is found as results.csv spells it", async () => {
  const { dir } = await run({ agents: ["greedy_bearing"], cases: ["couch", "bed"] });
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/cases`);
  await page.getByLabel("Filter cases").fill("blocked_on_straight_line");
  await page.getByText("1 of 2 cases").waitFor();
  await page.locator("a.mark").click();
  await page.getByRole("button", { name: "Jump to where it went wrong" }).click();
  await page.keyboard.press(" ");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  assert.deepEqual(browser.errors, []);
});

browserTest("an episode that the server broke is not shown as the model's failure", async () => {
  await using server = modelServer((request, index) =>
    index === 0 ? twin(request) : new Response("down", { status: 500, headers: { "retry-after": "0" } })
  );
  const { dir } = await run({ agents: ["typesafe_policy"], scenes: [room()], baseUrl: server.url });
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/cases`);
  await page.getByLabel("Show").selectOption({ index: 1 });
  await page.getByText("0 of 1 case").waitFor();
  await page.goto(`${urlOf(dir)}#/episode/typesafe_policy@jev-latest/room/go/0/1`);
  await page.getByText("No usable answer came.").waitFor();
  assert.deepEqual(browser.errors, []);
});

browserTest("a sweep is charted in its arms' colours, and a chart saves as the SVG that --charts writes", async () => {
  const { dir } = await run({ agents: ["greedy_bearing", "planner"], scenes: [room()], latency: [0, 0.5, 2] });
  const label = `<b>A&B</b> x=1 ]]> ${"WWW long words ".repeat(8)}the end`;
  const charts = join(dir, "charts");
  const { code } = await cli(["report", dir, "--charts", charts, "--label", `greedy_bearing=${label}`]);
  assert.equal(code, 0);
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/charts`);
  const colours = (selector, name) =>
    page.locator(selector).evaluateAll((all, name) => all.map((one) => one.getAttribute(name)), name);
  const points = await colours("svg.chart circle", "fill");
  await page.getByRole("link", { name: "Summary" }).click();
  await page.locator("table.board").getByText(`${label}, latency=0.5`).waitFor();
  assert.deepEqual(await colours("table.board tr:has-text('planner') .key path", "stroke"), points.slice(3, 6));
  assert.deepEqual(await colours("table.board tr:has-text('A&B') .key path", "stroke"), points.slice(0, 3));
  assert.equal(new Set(await colours("table.board tr:has-text('planner') .key path", "stroke-dasharray")).size, 3);
  await page.getByRole("link", { name: "Charts" }).click();
  await page.locator("svg.chart").first().waitFor();
  assert.doesNotMatch(readText(dir, "summary.md") + readText(dir, "results.csv"), /long words/);
  assert.equal(await page.getByRole("img", { name: "SPL against latency, s" }).locator("circle").count(), 2 * (3 + 1));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save as SVG" }).first().click(),
  ]);
  const drawn = async (path) => {
    await page.goto(pathToFileURL(path).href);
    return await page.locator("svg").evaluate((svg) => {
      const { x, width } = svg.getBBox();
      return { markup: svg.innerHTML, text: svg.textContent, left: x, right: x + width };
    });
  };
  const clickedPath = join(dir, "clicked.svg");
  await download.saveAs(clickedPath);
  const written = await drawn(join(charts, download.suggestedFilename()));
  assert.deepEqual(await drawn(clickedPath), written);
  assert.ok(written.text.includes(label) && written.left >= 0 && written.right <= 420, JSON.stringify(written));
  assert.deepEqual(browser.errors, []);
});

browserTest("a finding leads to its example, and the replay sets each answer beside the twin's", async () => {
  await using server = flawedModel(twin, ({ state, say }) => state.robot_xy[0] > 4 && say("step", "-1,0"));
  const cases = [1, 2, 3, 4, 5, 5.5].map((y) => ({
    ...room().cases[0],
    id: `y${y}`,
    start: [y / 5 + 0.3, y, 0],
    timeLimitS: 20,
  }));
  const evaluation = await run({ agents: ["typesafe_policy"], scenes: [room({ cases })], baseUrl: server.url });
  const { dir } = evaluation;
  await explainRun(dir, {});
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/failures`);
  await page.getByRole("link", { name: "See an example" }).first().click();
  await page.locator(".badge.bad", { hasText: "twin: 1,0" }).waitFor();
  assert.ok(await page.locator(".ticks i").count() > 2);
  await page.getByRole("slider").fill("0");
  await page.locator(".badge.none", { hasText: "twin: 1,0" }).waitFor();
  await page.keyboard.press("d");
  await page.locator(".badge.bad", { hasText: "twin: 1,0" }).waitFor();
  assert.deepEqual(browser.errors, []);
  const charts = chartFiles(RunFolder.open(dir), evaluation, new Map([["typesafe_policy@jev-latest", "Ours"]]));
  assert.match(charts.get("typesafe_policy@jev-latest_spl_by_error_rate.svg"), />Ours<.*erring at random/);
});

browserTest("every call of a decision is shown, and every option's probability", async () => {
  const agent = tempFile(
    "asks_twice.ts",
    `export default { needs: [], asksModel: true, start: ({ ask }) => async () => {
    const criteria = Object.fromEntries([..."abcdefgh"].map((key) => [key, null]));
    for (const state of ["first", "second"]) await ask({ state, questions: { way: { type: "choice", criteria } } });
    return { kind: "finish" };
  } };`,
  );
  await using server = modelServer(() => ({ way: pick("a") }));
  const { dir } = await run({ agents: [agent], scenes: [room()], baseUrl: server.url });
  await using browser = await openBrowser();
  const { page } = browser;
  await page.goto(`${urlOf(dir)}#/episode/asks_twice@jev-latest/room/go/0`);
  await page.getByText("second", { exact: true }).waitFor();
  assert.deepEqual(await page.locator("pre.state").allTextContents(), ["first", "second"]);
  assert.equal(await page.locator(".option").count(), 16);
});
