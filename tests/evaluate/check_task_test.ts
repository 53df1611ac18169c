import assert from "node:assert/strict";
import { checkTasks } from "../../lib/evaluate/mod.ts";
import { tempDir, tempFile } from "../support/files.ts";
import { assertRefused, cli, room } from "../support/run.ts";
import { errandFile, errands } from "../support/tasks.ts";

const check = (scene, task = errandFile()) => Array.fromAsync(checkTasks({ tasks: [task], scenes: [scene] }));

Deno.test("checkTasks() names each fault, and goes on to the next case", async () => {
  const faults = [
    [{ rule: "never" }, /vetoes planner, even if/],
    [{ rule: "throws" }, /the referee threw: the whistle broke/],
    [{ rule: "leaky" }, /judges the same drive differently/],
    [{ flaw: "random" }, /another plan/],
    [{ flaw: "measure" }, /the measure "firstStepS" threw/],
    [{ stops: [[1, 3]] }, /standing still, and finishing at once/],
    [{ stops: [[1, 3]], rule: "late" }, /standing still for 30\.\d s/],
    [{ stops: [[5, 3], [50, 3]] }, /must be reachable/],
    [{ stops: Array.from({ length: 14 }, (_, i) => [i % 2 ? 1 : 9, 3]) }, /planner does not solve it: timed_out/],
  ];
  const checks = await check(errands({ ...faults.map(([goal]) => goal), sound: {} }));
  faults.forEach(([, message], i) => assert.match(checks[i].fault, message));
  assert.deepEqual(checks.at(-1), { name: "room/sound" });
});

Deno.test("checkTasks() waits and turns at the goal for a referee, and says so", async () => {
  const goals = { late: { rule: "late" }, facing: { rule: "facing" }, posing: { rule: "posing" } };
  for (const arrival of ["declared", "entered"]) {
    const checks = await check(errands(goals, { arrival }));
    assert.deepEqual(checks.map(({ fault, note }) => fault ?? note.match(/then (.*) at the goal/)[1]), [
      "waits",
      "turns on the spot",
      "turns on the spot and waits by turns",
    ]);
  }
});

Deno.test("checkTasks() takes a bundled task, and refuses cases that lack it", async () => {
  const testCase = { task: "tour", goal: { stops: [{ point: [5, 3] }, { point: [1, 3] }] } };
  assert.deepEqual(await check(room({ testCase }), "tour"), [{ name: "room/go" }]);
  await assertRefused(() => check(room(), "tour"), /no case that was chosen has the task "tour"/);
});

Deno.test("doctor --task exits with 4 for a case in doubt, and writes nothing", async () => {
  const cwd = tempDir();
  const scene = tempFile("room.json", errands({ sound: {}, unfair: { rule: "never" } }));
  const { code, stdout } = await cli(["doctor", "--task", errandFile(), "--scene", scene], { cwd });
  assert.match(stdout, /^room\/unfair: .*\nChecked 2 cases: 1 in doubt\n.* may be fine, .*--agent/);
  assert.deepEqual([code, [...Deno.readDirSync(cwd)]], [4, []]);
});
