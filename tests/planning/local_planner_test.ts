import assert from "node:assert/strict";
import { LocalPlanner } from "../../lib/planning/mod.ts";
import { assertNear } from "../support/files.ts";
import { planningRoom } from "../support/planning.ts";

const FORWARD = { forwardMps: 0.6, turnRadps: 0 };

function plannerWith(latencyS) {
  const room = planningRoom({ robot: { drive: "differential" } }, { latencyS, options: { holdS: 1 } });
  return { ...room, planner: new LocalPlanner(room.context) };
}

Deno.test("LocalPlanner plans from where the running command will end", () => {
  const { planner, observe } = plannerWith(0.5);
  assert.deepEqual(planner.prepare(observe()).goal, [8, 0]);
  planner.drive(FORWARD, 1);
  const { pose, goal, alongM } = planner.prepare(observe([1, 3, 0], 0.5));
  assertNear(pose.x, 1.6);
  assertNear(goal[0], 7.4);
  assertNear(alongM, 0.6, 0.05);
});

Deno.test("LocalPlanner finishes when the running command will end in the goal region", () => {
  const { planner, observe } = plannerWith(0.5);
  assert.equal(planner.prepare(observe([8, 3, 0])).kind, undefined);
  planner.drive(FORWARD, 1);
  assert.equal(planner.prepare(observe([8, 3, 0], 0.5)).kind, "finish");
});

Deno.test("LocalPlanner slows a late command, so that it covers the ground of two holds at most", () => {
  for (const [latencyS, aheadM] of [[0, 0.6], [1.5, 0.9], [4, 1.2]]) {
    const { poses } = plannerWith(latencyS).planner.rollouts(1).find(({ command }) => command.id === "F");
    assertNear(poses.at(-1).x, aheadM);
  }
});

Deno.test("LocalPlanner offers the same commands in a new order each time", () => {
  const { planner, observe } = plannerWith(0);
  const offered = () => planner.prepare(observe()).rollouts.map(({ command }) => command.id);
  const first = offered();
  const second = offered();
  assert.notDeepEqual(first, second);
  assert.deepEqual(first.toSorted(), second.toSorted());
});

Deno.test("LocalPlanner plans again when the robot is over 1 m off its route", () => {
  const { planner, observe, notes } = plannerWith(0);
  planner.prepare(observe());
  planner.prepare(observe([2, 3.8, 0], 1));
  assert.deepEqual(notes, []);
  const { route, alongM } = planner.prepare(observe([3, 4.5, 0], 2));
  assert.deepEqual([notes, alongM], [["replan"], 0]);
  assertNear(route.project(3, 4.5, 0, 1).offsetM, 0, 0.05);
});

Deno.test("LocalPlanner plans round what the lidar sees after 6 s with no progress", () => {
  const { planner, observe, notes } = plannerWith(0);
  const standing = [{ x: 2.5, y: 3, radiusM: 0.4, velocityMps: [0, 0] }];
  const gapM = (timeS) => planner.prepare(observe([1, 3, 0], timeS, standing)).route.project(2.1, 3, 0, 8).offsetM;
  for (const timeS of [0, 3, 5.9]) assertNear(gapM(timeS), 0, 0.1);
  assert.ok(gapM(6) > 0.25);
  assert.deepEqual(notes, ["replan"]);
});
