import assert from "node:assert/strict";
import { join } from "node:path";
import { explainRun } from "../../lib/evaluate/mod.ts";
import { explanationText } from "../../lib/explain/findings/mod.ts";
import { twin as coordinatesTwin } from "../../lib/protocols/coordinates/mod.ts";
import { twin as costmapTwin } from "../../lib/protocols/costmap/mod.ts";
import { twin as driveTwin } from "../../lib/protocols/relative/mod.ts";
import { grade } from "../../mod.ts";
import { assertNear, readJson, readText, tempFile, write } from "../support/files.ts";
import { flawedModel, takesFirstOpening, turnsWrongWayAtWall } from "../support/flawed_model.ts";
import { assertRefused, cli, room, run, wall } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";

/** Time enough for the twin. A flawed model spends all of it, at two calls a second. */
const timeLimitS = 28;
const starts = Array.from({ length: 12 }, (_, i) => [1 + (i % 3) * 0.43, 0.8 + 0.39 * i, i - 3]);
const cases = (goal) => starts.map((start, i) => ({ id: `from_${i}`, start, goal, arrivalM: 0.8, timeLimitS }));
const sofa = { id: "sofa", label: "sofa", shape: "box", center: [8, 3], size: [0.6, 1] };
const lamp = { id: "lamp", label: "lamp", shape: "circle", center: [4, 5.6], radiusM: 0.2 };
const BEYOND = [1, 2, 4, 5].map((y) => ({ id: `beyond_${y}`, start: [5.6, y, y], goal: { object: "sofa" } }));
const BESIDE = [1.6, 2.4, 3.2, 4].map((y, i) => ({ id: `beside_${i}`, start: [4.55, y, y], goal: { object: "sofa" } }));
const WALLED = room({
  obstacles: [wall("screen", [5, 3.6], [0.1, 4.8]), sofa, lamp],
  cases: [...cases({ object: "sofa" }).slice(10), ...BESIDE, ...BEYOND].map((one) => ({ ...one, timeLimitS })),
});
const OPEN = room({ obstacles: [sofa], cases: cases({ object: "sofa" }) });
const NEAR = room({
  obstacles: [sofa, lamp],
  cases: starts.slice(2, 10).map(([x, y], i) => ({
    id: `near_${i}`,
    start: [x + 2.5, y, 0],
    goal: { object: "sofa" },
    arrivalM: 0.8,
    timeLimitS: 12,
  })),
});

const namesWrongTarget = ({ random, sayAnother }) => random() < 0.4 && sayAnother("target");
const hedges = ({ random, answers }) => answers.reached.noul === 0 && random() < 0.2 && (answers.reached.noul = 0.55);
const DRIVE = { agent: "typesafe_drive", twin: driveTwin, scene: WALLED, harmless: namesWrongTarget };
const POLICY = { agent: "typesafe_policy", twin: coordinatesTwin, scene: OPEN, harmless: hedges };

const PLANTED = {
  "turning the wrong way at a wall": {
    ...DRIVE,
    question: "drive.yaw",
    condition: ({ field, value }) => field === "way_to_target.state" ? value === "blocked" : value === "wall",
    flaw: turnsWrongWayAtWall,
  },
  "not driving on once the target is near": {
    ...DRIVE,
    scene: NEAR,
    question: "drive.x",
    condition: ({ field, relation, value }) =>
      field === "objects[0].distance_m" && relation === "is below" && Math.abs(value - 2.2) < 0.3,
    flaw: ({ state, say }) => state.objects[0].distance_m < 2.2 && say("drive.x", "none"),
  },
  "finishing in the wrong part of the room": {
    ...POLICY,
    question: "reached",
    condition: ({ field, relation, value }) =>
      field === "robot_xy[0]" && relation === "is at least" && Math.abs(value - 4) < 0.5,
    flaw: ({ state, say }) => state.robot_xy[0] >= 4 && say("reached", true),
  },
  "stepping back beyond a line": {
    ...POLICY,
    question: "step",
    condition: ({ field, value }) => field === "robot_xy[0]" && Math.abs(value - 5.5) < 0.5,
    flaw: ({ state, say }) => state.robot_xy[0] >= 5.5 && say("step", "-1,0"),
  },
};

const drive = (server, { agent, scene }, options) =>
  run({ agents: [agent], models: ["m"], baseUrl: server.url, scenes: [scene], ...options });

/** New threads would take longer to warm up than these small runs take to explain. */
const explanationOf = (dir) => explainRun(dir, { workers: 1 });
const explain = async (dir) => explanationText(await explanationOf(dir));

for (const [name, planted] of Object.entries(PLANTED)) {
  Deno.test(`explain ranks ${name} first, at the price that --twin-answers wins back`, async () => {
    await using server = flawedModel(planted.twin, planted.harmless, planted.flaw);
    const { dir, summary } = await drive(server, planted);
    const calls = server.received.length;
    const text = await explain(dir);
    assert.equal(server.received.length, calls);
    const [{ findings: [first, ...others], together }] = readJson(dir, "explain.json").arms;
    assert.equal(first.question, planted.question, text);
    assert.ok(first.when.some(planted.condition), text);
    assert.ok(first.successCost.low > 0 && others.every(({ successCost }) => successCost.low <= 0), text);
    assert.ok(together.successShare > 0.7, text);
    assert.match(text, /1\. When .* That costs \d+ points/);

    const mix = await drive(server, planted, { twinAnswers: first.questions });
    const wonBack = mix.summary.arms[0].success.mean - summary.arms[0].success.mean;
    assert.ok(first.successCost.low <= wonBack && wonBack <= first.successCost.high, `${wonBack} against ${text}`);
  });
}

Deno.test("a mistake that spoils two answers is one finding, at the price of the gap", async () => {
  await using server = flawedModel(driveTwin, takesFirstOpening);
  const options = { agents: ["typesafe_drive"], models: ["m"], baseUrl: server.url, suites: ["homes"], limit: 8 };
  const { dir } = await run(options);
  const { stdout } = await cli(["explain", dir, "--workers", "1"]);
  const [{ findings: [first, ...others], gap, worth }] = readJson(dir, "explain.json").arms;
  assert.deepEqual([first.questions.toSorted(), others], [["drive.x", "drive.yaw"], []], stdout);
  assert.equal(first.question, first.questions[0]);
  assertNear(first.splCost.mean, gap.splCost.mean, gap.splCost.mean / 3);
  assert.match(stdout, /--twin-answers "drive\.(x,drive\.yaw|yaw,drive\.x)"/);

  const worthOf = (id) => worth.find(({ question }) => question === id);
  assert.deepEqual([worthOf("task").constant, worthOf("task").successCost.mean], ["continue", 1]);
  assert.deepEqual([worthOf("drive.y").constant, worthOf("drive.y").splCost.mean], ["none", 0]);
  for (const words of [stdout, readText(dir, "report.html")]) {
    assert.match(words, /"drive\.y\\?" and \\?"target\\?" do not\s+matter/);
  }
});

Deno.test("a model that is sure of a pick that ties with the twin's has no doubt to price", async () => {
  await using server = flawedModel(costmapTwin, ({ answers: { command: { choice, probabilities } }, say }) => {
    const tied = Object.keys(probabilities).filter((id) => probabilities[id] > 0.91 * probabilities[choice]);
    say("command", tied.find((id) => id !== choice) ?? choice);
  });
  const { dir, summary } = await drive(server, { agent: "typesafe_costmap", scene: OPEN }, { limit: 4 });
  assert.ok(summary.arms[0].questions[0].agreement < 1);
  assert.equal((await explanationOf(dir)).arms[0].doubt, null);
});

Deno.test("a model that errs at random gets no pattern, and its agreement is what was planted", async () => {
  const atRandom = ({ answers, random, sayAnother }) =>
    Object.keys(answers).forEach((id) => random() < 0.1 && sayAnother(id));
  await using server = flawedModel(driveTwin, atRandom);
  const { dir, summary } = await drive(server, DRIVE);
  assert.match(await explain(dir), /no pattern/);
  const [{ findings, model, curve, worst }] = readJson(dir, "explain.json").arms;
  assert.deepEqual(findings, []);
  assert.ok(worst[0].spl < worst[0].twinSpl);
  assert.ok(readText(dir, "report.html").includes(`${worst[0].case}, seed 0: its SPL`));
  assertNear(model.errorRate, 0.1, 0.03);
  assert.ok(curve[0].spl.mean > curve.at(-1).spl.mean);
  for (const { asked, agreement, confusion } of summary.arms[0].questions) {
    assertNear(agreement, 0.9, 0.1);
    assert.equal(confusion.reduce((sum, { count }) => sum + count, 0), asked);
  }
  const report = readText(dir, "report.html");
  await grade(dir);
  assert.ok(report.includes("show no pattern") && report === readText(dir, "report.html"));
});

Deno.test("explain says why a run cannot be explained", async () => {
  const asker = (twin) =>
    `export default { needs: [], asksModel: true, ${twin} start: ({ ask }) => async ({ timeS }) => {
      await ask({ state: { timeS }, questions: { go: { type: "noul", instructions: "Go?" } } });
      return timeS < 1 ? { kind: "drive", forwardMps: 0, turnRadps: 0 } : { kind: "finish" };
    } };`;
  const answers = () => ({ go: { type: "noul", noul: 1 } });
  await using server = flawedModel(answers);
  const agent = tempFile("asker.ts", asker(`twin: ${answers},`));
  const short = await drive(server, { agent, scene: room() });
  await assertRefused(explain(short.dir), /too few decisions: 11 in 1 scored episode/);
  write(agent, `${readText(agent)}// Edited.`);
  const { code, stderr } = await cli(["explain", short.dir]);
  assert.equal(code, 2);
  assert.match(stderr, /source of the agent "asker" has changed/);
  const twinless = await drive(server, { agent: tempFile("asker.ts", asker("")), scene: room() });
  await assertRefused(explain(twinless.dir), /has no twin/);
  await using chatServer = modelServer(() => completion("Done."));
  const chatter = tempFile(
    "chatter.ts",
    `export default { needs: [], chats: true, start: ({ chat }) => async () => {
      await chat({ messages: [{ role: "user", content: "Go." }] });
      return { kind: "finish" };
    } };`,
  );
  const chatted = await drive(chatServer, { agent: chatter, scene: room() }, { api: "chat" });
  await assertRefused(explain(chatted.dir), /its agent chats/);
  await assertRefused(explain((await run({ agents: ["planner"], scenes: [room()] })).dir), /has no model/);
  await assertRefused(explain(join(short.dir, "scenes")), /run\.json/);
});

Deno.test("a model that picks right but too shyly for the agent's threshold has that priced", async () => {
  await using server = flawedModel(coordinatesTwin, ({ answers }) => answers.reached.noul *= 0.7);
  const { dir } = await drive(server, POLICY, { limit: 6 });
  const calls = server.received.length;
  const { code, stdout } = await cli(["explain", dir]);
  assert.deepEqual([code, server.received.length], [0, calls]);
  assert.match(stdout, /less probability than the twin does\. That costs 100 points/);
});

Deno.test("the report shows an explain.json that has none of the newer fields", async () => {
  await using server = flawedModel(coordinatesTwin, ({ state, say }) => state.robot_xy[0] >= 4 && say("reached", true));
  const { dir } = await drive(server, POLICY);
  const { arms: [arm], ...rest } = await explanationOf(dir);
  const older = arm.findings.map((finding) => ({ ...finding, questions: undefined, also: undefined }));
  write(
    join(dir, "explain.json"),
    JSON.stringify({ ...rest, arms: [{ ...arm, findings: older, worth: undefined, isSearch: undefined }] }),
  );
  await grade(dir);
  const report = readText(dir, "report.html");
  assert.ok(report.includes("When robot_xy[0] is at least") && !report.includes("twin always answers"));
});

Deno.test("explain names an inherited twin in its words, its file and its page", async () => {
  const agent = tempFile(
    "terse.ts",
    `import { typesafePolicy, variantOf } from "${import.meta.resolve("../../mod.ts")}";
    export default variantOf(typesafePolicy, { state: (state) => ({ ...state, hint: "none" }) });`,
  );
  await using server = flawedModel(coordinatesTwin);
  const { dir } = await drive(server, { agent, scene: OPEN }, { limit: 3 });
  const text = (await explain(dir)).replace(/\s+/g, " ");
  for (const words of [text, readText(dir, "report.html")]) assert.match(words, /twin of terse@m is inherited/);
  assert.equal(readJson(dir, "explain.json").arms[0].inheritsTwin, true);
});
