import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { browserTest, openBrowser, PHONE } from "../../support/browser.ts";
import { readLines, readText, tempDir, tempFile } from "../../support/files.ts";
import { agentFile, spawn, watchStderr } from "../../support/run.ts";
import { flat } from "../../support/search.ts";
import { modelServer, pick } from "../../support/server.ts";
import { isInSight, watch } from "../../live/support.ts";

browserTest("an instruction typed into the live page is in the next request file", async () => {
  await using browser = await openBrowser();
  const out = tempDir();
  const { page } = browser;
  const child = spawn([
    "eval",
    "--agent",
    "typesafe_costmap",
    "--model",
    "scripted",
    "--suite",
    "arena",
    "--case",
    "slalom",
    "--no-baselines",
    "--render",
    "--speed",
    "2",
    "--out",
    out,
  ]);
  await page.goto(await watchStderr(child).until(/http:\/\/127\.0\.0\.1:\d+\//));
  await page.locator("svg.compass").waitFor();
  await page.locator("div.costmap").waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await page.getByLabel("Instruction").fill("Mind the cat");
  await page.keyboard.press("Enter");
  await page.getByText("Not sent yet; it goes with the next request: Mind the cat").waitFor();
  const folder = join(out, "episodes/typesafe_costmap@scripted/slalom/slalom/seed-0");
  const next = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith("request.json")).length;
  await page.getByRole("button", { name: "Skip episode" }).click();
  await page.getByText("Sent, but the twin cannot follow it: Mind the cat").waitFor();
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByText("The run is over").waitFor();
  assert.equal((await child.status).code, 0);
  const requests = [next - 1, next].map((n) => readText(folder, `${String(n).padStart(3, "0")}-request.json`));
  assert.deepEqual(requests.map((text) => text.includes("Mind the cat")), [false, true]);
  assert.equal(
    readLines(folder, "recording.jsonl").filter(({ instruction }) => instruction === "Mind the cat").length,
    1,
  );
  assert.deepEqual(browser.errors, []);
});

const FAULTY_PYTHON = `
needs = ["pose", "scan", "places"]

def start(context):
    def decide(observation):
        if observation["timeS"] > 0:
            raise ValueError(f"<b>nearest</b> {min(observation['scan']['rangesM']):.2f} x {observation['pose']['x']:.2f};")
        return {"kind": "drive", "forwardMps": 0.5, "turnRadps": 0, "holdS": 4}
    return decide
`;

browserTest("the page shows the noisy channels that a Python agent got, and the reason for its fault", async () => {
  await using browser = await openBrowser(PHONE);
  const { page } = browser;
  const scene = flat({ robot: { noise: { rangeM: 0.3, slipShare: 0.3 } } });
  const { done } = await watch(page, { agents: [tempFile("faulty.py", FAULTY_PYTHON)], scenes: [scene], speed: 1000 });
  const { results: [{ message }] } = await done;
  await page.getByText("The run is over").waitFor();
  const [said, nearest, x] = message.match(/<b>nearest<\/b> ([\d.]+) x ([\d.]+);/);
  assert.ok((await page.locator(".fault").innerText()).includes(said));
  const [pose, scan, places, ...others] = await page.locator(".channel summary").allInnerTexts();
  assert.match(pose, new RegExp(`^pose x ${x} m.*off by`));
  assert.match(scan, new RegExp(`^scan .*the nearest at ${nearest} m`));
  assert.match(places, /^places . of 3 places searched/);
  assert.deepEqual([others, await page.locator(".believed, .hits").count(), browser.errors], [[], 2, []]);
});

browserTest("a baseline's page draws no lidar or belief that it does not get", async () => {
  await using browser = await openBrowser();
  const { page } = browser;
  await (await watch(page, { agents: ["greedy_bearing"], speed: 1000 })).done;
  await page.getByText("The run is over").waitFor();
  assert.deepEqual(await page.locator(".channel b").allInnerTexts(), ["pose", "goal"]);
  assert.equal(await page.locator(".believed, .hits").count(), 0);
});

browserTest(
  "each call of a decision is shown whole beside its own request, with a spoke for each direction",
  async () => {
    const agent = agentFile(`({ ask }) => async () => {
    const way = { type: "choice", instructions: "Which?", criteria: { left: null, ahead: null, "Back right": null, wait: null } };
    const questions = Object.fromEntries([..."abcdef"].map((id) => [id, way]));
    await Promise.all([ask({ state: "left", questions: { way } }), ask({ state: "ahead", questions })]);
    return { kind: "finish" };
  }`);
    await using server = modelServer(async ({ state, questions }) => {
      if (state === "left") await sleep(100);
      return Object.fromEntries(Object.keys(questions).map((id) => [id, pick(state)]));
    });
    await using browser = await openBrowser(PHONE);
    const { page } = browser;
    await (await watch(page, { agents: [agent], models: ["m"], baseUrl: server.url, speed: 1000 })).done;
    await page.getByText("The run is over").waitFor();
    const states = await page.locator("pre.state").allInnerTexts();
    assert.deepEqual(states.toSorted(), ["ahead", "left"]);
    for (const [i, state] of states.entries()) {
      const answers = page.locator(".answers").nth(i);
      assert.equal(await answers.locator(".compass .chosen title").first().textContent(), `${state}: 100%`);
      assert.equal(await answers.locator(".compass g").count(), state === "left" ? 3 : 18);
      assert.ok(await answers.evaluate((node) => node.scrollHeight <= node.clientHeight));
    }
    await page.evaluate("scrollTo(0, document.body.scrollHeight)");
    assert.ok(await isInSight(page.getByText("The run is over")));
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  },
);
