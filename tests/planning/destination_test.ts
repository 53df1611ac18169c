import assert from "node:assert/strict";
import { LatencyCompensator } from "../../lib/control/mod.ts";
import { Destination } from "../../lib/planning/destination.ts";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";
import { room } from "../support/run.ts";

const scene = parseScene(room());
const at = (x) => ({ x, y: 3, yawRad: 0 });

function arrive(legsAfter, nowX, nextX) {
  const goal = { target: { shape: "circle", center: [9, 3], radiusM: 0 }, arrivalM: 1, legsAfter };
  const destination = new Destination(scene.robot, layoutOf(scene), goal, at(1));
  const context = { robot: scene.robot, stepS: 0.1, latencyS: 0.5, options: {}, note() {} };
  const compensator = new LatencyCompensator(context, 0.1);
  return { action: destination.arrive(at(nowX), at(nextX), 0, compensator), aimM: destination.aim.arrivalM };
}

Deno.test("a finish stands still instead if the real pose has not arrived", () => {
  const { kind, recheck } = arrive(0, 7.9, 8.1).action;
  assert.deepEqual([kind, recheck({ pose: at(8.1) }).kind, recheck({ pose: at(7.9) }).forwardMps], [
    "finish",
    "finish",
    0,
  ]);
});

Deno.test("before the last leg it waits for a predicted arrival, and aims nearer after one that did not count", () => {
  assert.equal(arrive(1, 7.9, 8.1).action.forwardMps, 0);
  assert.deepEqual(arrive(1, 8.1, 8.1), { action: undefined, aimM: 0.7 });
  assert.equal(arrive(1, 9, 9).action.kind, "give_up");
});
