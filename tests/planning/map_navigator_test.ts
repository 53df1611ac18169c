import assert from "node:assert/strict";
import { MapNavigator } from "../../lib/planning/mod.ts";
import { assertNear } from "../support/files.ts";
import { navigate, planningRoom } from "../support/planning.ts";
import { wall } from "../support/run.ts";

const doorway = (widthM) => [
  wall("south", [5, 1.5 - widthM / 4], [0.2, 3 - widthM / 2]),
  wall("north", [5, 4.5 + widthM / 4], [0.2, 3 - widthM / 2]),
];

function cleanPathM(fields) {
  const { ending, hasArrived, hasTouched, pathM } = navigate(MapNavigator, planningRoom(fields));
  assert.deepEqual({ ending, hasArrived, hasTouched }, { ending: "finish", hasArrived: true, hasTouched: false });
  return pathM;
}

Deno.test("MapNavigator drives straight across an empty room, and no further than it must", () => {
  assertNear(cleanPathM({}), 7.5, 0.07);
});

Deno.test("MapNavigator takes the shorter way round a wall, however the robot moves", () => {
  const obstacles = [wall("screen", [5, 3.5], [0.2, 3])];
  for (const robot of [{}, { drive: "differential" }, { drive: "differential", maxAccelMps2: 0.2 }]) {
    // The way round the other end is 8.7 m.
    assertNear(cleanPathM({ obstacles, robot }), 7.95, 0.1);
  }
});

Deno.test("MapNavigator takes a long robot through a doorway in which it cannot turn", () => {
  const footprint = [[0.4, 0.15], [-0.4, 0.15], [-0.4, -0.15], [0.4, -0.15]];
  cleanPathM({ obstacles: doorway(0.6), robot: { drive: "differential", footprint } });
});

Deno.test("MapNavigator steers round a mover that comes straight at it", () => {
  const movers = [{ id: "walker", radiusM: 0.3, maxSpeedMps: 0.5, start: [7, 3, Math.PI], goals: [[0.5, 3]] }];
  assert.ok(cleanPathM({ movers }) > 7.6);
});

Deno.test("MapNavigator gives up at once where the robot fits through no gap", () => {
  const { ending, pathM } = navigate(MapNavigator, planningRoom({ obstacles: doorway(0.4) }));
  assert.deepEqual([ending, pathM], ["give_up", 0]);
});
