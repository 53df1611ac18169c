import assert from "node:assert/strict";
import { distanceM, hitPoints } from "../../lib/geometry/mod.ts";
import { LidarMap } from "../../lib/planning/mapless/lidar_map.ts";
import { planThroughUnknown } from "../../lib/planning/mapless/plan_through_unknown.ts";
import { MaplessNavigator } from "../../lib/planning/mod.ts";
import { assertNear } from "../support/files.ts";
import { navigate, planningRoom } from "../support/planning.ts";
import { wall } from "../support/run.ts";

const START = [1, 3];
const GOAL = [9, 3];
const TO_GOAL = { leftM: (point) => distanceM(point, GOAL) - 0.5, isReached: (_, leftM) => leftM < 0 };
const SCREEN = wall("screen", [3, 3], [0.2, 2]);

function addScan(map, obstacles) {
  const { scan, pose } = planningRoom({ obstacles }).observe();
  map.update(scan, pose, hitPoints(scan, pose).filter((hit) => hit !== undefined));
}

function mapOf(obstacles) {
  const map = new LidarMap(planningRoom().context.robot, [START, GOAL]);
  addScan(map, obstacles);
  return map;
}

const costAt = (map, point) => map.costAt(map.cellAt(point));

Deno.test("LidarMap blocks the floor at a return, makes it dearer nearby, and takes the unseen as free", () => {
  const map = mapOf([SCREEN]);
  assert.deepEqual([2.75, 2.55, 2.45, 2, 4].map((x) => costAt(map, [x, 3])), [Infinity, 8, 2, 1, 1]);
});

Deno.test("LidarMap forgets an obstacle once the beams pass through its place", () => {
  const map = mapOf([SCREEN]);
  addScan(map, []);
  assert.equal(costAt(map, [2.75, 3]), 1);
});

Deno.test("planThroughUnknown() goes straight through the unseen, and round what was seen", () => {
  assertNear(planThroughUnknown(mapOf([]), START, TO_GOAL).marksM.at(-1), 7.5, 0.1);
  const map = mapOf([SCREEN]);
  const { points } = planThroughUnknown(map, START, TO_GOAL);
  assert.ok(points.length > 2 && points.every((point) => costAt(map, point) < Infinity));
  assert.ok(distanceM(points.at(-1), GOAL) < 0.5);
});

Deno.test("planThroughUnknown() finds nothing for a robot that is walled in", () => {
  assert.equal(planThroughUnknown(mapOf([wall("across", [3, 3], [0.2, 6])]), START, TO_GOAL), undefined);
});

Deno.test("MaplessNavigator backs out of a dead end that it could not see from the start", () => {
  const obstacles = [
    wall("end", [7, 3], [0.2, 2]),
    wall("south", [5.5, 2], [3, 0.2]),
    wall("north", [5.5, 4], [3, 0.2]),
  ];
  const room = planningRoom({ obstacles, robot: { lidar: { rangeM: 2 } } });
  const { ending, hasArrived, hasTouched, pathM } = navigate(MaplessNavigator, room);
  assert.deepEqual({ ending, hasArrived, hasTouched }, { ending: "finish", hasArrived: true, hasTouched: false });
  assert.ok(pathM > 10 && pathM < 14, `${pathM} m`);
});

Deno.test("MaplessNavigator does not finish near a goal that a wall hides", () => {
  const testCase = { start: [2.5, 3, 0], goal: { point: [3.5, 3] }, arrivalM: 1.2 };
  const { ending, hasArrived } = navigate(MaplessNavigator, planningRoom({ obstacles: [SCREEN], testCase }));
  assert.deepEqual([ending, hasArrived], ["finish", true]);
});
