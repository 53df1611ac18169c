import assert from "node:assert/strict";
import { parseScene } from "../../lib/scene/mod.ts";
import { Environment } from "../../lib/environment/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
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
  const task = reach({ obstacles: [wall("screen", [8.8, 3], [0.05, 2])], testCase: { start: [8.5, 3, 0] } });
  assert.deepEqual([8.55, 9.3].map((x) => task.isSolvedAt({ pose: [x, 3, 0] }, 0)), [false, true]);
  assert.ok(task.shortestM(8.5, 3) > 2);
  assert.equal(new Environment({ task, needs: ["goal"], seed: 0 }).reset().goal.wallBetween, true);
});

Deno.test("a reach task ends by its case's rules, and arriving outranks a touch", () => {
  const endings = (testCase) => {
    const task = reach({ testCase });
    return [[9, undefined], [9, "post"], [5, "post"], [5, undefined]]
      .map(([x, contact]) => task.endingAt({ pose: [x, 3, 0], contact }, 0));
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
