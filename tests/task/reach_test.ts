import assert from "node:assert/strict";
import { parseScene } from "../../lib/scene/mod.ts";
import { Briefing, taskOf } from "../../lib/task/mod.ts";
import { assertNear } from "../support/files.ts";
import { room, wall } from "../support/run.ts";

function reach(given) {
  const scene = parseScene(room(given));
  return taskOf(scene, scene.cases[0]);
}

Deno.test("a reach task measures the shortest way to the edge of its band", () => {
  const task = reach();
  assertNear(task.shortestM(1, 3), 7.5, 1e-5);
  assertNear(task.shortestPath(1, 3).lengthM, 7.5, 1e-5);
  assert.equal(task.shortestM(8.7, 3), 0);
  assert.equal(task.shortestM(1, 3, 5), Infinity);
});

Deno.test("a reach task is not done behind a wall, and its way leads round", () => {
  const task = reach({ obstacles: [wall("screen", [8.8, 3], [0.05, 2])] });
  assert.deepEqual([task.isAtGoal(8.55, 3), task.isAtGoal(9.3, 3)], [false, true]);
  assert.ok(task.shortestM(8.5, 3) > 2);
  const briefing = new Briefing(task, new Set());
  briefing.visit(1, 3);
  assert.equal(briefing.goal({ x: 8.55, y: 3, yawRad: 0 }).wallBetween, true);
});

Deno.test("a reach task ends by its case's rules, and arriving outranks a touch", () => {
  const endings = (testCase) => {
    const task = reach({ testCase });
    return [[9, undefined], [9, "post"], [5, "post"], [5, undefined]]
      .map(([x, contact]) => task.endingAt({ pose: [x, 3, 0], contact }));
  };
  assert.deepEqual(endings({}), [undefined, undefined, undefined, undefined]);
  assert.deepEqual(endings({ contact: "end" }), [undefined, "contact", "contact", undefined]);
  assert.deepEqual(endings({ arrival: "entered", contact: "end" }), ["entered", "entered", "contact", undefined]);
});

Deno.test("a reach task's time limit follows the start, unless the case sets one", () => {
  assertNear(reach().timeLimitS(), 60 + 3 * 7.5 / 0.6, 1e-4);
  assertNear(reach().timeLimitS([7.5, 3, 0]), 60 + 3 / 0.6, 1e-4);
  assert.equal(reach({ testCase: { timeLimitS: 7 } }).timeLimitS([7.5, 3, 0]), 7);
});
