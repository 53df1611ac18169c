import assert from "node:assert/strict";
import greedyBearing from "../../agents/greedy_bearing.ts";
import heuristic from "../../agents/heuristic.ts";
import orca from "../../agents/orca.ts";
import planner from "../../agents/planner.ts";
import { loadRobots } from "../../lib/evaluate/options/robots.ts";
import { Recovery } from "../../lib/planning/recovery.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { assertNear, tempFile } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { room } from "../support/run.ts";

function poseErrorsM(noise) {
  const scene = parseScene(room({ bounds: [0, 0, 200, 6], robot: { noise } }));
  const world = new Simulator(scene, scene.cases[0], 0);
  return Array.from({ length: 3000 }, () => {
    world.step({ forwardMps: 0.6, leftMps: 0, turnRadps: 0 });
    const { pose, sensedPose } = world.state;
    return Math.hypot(pose.x - sensedPose.x, pose.y - sensedPose.y);
  });
}

Deno.test("a localized robot's pose errs by centimetres over a drive in which odometry errs by metres", () => {
  const errorsM = poseErrorsM("localized").sort((a, b) => a - b);
  assert.ok(errorsM.at(-1) <= 0.06 + 1e-9);
  assertNear(errorsM[1500], 0.03, 0.01);
  assert.ok(poseErrorsM("typical").at(-1) > 1);
});

Deno.test("+localized gives a preset or a file typical noise with a bound, under a name of its own", () => {
  const robots = loadRobots(["jackal+noise", "Jackal+Localized", `${tempFile("cart.json", {})}+localized`]);
  assert.deepEqual(Object.keys(robots), ["jackal_noisy", "jackal_localized", "cart_localized"]);
  assert.deepEqual(robots.jackal_localized.noise, { ...robots.jackal_noisy.noise, localizedM: 0.06 });
  assert.deepEqual(robots.cart_localized.noise, robots.jackal_localized.noise);
});

Deno.test("with noise the baselines finish well inside the band, and without it near the edge", async () => {
  for (const agent of [planner, heuristic, greedyBearing, orca]) {
    const rangeM = async (robot) => (await inMemory(room({ robot, testCase: { arrivalM: 1 } }), agent)).finalRangeM;
    assert.ok(await rangeM({ noise: "localized" }) < 0.65 + 0.06);
    assert.ok(await rangeM({}) > 0.69);
  }
});

Deno.test("where the robot cannot get that deep, they finish as far in as they can", async () => {
  const obstacles = [{ id: "crate", shape: "box", center: [6, 3], size: [1, 1] }];
  const testCase = { goal: { object: "crate" }, arrivalM: 0.45 };
  for (const agent of [planner, heuristic, greedyBearing, orca]) {
    assert.equal(
      (await inMemory(room({ robot: { noise: "localized" }, obstacles, testCase }), agent)).outcome,
      "arrived",
    );
  }
});

Deno.test("a robot that is caught backs up, and tries ahead if that does not move it", () => {
  const recovery = new Recovery();
  const speedsMps = [0, 1, 1.5, 2, 2.5, 3].map((timeS) =>
    recovery.drive({ x: 0, y: 0, yawRad: 0 }, timeS, 0.1)?.forwardMps
  );
  assert.deepEqual(speedsMps, [undefined, undefined, -0.2, -0.2, undefined, 0.2]);
  assert.equal(recovery.drive({ x: 0.2, y: 0, yawRad: 0 }, 5, 0.1), undefined);
});
