import assert from "node:assert/strict";
import { observationView } from "../../lib/live/observation.ts";

Deno.test("the error of a pose that is measured from the start is worked out in the scene's frame", () => {
  const task = { plan: { poseFrom: "start" }, testCase: { start: [1, 3, Math.PI / 2] } };
  const truth = { x: 1, y: 5, yawRad: Math.PI / 2 };
  const summary = (x) => observationView({ timeS: 0, pose: { x, y: 0, yawRad: 0 } }, truth, task).channels[0].summary;
  assert.doesNotMatch(summary(2), /off by/);
  assert.match(summary(2.5), /off by 0.50 m and 0°/);
});
