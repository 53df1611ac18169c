import assert from "node:assert/strict";
import { Environment, RecordedWorld } from "../../lib/environment/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { CHANNEL_NAMES, loadCamera, taskOf } from "../../lib/task/mod.ts";
import { assertNear } from "../support/files.ts";
import { drive, room, wall } from "../support/run.ts";

function open(given, needs = ["pose"]) {
  const scene = parseScene(room(given));
  const setup = { task: taskOf(scene, scene.cases[0]), needs, seed: 0 };
  const environment = new Environment(setup);
  return { setup, environment, first: environment.reset() };
}

const ahead = (steps, rest) => ({ drive: drive(0.5, undefined, rest), steps });

Deno.test("an environment observes the declared channels and no others", async () => {
  await loadCamera();
  for (const channel of CHANNEL_NAMES) assert.deepEqual(Object.keys(open({}, [channel]).first), ["timeS", channel]);
});

Deno.test("step() drives for whole steps, and records each", () => {
  const { environment } = open();
  const { pose, timeS } = environment.step(ahead(10));
  assertNear(pose.x, 1.5);
  assert.deepEqual([timeS, environment.steps.length, environment.ending], [1, 11, undefined]);
});

Deno.test("step() ramps a command, and keeps it within the robot's limits", () => {
  const { environment } = open();
  environment.step({ drive: drive(5, undefined, { rampMps2: 2.5 }), steps: 4 });
  assert.deepEqual(environment.steps.map(({ command }) => command[0]), [0, 0.25, 0.5, 0.6, 0.6]);
});

Deno.test("the task's rules end an episode in the middle of a move, and nothing moves after", () => {
  const cases = [
    [{ testCase: { timeLimitS: 2 } }, "time_limit", 2],
    [{ testCase: { arrival: "entered", arrivalM: 0.52 } }, "entered", 8.5],
    [{ testCase: { contact: "end" }, obstacles: [wall("post", [4, 3], [1, 1])] }, "contact", 3.25],
  ];
  for (const [given, reason, x] of cases) {
    const { environment } = open(given);
    environment.step(ahead(1000));
    assertNear(environment.step(ahead(5)).pose.x, x, 1e-3, reason);
    environment.step({ reason: "give_up" });
    assert.deepEqual(environment.ending, { reason });
  }
});

Deno.test("a step that passes right through a small goal ends in it", () => {
  const testCase = { arrival: "entered", goal: { point: [1.25, 3] }, arrivalM: 0.05 };
  const { environment } = open({ stepS: 1, testCase });
  environment.step(ahead(1));
  assert.deepEqual(environment.ending, { reason: "entered" });
  assertNear(environment.steps[1].pose[0], 1.25, 0.05);
});

Deno.test("excused time does not count, and an outage outranks a time-out", () => {
  const { environment } = open({ testCase: { timeLimitS: 2 } });
  environment.excuse(1);
  assert.equal(environment.step(ahead(1000)).timeS, 3);
  environment.step({ reason: "error", message: "down" });
  assert.equal(environment.ending.reason, "error");
});

Deno.test("reset() begins the same episode again, noise and all", () => {
  const { environment, first } = open({ robot: { noise: "typical" }, testCase: { timeLimitS: 1 } }, ["pose", "seen"]);
  const last = environment.step(ahead(20));
  assert.deepEqual([environment.reset(), environment.ending], [first, undefined]);
  assert.deepEqual(environment.step(ahead(20)), last);
});

Deno.test("a recorded world shows what the agent saw", () => {
  const given = { robot: { noise: "typical" }, movers: [{ id: "walker", start: [3, 1, 0], goals: [[9, 1]] }] };
  const { setup, environment } = open(given, ["pose", "goal", "scan"]);
  const seen = environment.step(ahead(7));
  const again = new Environment({ ...setup, world: new RecordedWorld(setup.task.scene, environment.steps) });
  again.reset();
  assert.deepEqual(again.step({ drive: drive(0), steps: 7 }), seen);
});
