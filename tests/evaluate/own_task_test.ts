import assert from "node:assert/strict";
import { join } from "node:path";
import { grade, gradeRecording, importDrives, merge } from "../../lib/evaluate/mod.ts";
import { summarizeMeasures } from "../../lib/grade/mod.ts";
import { readJson, readLines, tempDir, tempFile, write } from "../support/files.ts";
import { rosbridge } from "../support/rosbridge.ts";
import { assertRefused, cli, isComplete, resume, run } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { ERRAND, errandFile, errands } from "../support/tasks.ts";

/** Along y = 3 through some x, at one speed. */
function poses(xs, speedMps = 0.5) {
  const samples = [{ timeS: 0, pose: [xs[0], 3, 0] }];
  for (const to of xs.slice(1)) {
    for (let x = samples.at(-1).pose[0]; Math.abs(to - x) > 0.01;) {
      x += Math.sign(to - x) * 0.1;
      samples.push({ timeS: samples.length * 0.1 / speedMps, pose: [x, 3, 0] });
    }
  }
  return samples;
}

const csv = (samples) =>
  tempFile("drive.csv", ["t,x,y,yaw", ...samples.map(({ timeS, pose }) => [timeS, ...pose].join())].join("\n"));

Deno.test("gradeRecording() runs the referee over the poses, whatever the recording says", async () => {
  const tasks = [errandFile()];
  const post = { id: "post", shape: "circle", center: [3, 3.15], radiusM: 0.1 };
  const goals = { free: {}, late: { rule: "late" }, slow: { rule: "slow" }, untouched: { rule: "untouched" } };
  const scene = errands(goals, { contact: "slide" }, { obstacles: [post] });
  const causeOf = async (id, samples) => (await gradeRecording(scene, id, samples, { tasks })).cause;
  const round = poses([1, 5, 2]);
  assert.equal(await causeOf("free", round.map((step) => ({ ...step, isVetoed: true }))), null);
  assert.equal(await causeOf("free", poses([1, 2])), "skipped_a_leg");
  assert.equal(await causeOf("late", round), "vetoed");
  assert.equal(await causeOf("untouched", round), "vetoed");
  assert.equal(await causeOf("slow", round), null);
  assert.equal(await causeOf("slow", poses([1, 5, 2], 1)), "vetoed");
  const forged = [...round, { type: "end", measures: { farthestX: 99 } }];
  assert.match(JSON.stringify(await gradeRecording(scene, "free", forged, { tasks })), /"farthestX":(5|4\.9999)/);
  await assertRefused(() => gradeRecording(scene, "free", round), /"errand" is not loaded/);
});

Deno.test("drive import stores the verdicts and measures, so grading needs no task file", async () => {
  const [task, out] = [errandFile(), tempDir()];
  const scene = tempFile("room.json", errands({ go: { rule: "slow" } }));
  const files = [poses([1, 5, 2]), poses([1, 5, 2], 1), poses([1, 2])].map(csv);
  const { code, stderr } = await cli(["drive", "import", ...files, "--scene", scene, "--task", task, "--out", out]);
  assert.equal(code, 0, stderr);
  const given = { files, scene, out: tempDir(), name: "recorded", onRead() {} };
  await assertRefused(() => importDrives({ ...given, tasks: [tempFile("other.ts", ERRAND)] }), /not have the task/);
  Deno.removeSync(task);
  const { results } = await grade(out);
  const causes = results.filter(({ arm }) => arm === "recorded").map(({ cause }) => cause);
  assert.deepEqual(causes, [null, "vetoed", "skipped_a_leg"]);
  assert.ok(results.some(({ arm }) => arm === "planner"));
  const { measures } = readLines(out, "episodes/recorded/room/go/seed-0/recording.jsonl").at(-1);
  assert.ok(Math.abs(measures.farthestX - 5) < 0.11);
});

Deno.test("shards of a task merge without its file, but not those of two versions", async () => {
  const task = errandFile();
  const options = { tasks: [task], scenes: [errands({ a: {}, b: { rule: "never" } })], agents: ["planner"] };
  const shard = async (index) => (await run({ ...options, shard: { index, count: 2 } })).dir;
  const dirs = [await shard(1), await shard(2)];
  write(task, `${ERRAND}// changed`);
  const changed = await shard(2);
  Deno.removeSync(task);
  await assertRefused(() => merge([dirs[0], changed], tempDir()), /the tasks/);
  const out = tempDir();
  await merge(dirs, out);
  assert.deepEqual(readLines(out, "results.jsonl").map(({ cause }) => cause), [null, "vetoed"]);
});

Deno.test("what drives a run again takes a moved task, and refuses a changed one", async () => {
  const task = errandFile();
  const agents = ["typesafe_policy"];
  const scenes = [errands({ a: {}, b: { rule: "late" } }, { timeLimitS: 20 })];
  const { dir } = await run({ tasks: [task], scenes, agents, models: ["scripted"], errorRate: [0.2] });
  Deno.removeSync(join(dir, readJson(dir, "run.json").arms.map(({ name }) => `episodes/${name}/room/a`)[0]), {
    recursive: true,
  });
  write(task, `${ERRAND}// changed`);
  await assertRefused(() => resume(dir), /has changed since the run began/);
  Deno.removeSync(task);
  await assertRefused(() => resume(dir), /say where it is now with --task/);
  const moved = errandFile();
  assert.ok(isComplete(await resume(dir, { tasks: [moved] })));
  for (const command of ["replay", "explain", "baselines"]) {
    const { code, stderr } = await cli([command, dir, "--task", moved]);
    assert.equal(code, 0, `${command}: ${stderr}`);
  }
});

Deno.test("a robot over ROS is held to the legs and the referee, and is measured", async () => {
  const stops = [[2, 3], [1, 3]];
  const scene = errands({ a: { stops }, b: { stops, rule: "never" } }, { arrivalM: 0.4 });
  await using bridge = rosbridge(scene);
  const ros = { url: bridge.url, reset: "/reset" };
  const { dir, results } = await run({ tasks: [errandFile()], scenes: [scene], agents: ["planner"], ros });
  assert.deepEqual(results.map(({ cause }) => cause), [null, "vetoed"]);
  assert.ok(readLines(dir, results[0].episode, "recording.jsonl").at(-1).measures.farthestX > 1.5);
});

Deno.test("scene cases keeps the cases of a task that it has not loaded", async () => {
  const file = tempFile("room.json", errands({ go: { rule: "late" } }));
  const { code, stderr } = await cli(["scene", "cases", file, "--count", "1", "--out", file]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(readJson(file).cases.map(({ task, goal }) => [task, goal.rule]), [["errand", "late"], [
    undefined,
    undefined,
  ]]);
});

Deno.test("an agent that is named drives a task whose plans suit it, or is told what they lack", async () => {
  const source = `export default {
    privileged: ["goal"],
    prepare: ({ goal }) => ({ request: "Find the mug.", legs: [[{ object: "counter" }]], ...goal }),
  };`;
  const runWith = (agent, goal) => {
    const scene = flat({ testCase: { task: "fetch", goal, arrival: "entered", arrivalM: 1 } });
    return run({ tasks: [tempFile("fetch.ts", source)], scenes: [scene], agents: [agent] });
  };
  assert.equal((await runWith("nearest_first", { items: ["mug"] })).results[0].outcome, "arrived");
  assert.equal((await runWith("frontier_labels", {})).results[0].outcome, "arrived");
  await assertRefused(() => runWith("nearest_first", {}), /the task "fetch" only if .* "items" to look for$/);
  await assertRefused(() => runWith("frontier_labels", { items: ["mug"] }), /one leg of objects, and no "items"$/);
});

Deno.test("a veto dates from when it last began, or from the finish if it held throughout", async () => {
  const source = `export default {
    prepare: ({ goal: { vetoedS } }) => ({
      request: "Go.",
      legs: [[{ point: [5, 3] }]],
      referee: () => ({ timeS }) => !vetoedS.some(([from, to]) => timeS >= from && timeS < to),
    }),
  };`;
  const scene = errands({ lapse: { vetoedS: [[0, 1], [2, 99]] }, throughout: { vetoedS: [[0, 99]] } });
  const { results } = await run({ tasks: [tempFile("errand.ts", source)], scenes: [scene], agents: ["planner"] });
  const [lapse, throughout] = results;
  assert.deepEqual([lapse.cause, throughout.cause], ["vetoed", "vetoed"]);
  assert.equal(throughout.causeDecision, throughout.decisions - 1);
  // It decides every 0.1 s, so this is the decision that drove into the step at 2 s.
  assert.equal(lapse.causeDecision, 19);
});

Deno.test("a measure's interval goes below zero only if one of its values does", () => {
  const lowOf = (values) =>
    summarizeMeasures(values.map((loudS, i) => ({ scene: `s${i}`, case: "go", seed: 0, loudS })), ["loudS"]).loudS.low;
  assert.equal(lowOf([0, 0, 0, 0, 0, 20]), 0);
  assert.ok(lowOf([-1, 0, 0, 0, 0, 20]) < -1);
});
