import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { merge, replay } from "../../lib/evaluate/mod.ts";
import { grade } from "../../mod.ts";
import { readText, tempDir, tempFile } from "../support/files.ts";
import { agentFile, assertRefused, assertReplays, launch, resume, room, run } from "../support/run.ts";

const taskFile = ({ referee = "() => ({ timeS }) => timeS >= goal.leastS", rest = "" } = {}) =>
  tempFile(
    "round.ts",
    `export default {
      prepare: ({ goal }) => ({ request: "Go round.", legs: [[{ point: [4, 3] }], [{ point: [1, 1] }]], referee: ${referee} }),
      measures: { farthestX: ({ steps }) => Math.max(...steps.map(({ pose }) => pose.x)) },
      ${rest}
    };`,
  );
const scene = (leastS, testCase) => room({ testCase: { task: "round", goal: { leastS }, ...testCase } });
const runTask = (file, options) => run({ tasks: [file], agents: ["planner"], scenes: [scene(1)], ...options });

Deno.test("a referee's verdicts are stored, so that grading needs no task file", async () => {
  const file = taskFile();
  const [fair, hasty] = [await runTask(file), await runTask(file, { scenes: [scene(50)] })];
  assert.deepEqual([fair.results[0].success, hasty.results[0].cause], [true, "vetoed"]);
  await assertReplays(hasty.dir);
  const stored = readText(hasty.dir, "results.jsonl");
  Deno.removeSync(file);
  await grade(hasty.dir);
  assert.equal(readText(hasty.dir, "results.jsonl"), stored);
  await assertRefused(replay(hasty.dir, {}), /does not exist: say where it is now with --task/);
});

Deno.test("where entering is enough, the episode goes on until the referee lets it count", async () => {
  const waiter = agentFile(
    `() => ({ goal }) => ({ kind: "drive", forwardMps: 0.6 * Math.cos(goal.bearingRad), leftMps: 0.6 * Math.sin(goal.bearingRad), turnRadps: 0 })`,
    ["goal"],
  );
  // So long a case is driven on a watched worker.
  const options = { agents: [waiter], scenes: [scene(30, { arrival: "entered", timeLimitS: 600 })], baselines: true };
  const { results: [result], dir } = await runTask(taskFile(), options);
  assert.deepEqual([result.success, result.durationS], [true, 30]);
  await assertReplays(dir);
});

Deno.test("an arm that is told a new task's answer is labelled, and goal followers are no baselines for it", async () => {
  const rolesIn = async (rest) => {
    const options = { agents: [agentFile("() => () => ({ kind: 'give_up' })", ["goal"])], baselines: true };
    const { summary } = await runTask(taskFile({ rest }), options);
    return Object.fromEntries(summary.arms.map(({ name, isPrivileged }) => [name, isPrivileged]));
  };
  assert.deepEqual(await rolesIn(""), { probe: true, planner: true });
  const open = await rolesIn('privileged: ["map"]');
  assert.deepEqual([open.probe, open.planner, open.greedy_bearing], [false, true, false]);
});

Deno.test("the legend says what a new task's privileged arms are given", async () => {
  const agents = [agentFile("() => () => ({ kind: 'give_up' })", ["movers"]), "greedy_bearing"];
  const { dir } = await runTask(taskFile({ rest: 'privileged: ["goal", "movers"]' }), { agents });
  assert.match(readText(dir, "summary.md"), /its task hides: goal or movers\.\s+.*knows where the goal is/);
});

Deno.test("what a task logs as it loads stays out of the JSON", async () => {
  const file = taskFile({ rest: 'privileged: (console.log("Loading"), [])' });
  const flags = ["--task", file, "--scene", tempFile("s.json", scene(1)), "--agent", "planner", "--no-baselines"];
  const { stdout } = await launch(["eval", ...flags, "--json", "--out", tempDir()]);
  assert.equal(JSON.parse(stdout).cases, 1);
});

Deno.test("shards of a task merge, and a task that has changed or came with the run is refused", async () => {
  const file = taskFile();
  const shard = (index) =>
    runTask(file, { seeds: 2, shard: { index, count: 2 }, out: join(dirname(file), `${index}`) });
  const [first, second] = [await shard(1), await shard(2)];
  await assertReplays((await merge([first.dir, second.dir], tempDir())).dir);
  const copy = tempDir();
  cpSync(dirname(file), copy, { recursive: true });
  Deno.writeTextFileSync(file, "// Edited", { append: true });
  await assertRefused(resume(first.dir), /round.ts" has changed since the run began/);
  Deno.removeSync(file);
  await assertRefused(resume(join(copy, "1")), /may have come with the run.*add --task/);
  await resume(join(copy, "1"), { tasks: [join(copy, "round.ts")] });
});

Deno.test("a task that throws or gives nonsense gives one error that names the case, and no score", async () => {
  const faults = [
    [
      { referee: '() => ({ timeS }) => { if (timeS > 1) throw new Error("Oops"); return true; }' },
      /referee threw: Oops/,
    ],
    [{ referee: "() => async () => true" }, /the referee must not be async/],
    [{ referee: "() => () => {}" }, /the referee gave a wrong result/],
    [{ rest: "measures: { ratio: () => 0 / 0 }" }, /the measure "ratio" gave a wrong result/],
    [{ rest: "measures: { gapM: () => Number.MAX_VALUE }" }, /the measure "gapM" gave a wrong result/],
    [{ rest: "prepare: () => ({ get request() { throw new Error('Oops'); } })" }, /"prepare" threw: Oops/],
    [{ rest: "prepare: () => ({ request: 'Go', legs: [] })" }, /"prepare" gave a wrong result.*legs/],
  ];
  for (const [parts, message] of faults) {
    const out = tempDir();
    await assertRefused(runTask(taskFile(parts), { out }), new RegExp(`"room/go", .*${message.source}`));
    const { results = [] } = await grade(out).catch(() => ({}));
    assert.ok(results.every(({ success }) => success === null));
  }
  await assertRefused(runTask(taskFile({ rest: "measures: { spl: () => 1 }" })), /"spl" is taken/);
  await assertRefused(runTask(taskFile({ rest: "measures: { SPL: () => 1 }" })), /"SPL" is taken/);
  await assertRefused(runTask(taskFile({ rest: "measures: { a: () => 1, A: () => 2 }" })), /"a" is taken/);
  const seeking = "prepare: () => ({ request: 'Go', legs: [[{ point: [4, 3] }]], items: ['mug'] })";
  await assertRefused(runTask(taskFile({ rest: seeking })), /"items" must be in the scene: got "mug"/);
  const throwing = "goal: { safeParse() { throw new Error('Oops'); } }";
  await assertRefused(runTask(taskFile({ rest: throwing })), /case "go".*"goal" schema of "round" threw: Oops/);
  await assertRefused(runTask(taskFile(), { scenes: [room()] }), /no case that was chosen has the task "round"/);
});

Deno.test("an agent that hangs on a worker still has its episode measured", async () => {
  const hanger = agentFile(`() => ({ timeS }) => {
    if (timeS >= 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    return { kind: "drive", forwardMps: 0.3, turnRadps: 0 };
  }`);
  // Only a long run is driven on a watched worker, and so recorded from the journal.
  const scenes = [scene(1, { start: [1, 1, 0], timeLimitS: 600 })];
  const { results: [result] } = await runTask(taskFile(), { agents: [hanger], scenes, agentTimeoutS: 1 });
  assert.equal(result.outcome, "agent_fault");
  assert.ok(Math.abs(result.farthestX - 1.6) < 0.1, String(result.farthestX));
});

Deno.test("a task that hangs is ended", async () => {
  const referee = "() => () => { while (true) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50); }";
  await assertRefused(runTask(taskFile({ referee })), /the referee took over 10 s/);
});
