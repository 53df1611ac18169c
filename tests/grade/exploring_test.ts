import assert from "node:assert/strict";
import { Sight } from "../../lib/camera/sight.ts";
import { DEFAULT_CAMERA } from "../../lib/camera/spec.ts";
import { gradeRecording } from "../../mod.ts";
import { home } from "../support/home.ts";

/** Straight legs between corners, facing the way that it drives. */
function stepsThrough(...corners) {
  const poses = corners.slice(1).flatMap(([x, y], leg) => {
    const [fromX, fromY] = corners[leg];
    const count = Math.ceil(Math.hypot(x - fromX, y - fromY) / 0.05);
    const yawRad = Math.atan2(y - fromY, x - fromX);
    const at = (share) => [fromX + (x - fromX) * share, fromY + (y - fromY) * share, yawRad];
    return Array.from({ length: count }, (_, i) => at((i + 1) / count));
  });
  return [[...corners[0], 0], ...poses].map((pose, i) => ({ timeS: i / 10, pose }));
}

const START = [1, 3];
const DOOR = [5.5, 3];
const TOILET = [8.7, 5];

for (
  const [what, corners, reason, expected] of [
    ["stays behind the wall", [[1, 5], [4, 5]], "time_limit", ["never_saw_it", false, null]],
    ["gives up behind the wall", [[1, 5], [4, 5]], "give_up", ["never_saw_it", false, null]],
    ["faces it and leaves", [DOOR, [6.5, 3.6], [6.5, 1]], "give_up", ["passed_it_by", true, null]],
    ["comes by it and leaves", [DOOR, TOILET, [6.5, 1]], "time_limit", ["passed_it_by", true, null]],
    ["waits at it", [DOOR, TOILET], "time_limit", ["never_declared", true, null]],
    ["stops at the sofa", [[2, 1.8]], "finish", ["stopped_at_wrong_thing", false, "sofa"]],
    ["comes by it and stops at the bin", [DOOR, TOILET, [9, 1.6]], "finish", ["stopped_at_wrong_thing", true, "bin"]],
    ["stops just short, beside a plant", [DOOR, [7, 5], [8, 5]], "finish", ["finished_early", true, null]],
    ["overshoots", [DOOR, TOILET, [9, 3.5]], "finish", ["finished_late", true, null]],
    ["stops at nothing", [[1, 5], [3, 5]], "finish", ["finished_at_wrong_place", false, null]],
    ["stops at it", [DOOR, TOILET], "finish", [null, null, null]],
  ]
) {
  Deno.test(`a robot that must see its goal and ${what} has the cause ${expected[0]}`, async () => {
    const result = await gradeRecording(home(), "go", [...stepsThrough(START, ...corners), { type: "end", reason }]);
    assert.deepEqual([result.cause, result.sawGoal, result.stoppedAt], expected);
  });
}

Deno.test("a piece is in view by the camera's field, its range, and the heights of what stands between", () => {
  const box = (x, z) => ({ id: "box", kind: "object", shape: "box", center: [x, 0], size: [0.4, 1], z });
  const sees = (piece, others = [], yawRad = 0, camera = {}) =>
    new Sight([piece, ...others], { ...DEFAULT_CAMERA, ...camera }).sees({ x: 0, y: 0, yawRad }, piece);
  const low = box(3, [0, 0.3]);
  assert.deepEqual([sees(low), sees(low, [], 0.6), sees(low, [], 0.9), sees(box(6, [0, 1]))], [
    true,
    true,
    false,
    false,
  ]);
  const bed = box(2.4, [0, 0.6]);
  assert.deepEqual([sees(low, [bed]), sees(box(3, [0, 2]), [bed]), sees(low, [box(2, [1, 2])])], [false, true, true]);
  const underfoot = box(0.6, [0, 0.3]);
  assert.deepEqual([sees(underfoot), sees(underfoot, [], 0, { pitchRad: -0.5 })], [false, true]);
});
