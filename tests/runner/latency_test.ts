import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { twin } from "../../lib/protocols/costmap/mod.ts";
import { assertNear, readJson, readLines, readText } from "../support/files.ts";
import { cli, episode, room, run } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const decisionsOf = (...path) => readLines(...path, "recording.jsonl").filter(({ type }) => type === "decision");
const TWIN = { models: ["scripted"] };

Deno.test("while an answer is on its way the previous command runs on", async () => {
  const { folder, finalPose } = await episode(room({ testCase: { timeLimitS: 3 } }), "typesafe_policy", {
    ...TWIN,
    latency: 0.45,
    set: { controller: ["upstream"] },
  });
  assert.deepEqual(decisionsOf(folder).map(({ step, appliedStep }) => [step, appliedStep]), [[0, 5], [15, 20]]);
  assertNear(finalPose[0], 1 + 0.6 * 2.5);
});

Deno.test("typesafe_costmap asks ahead, from the pose predicted for the end of the hold", async () => {
  const set = { evidence: ["text"], holdS: [1] };
  const scene = room({ testCase: { timeLimitS: 4 } });
  const { folder, overruns } = await episode(scene, "typesafe_costmap", { ...TWIN, set, latency: 0.5 });
  assert.deepEqual(decisionsOf(folder).slice(0, 3).map(({ step, appliedStep }) => [step, appliedStep]), [[0, 5], [
    5,
    15,
  ], [15, 25]]);
  assert.match(readJson(folder, "001-request.json").state, /is at \(1.6, 3\)/);
  assert.equal(overruns, 0);
  assert.equal((await episode(scene, "typesafe_costmap", { ...TWIN, set, latency: 1.2 })).overruns, 2);
});

Deno.test("an adaptive hold is 1.2 times the latency above a floor, for the baselines too", async () => {
  for (const [latency, holdS] of [[1, 1.2], [0.01, 0.5]]) {
    const options = {
      agents: ["typesafe_costmap"],
      ...TWIN,
      scenes: [room()],
      set: { hold: ["adaptive"] },
      latency,
      baselines: true,
    };
    const { dir, results } = await run(options);
    assert.equal(results.length, 6);
    for (const result of results) {
      const [{ action, appliedStep }] = decisionsOf(dir, result.episode);
      assert.deepEqual([action.holdS, appliedStep, result.overruns], [holdS, Math.ceil(latency * 10), 0], result.arm);
      assert.ok(result.success || result.agent === "random");
    }
  }
});

Deno.test("under measured latency the model warms up, and the others get its median", async () => {
  await using server = modelServer(async (request) => (await sleep(110), twin(request)));
  const options = {
    agents: ["typesafe_costmap"],
    scenes: [room({ testCase: { timeLimitS: 3 } })],
    set: { hold: ["adaptive"] },
    baseUrl: server.url,
  };
  const { dir, results: [model, ...others] } = await run({ ...options, latency: "measured", baselines: true });
  assert.equal(decisionsOf(dir, model.episode)[0].calls.length, 4);
  assert.equal(others.length, 6);
  for (const { episode } of others) {
    assert.equal(decisionsOf(dir, episode)[0].appliedStep, Math.min(30, Math.ceil(model.latencyP50S * 10)));
  }
});

Deno.test("an instruction goes into the questions alone, and its changes are recorded", async () => {
  for (const agent of ["typesafe_costmap", "typesafe_drive", "typesafe_policy"]) {
    const scene = room({ testCase: { timeLimitS: 3 } });
    const instructionsAt = [{ atS: 1, text: "Sing a song" }, { atS: 2, text: "" }];
    const plain = await episode(scene, agent, TWIN);
    const told = await episode(scene, agent, { ...TWIN, instruction: "hurry", instructionsAt });
    const [before, after] = [plain, told].map(({ folder }) => readJson(folder, "000-request.json"));
    assert.deepEqual(after.state, before.state);
    for (const question of Object.values(after.questions)) {
      assert.match(JSON.stringify(question.instructions), /Make the most progress/);
    }
    const changes = decisionsOf(told.folder).filter(({ instruction }) => instruction !== undefined);
    assert.deepEqual(changes.map(({ step, instruction }) => [step, instruction.slice(0, 4)]), [[0, "Make"], [
      10,
      "Sing",
    ], [20, ""]]);
    assert.match(readText(told.dir, "summary.md"), /cannot follow the instruction/);
  }
});

Deno.test("the command line takes latency and instructions", async () => {
  const args = ["eval", "--agent", "typesafe_costmap", "--model", "scripted", "--case", "couch", "--no-baselines"];
  const { code, stdout } = await cli([
    ...args,
    "--latency",
    "Measured",
    "--instruction",
    "keep_clear",
    "--instruction-at",
    "2=Dance",
  ]);
  assert.equal(code, 0);
  assert.match(stdout, /cannot follow the instruction/);
  assert.equal((await cli([...args, "--latency", "soon"])).code, 2);
});
