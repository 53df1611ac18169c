import assert from "node:assert/strict";
import { LatencyCompensator } from "../../lib/control/mod.ts";
import { assertNear } from "../support/files.ts";
import { planningRoom } from "../support/planning.ts";
import { drive } from "../support/run.ts";

const DEFAULT_HOLD_S = 0.8;
const ORIGIN = { x: 0, y: 0, yawRad: 0 };
const ADAPTIVE = { hold: "adaptive" };

function compensatorFor(latencyS, options = {}, robot = {}) {
  return new LatencyCompensator(planningRoom({ robot }, { latencyS, options }).context, DEFAULT_HOLD_S);
}

Deno.test("a fixed hold is the option or else the default, rounded up to whole steps", () => {
  assert.equal(compensatorFor(2).holdS, DEFAULT_HOLD_S);
  assert.equal(compensatorFor(2, { holdS: 0.21 }).holdS, 0.3);
});

Deno.test("a command runs for its hold, or until a later answer comes", () => {
  assert.equal(compensatorFor(0.3).periodS, DEFAULT_HOLD_S);
  assert.equal(compensatorFor(1.45).periodS, 1.5);
});

Deno.test("an adaptive hold is 1.2 times the latency, above a floor that is longer for a slow robot", () => {
  assert.equal(compensatorFor(1, ADAPTIVE).holdS, 1.2);
  assert.equal(compensatorFor(0.01, ADAPTIVE).holdS, 0.5);
  assert.equal(compensatorFor(0.01, ADAPTIVE, { maxSpeedMps: 0.1 }).holdS, 2);
  assert.equal(compensatorFor(1, { ...ADAPTIVE, holdS: 3 }).holdS, 3);
});

Deno.test("only an adaptive hold with no measured latency yet needs a warm-up", () => {
  const measuring = compensatorFor("measured", ADAPTIVE);
  assert.equal(measuring.needsWarmUp, true);
  measuring.recordLatency(1);
  assert.equal(measuring.needsWarmUp, false);
  assert.equal(compensatorFor("measured").needsWarmUp, false);
  assert.equal(compensatorFor(1, ADAPTIVE).needsWarmUp, false);
});

Deno.test("an adaptive hold follows a slow answer at once, and quick ones only when they are most of the last five", () => {
  const compensator = compensatorFor("measured", ADAPTIVE);
  const holdsS = [1, 1, 5, 5, 5, 1, 1, 1].map((latencyS) => {
    compensator.recordLatency(latencyS);
    return compensator.holdS;
  });
  assert.deepEqual(holdsS, [1.2, 1.2, 6, 6, 6, 6, 6, 1.2]);
});

Deno.test("predict() gives the pose at which the running command will end", () => {
  for (const [latencyS, aheadM] of [[0.5, 0.5], [2, 1]]) {
    const compensator = compensatorFor(latencyS);
    assert.deepEqual(compensator.predict(ORIGIN), ORIGIN);
    assert.equal(compensator.issue(drive(0.5), 1).overlaps, true);
    assertNear(compensator.predict(ORIGIN).x, aheadM);
  }
});

Deno.test("predict() keeps to the robot's acceleration, from one command to the next", () => {
  const compensator = compensatorFor(0.5, {}, { maxAccelMps2: 0.2 });
  for (const [aheadM, speedMps] of [[0.11, 0.2], [0.31, 0.4]]) {
    compensator.issue(drive(0.5), 1);
    assertNear(compensator.predict(ORIGIN).x, aheadM);
    assertNear(compensator.velocity.forwardMps, speedMps);
  }
});

Deno.test("with no latency nothing overlaps, and predict() tracks only the velocity", () => {
  const compensator = compensatorFor(0);
  assert.equal(compensator.issue(drive(0.5)).overlaps, undefined);
  assert.deepEqual(compensator.predict(ORIGIN), ORIGIN);
  assert.equal(compensator.velocity.forwardMps, 0.5);
});
