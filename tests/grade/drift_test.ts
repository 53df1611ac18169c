import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import greedyBearing from "../../agents/greedy_bearing.ts";
import nearestFirst from "../../agents/nearest_first.ts";
import planner from "../../agents/planner.ts";
import { evaluate } from "../../mod.ts";
import { assertNear, tempDir, tempFile } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { drive, room, wall } from "../support/run.ts";

/** Its wheels lose about a quarter of their travel, so it believes itself well ahead of where it is. */
const SLIPPING = { noise: { slipShare: 0.3 } };

Deno.test("a finish that only seemed to be in the band is put down to drift, with its size in the table", async () => {
  const out = tempDir();
  const scenes = [tempFile("room.json", room({ robot: SLIPPING, testCase: { arrivalM: 1 } }))];
  const { results: [result] } = await evaluate({ agents: ["planner"], scenes, baselines: false, out });
  assert.deepEqual([result.outcome, result.cause], ["false_stop", "pose_drift"]);
  assertNear(result.driftM, result.finalRangeM - 0.65, 0.07);
  assert.ok(readFileSync(join(out, "summary.md"), "utf8").includes(`1 pose drift of ${result.driftM.toFixed(2)} m`));
});

Deno.test("catching on a wall that seemed to be passed is drift, in a search too", async () => {
  const shelf = { id: "shelf", shape: "box", center: [8, 5.7], size: [0.5, 0.5] };
  const given = { robot: SLIPPING, obstacles: [wall("long", [3.5, 2.5], [7, 0.1]), shelf] };
  const start = [1, 1.5, 0];
  const reach = room({ ...given, testCase: { start, goal: { point: [6, 5] }, contact: "end" } });
  const items = [{ id: "mug", label: "mug", on: "shelf" }];
  const search = room({ ...given, items, testCase: { start, goal: { items: ["mug"] }, contact: "end" } });
  for (const { outcome, cause, driftM } of [await inMemory(reach, planner), await inMemory(search, nearestFirst)]) {
    assert.deepEqual([outcome, cause], ["collided", "pose_drift"]);
    assert.ok(driftM > 0.5);
  }
});

Deno.test("drift is not blamed for what a true pose would not have mended", async () => {
  const early = await inMemory(room({ robot: SLIPPING }), [drive(0.5, 4)]);
  assert.deepEqual([early.cause, early.driftM], ["finished_early", null]);
  const scene = room({ robot: { noise: "typical" }, obstacles: [wall("screen", [5, 3], [0.1, 3])] });
  assert.equal((await inMemory(scene, greedyBearing)).cause, "blocked_on_straight_line");
});

Deno.test("drift is not blamed when a footprint has no room to turn", async () => {
  const robot = { noise: "localized", footprint: [[0.5, 0.2], [-0.5, 0.2], [-0.5, -0.2], [0.5, -0.2]] };
  const testCase = { start: [1, 3, 0], contact: "end" };
  const scene = room({ robot, obstacles: [wall("side", [1, 3.4], [2, 0.1])], testCase });
  const { outcome, cause } = await inMemory(scene, [{ kind: "drive", forwardMps: 0, turnRadps: 1, holdS: 2 }]);
  assert.deepEqual([outcome, cause], ["collided", "collided"]);
});
