import assert from "node:assert/strict";
import * as fc from "fast-check";
import { gradeLooseRecording } from "../../lib/grade/mod.ts";
import { toRecording } from "../../lib/recording/mod.ts";
import { parseScene, sceneText } from "../../lib/scene/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
import { assertNear } from "../support/files.ts";
import { room, wall } from "../support/run.ts";

function tour(points, { testCase, ...rest } = {}) {
  const goal = { stops: points.map((point) => ({ point })) };
  const scene = parseScene(room({ ...rest, testCase: { task: "tour", goal, ...testCase } }));
  return taskOf(scene, scene.cases[0]);
}

function grade(task, points) {
  const rows = points.map((point, i) => ({ type: "step", timeS: 10 * i, pose: [...point, 0] }));
  return gradeLooseRecording(task, toRecording(rows, "the drive"));
}

Deno.test("the shortest way touches each leg where that suits the next", () => {
  assertNear(tour([[5, 3], [1, 3]]).shortestM(1, 3), 3.5 + 3, 1e-3);
  // It turns at (5, 4.5), and not at the point of the middle region that is nearest to the start.
  const task = tour([[5, 5], [9, 3]]);
  assertNear(task.shortestM(1, 3), 2 * Math.hypot(4, 1.5) - 0.5, 2e-3);
  assertNear(task.shortestPath(1, 3).lengthM, task.shortestM(1, 3), 1e-3);
});

Deno.test("the shortest way round walls is that of the best point on the middle region's border", async () => {
  const obstacles = [wall("a", [3.5, 2], [0.1, 4]), wall("b", [7, 4], [0.1, 4])];
  const coordinate = (min, max) => fc.integer({ min: 10 * min, max: 10 * max }).map((value) => value / 10);
  await fc.assert(
    fc.property(coordinate(4.5, 6), coordinate(1, 5), coordinate(1, 5), (x, y, endY) => {
      const task = tour([[x, y], [9, endY]], { obstacles });
      const viaM = (angleRad) => {
        const point = [x + 0.5 * Math.cos(angleRad), y + 0.5 * Math.sin(angleRad)];
        return tour([point], { obstacles, testCase: { arrivalM: 0.01 } }).shortestM(1, 3) + 0.01 +
          task.legs[1].shortestM(...point);
      };
      assertNear(task.shortestM(1, 3), Math.min(...Array.from({ length: 48 }, (_, i) => viaM(i * Math.PI / 24))), 0.02);
    }),
    { seed: 1, numRuns: 6 },
  );
});

Deno.test("a tour counts only if every stop is reached in order, and its SPL allows for them all", () => {
  const patrol = tour([[9, 3], [5, 5], [1, 1]]);
  const right = grade(patrol, [[1, 3], [8.6, 3.1], [5, 4.6], [1.3, 1.3]]);
  assert.ok(right.success && right.spl > 0.97, right.spl);
  const skipping = grade(patrol, [[1, 3], [1, 1]]);
  assert.deepEqual([skipping.success, skipping.cause], [false, "skipped_a_leg"]);
  assert.equal(grade(patrol, [[1, 3], [5, 5], [9, 3], [1, 1]]).success, false);
  assert.equal(grade(tour([[5, 3], [9, 3]]), [[1, 3], [9, 3]]).success, true);
});

Deno.test("a case names its task in any letter case, and need not name one that its goal shows", () => {
  assert.equal(tour([[9, 3]], { testCase: { task: " Tour " } }).request, "Go to (9, 3).");
  assert.equal(sceneText(parseScene(room({ testCase: { task: "reach" } }))), sceneText(parseScene(room())));
  assert.throws(() => parseScene(room({ testCase: { task: "search" } })), /task" must be "reach"/);
  assert.throws(() => tour([], { testCase: { goal: { stop: [] } } }), /case "go" of "room" as in its "goal", "stop/);
  assert.throws(() => tour([], { testCase: { goal: { stops: [{ object: "sofa" }] } } }), /id of an object: got "sofa"/);
  assert.throws(() => tour([], { testCase: { task: "tuor" } }), /add --task .* did you mean "tour"/);
  const deep = JSON.parse(`${'{"a":'.repeat(30)}1${"}".repeat(30)}`);
  assert.throws(() => tour([], { testCase: { goal: deep } }), /nested at most 20 deep/);
});
