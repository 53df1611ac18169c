import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PRESETS } from "../../../lib/model/mod.ts";
import { twin } from "../../../lib/protocols/coordinates/mod.ts";
import { grade } from "../../../mod.ts";
import { resumeCommand } from "../../../lib/report/mod.ts";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { readJson, readText, tempDir, tempFile } from "../../support/files.ts";
import { rosbridge } from "../../support/rosbridge.ts";
import { cli, room, run, spawn, watchStderr } from "../../support/run.ts";
import { chatReply, modelServer, toolCall } from "../../support/server.ts";
import { isInSight, pause, press, watch } from "../../live/support.ts";

browserTest("Pause and then Skip shows a long episode's end, and the finished run leads to its report", async () => {
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  const child = spawn(
    "eval --agent typesafe_policy --model scripted --suite arena --case slalom --seeds 2 --no-baselines --render".split(
      " ",
    ),
  );
  const stderr = watchStderr(child);
  await page.goto(await stderr.until(/http:\/\/127\.0\.0\.1:\d+\//));
  const { y, height } = await page.locator("svg.compass").boundingBox();
  assert.ok(y + height <= PHONE.viewport.height && (await page.locator("svg.plan").boundingBox()).y < y);
  await pause(page);
  await stderr.until(/Paused/);
  await press(page, "Skip episode");
  await page.getByText("1 of 2 episodes").waitFor();
  const endTime = await page.locator("table.ended td").last().textContent();
  await page.locator(".time", { hasText: endTime }).waitFor();
  await page.getByText("Paused at the episode's end").waitFor();
  await press(page, "Next episode");
  await page.locator("header", { hasText: "seed 1" }).waitFor();
  await press(page, "Skip episode");
  await page.getByText("Paused at the episode's end").waitFor();
  await press(page, "Resume");
  const [report] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: "Open the report" }).click(),
  ]);
  await report.getByRole("link", { name: "2 failed" }).click();
  await report.locator("svg.plan").waitFor();
  assert.deepEqual([(await child.status).code, browser.errors], [0, []]);
});

const NEAR = room({ testCase: { goal: { point: [3, 3] } } });

const ANSWERERS = {
  typesafe_policy: twin,
  llm_tools: (_, index) => chatReply(index === 0 ? toolCall("a", "go_to", { x: 3, y: 3 }) : toolCall("b", "finish")),
};

for (const [agent, answer] of Object.entries(ANSWERERS)) {
  browserTest(
    `Pause holds the calls of ${agent} through a skip and through retries, and keeps the episode`,
    async () => {
      // The first call is slow. The next fails as often as would end the episode, and slowly the last time.
      const slow = { 0: Promise.withResolvers(), 4: Promise.withResolvers() };
      await using server = modelServer(async (request, index) => {
        await slow[index]?.promise;
        const fails = index >= 1 && index <= 4;
        return fails ? new Response("down", { status: 500, headers: { "retry-after": "0" } }) : answer(request, index);
      });
      await using browser = await openBrowser(PHONE);
      const { page } = browser;
      const { done } = await watch(page, {
        agents: [agent],
        models: ["m"],
        baseUrl: server.url,
        scenes: [NEAR],
        speed: 20,
      });
      const assertHeld = async (text, calls) => {
        await page.locator(".status", { hasText: text }).waitFor();
        await sleep(200);
        assert.equal(server.received.length, calls);
        assert.ok(await isInSight(page.locator(".status")));
      };
      while (server.received.length < 1) await sleep(20);
      await page.getByText("Waiting for the model").waitFor();
      await pause(page);
      await press(page, "Skip episode");
      await page.getByText("The skip needs the model").waitFor();
      slow[0].resolve();
      await page.locator("table.log td").first().waitFor();
      await assertHeld("Paused. The skip needs the model", 1);

      await press(page, "Resume");
      while (server.received.length < 5) await sleep(20);
      await page.getByText("Trying the model again after: status 500").waitFor();
      await pause(page);
      slow[4].resolve();
      await assertHeld("Paused. On Resume, the model is tried again", 5);
      await press(page, "Resume");
      assert.equal((await done).results[0].outcome, "arrived");
    },
  );
}

browserTest("a run that a refused key ends has its report, and gives the reason", async () => {
  await using server = modelServer((_, index) =>
    index === 0 ? chatReply(toolCall("a", "finish")) : new Response("no", { status: 401 })
  );
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  const out = tempDir();
  const warnings = [];
  const options = { agents: ["llm_tools"], models: ["m"], baseUrl: server.url, seeds: 2, out, speed: 1000 };
  const { done } = await watch(page, { ...options, onWarning: (text) => warnings.push(text) });
  await assert.rejects(done, /refused the key/);
  const reason = /1 of 2 episodes have no score\. It was stopped: .*refused the key/;
  await page.getByText(reason).waitFor();
  await page.getByText("1 of 2 episodes scored").waitFor();
  const link = page.getByRole("link", { name: "Open the report" });
  await page.evaluate("scrollTo(0, document.body.scrollHeight)");
  assert.ok(await isInSight(link));
  const [report] = await Promise.all([page.waitForEvent("popup"), link.click()]);
  await report.getByText(reason).waitFor();
  assert.match(warnings.join(), /report\.html/);
  await grade(out);
  assert.match(readText(out, "summary.md"), reason);
});

browserTest("after a cap the counts agree, and the episode that it cut gives the reason", async () => {
  await using server = modelServer(twin);
  await using browser = await openBrowser();
  const { page } = browser;
  const { done } = await watch(page, { baseUrl: server.url, seeds: 2, maxCalls: 1, speed: 1000 });
  const { dir } = await done;
  await page.getByText("2 of 2 episodes have no score").waitFor();
  assert.match(await page.locator(".status").innerText(), /0 of 2 episodes scored/);
  assert.match(await page.locator("table.ended").innerText(), /the cap of 1 calls is reached/);
  assert.equal(await page.locator(".warning").count(), 1);
  assert.equal(await page.locator("pre.command").textContent(), resumeCommand(dir));
  const [report] = await Promise.all([page.waitForEvent("popup"), page.getByText("Open the report").click()]);
  await report.locator("table.board").waitFor();
  assert.equal(await report.locator("table.bins").count(), 0);
});

browserTest("an instruction from the page is in run.json, the summary and compare, and a resume keeps it", async () => {
  await using server = modelServer(twin);
  await using browser = await openBrowser();
  const { page } = browser;
  const stop = new AbortController();
  const options = { baseUrl: server.url, seeds: 2, instruction: "Mind the cat" };
  const { done } = await watch(page, { ...options, signal: stop.signal });
  await page.getByText("In force: Mind the cat").waitFor();
  await page.getByLabel("Instruction").press("Enter");
  const assertKept = async (typed, problem) => {
    await page.getByLabel("Instruction").fill(typed);
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText(problem).waitFor();
    assert.equal(await page.getByLabel("Instruction").inputValue(), typed);
  };
  await pause(page);
  await assertKept("x".repeat(2001), /The instruction was refused.*at most 2000 characters/);
  await page.route("**/control", (route) => route.abort(), { times: 2 });
  await press(page, "Resume");
  await page.getByText("That control may not have reached the run").waitFor();
  await assertKept("Hurry", "The instruction may not have reached the run");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor({ state: "detached" });
  assert.equal(await page.getByLabel("Instruction").inputValue(), "");
  await press(page, "Resume");
  await page.locator("table.log", { hasText: PRESETS.hurry }).waitFor();
  stop.abort();
  await page.getByText(/incomplete.*stopped: interrupted/).waitFor();
  const { dir } = await done;
  assert.deepEqual(readJson(dir, "run.json").liveInstructions.map(({ text }) => text), [PRESETS.hurry]);

  const sent = server.received.length;
  const { results } = await run({ out: dir, resume: true });
  const resumed = server.received.slice(sent);
  assert.ok(resumed.length > 0 && resumed.every(({ text }) => text.includes(PRESETS.hurry)));
  assert.match(results[0].instruction, /at [\d.]+ s: Make the most progress/);
  assert.equal(results[1].instruction, PRESETS.hurry);
  assert.match(readText(dir, "summary.md"), /steered from the live page/);
  const plain = await run({ agents: ["typesafe_policy"], scenes: [room()], ...options });
  assert.match((await cli(["compare", plain.dir, dir])).stdout, /the live page changed the instruction/);
});

browserTest("a dropped stream is not the end of the run", async () => {
  await using browser = await openBrowser();
  const { page } = browser;
  await page.route(
    "**/events",
    (route) => route.fulfill({ contentType: "text/event-stream", body: "retry: 1000\ndata: {}\n\n" }),
    { times: 1 },
  );
  const scene = tempFile("room.json", room());
  const child = spawn([
    "eval",
    "--agent",
    "planner",
    "--scene",
    scene,
    "--render",
    "--speed",
    "0.1",
    "--out",
    tempDir(),
  ]);
  await page.goto(await watchStderr(child).until(/http:\/\/127\.0\.0\.1:\d+\//));
  await page.getByText("The connection is lost").waitFor();
  await page.locator("svg.plan").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  child.kill("SIGKILL");
  await page.getByText("The connection is lost").waitFor();
});

browserTest("Pause holds an external robot still, and its time does not count", async () => {
  const scene = room({ testCase: { goal: { point: [2.7, 3] }, timeLimitS: 4.5 } });
  await using bridge = rosbridge(scene);
  await using browser = await openBrowser();
  const { page } = browser;
  const { done } = await watch(page, { agents: ["greedy_bearing"], scenes: [scene], ros: { url: bridge.url } });
  while (bridge.world.state.pose.x < 1.05) await sleep(20);
  await pause(page);
  while (!bridge.commands.at(-1).isZero) await sleep(20);
  const { x } = bridge.world.state.pose;
  await sleep(3000);
  assert.equal(bridge.world.state.pose.x, x);
  await press(page, "Resume");
  const { results: [{ outcome, durationS }] } = await done;
  assert.deepEqual([outcome, durationS > 4.5], ["arrived", true]);
});
