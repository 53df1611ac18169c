import assert from "node:assert/strict";
import * as fc from "fast-check";
import { toWorld } from "../../lib/geometry/mod.ts";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { assertNear, readLines, tempDir, tempFile } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { agentFile, assertReplays, cli, drive, episode, room, wall } from "../support/run.ts";
import { metres, point, shape } from "../support/shapes.ts";

const DOG = { footprint: [[0.35, 0.155], [-0.35, 0.155], [-0.35, -0.155], [0.35, -0.155]] };
const slot = (widthM) =>
  [1, -1].map((side) => wall(`jamb${side}`, [4, 3 + side * (1.5 + widthM / 4)], [1, 3 - widthM / 2]));

Deno.test("a 0.70 by 0.31 m robot drives through a 0.4 m gap, and collides if it turns there", async () => {
  const scene = room({ robot: DOG, obstacles: slot(0.4), testCase: { contact: "end" } });
  const straight = await inMemory(scene, [drive(0.5, 16)]);
  assert.deepEqual([straight.outcome, straight.collisions], ["arrived", 0]);
  assertNear(straight.minClearanceM, 0.045, 1e-6);
  const turning = await inMemory(scene, [drive(0.5, 6), drive(0, 1, { turnRadps: 1 })]);
  assert.equal(turning.outcome, "collided");
  assertNear(turning.finalPose[2], 0.133, 0.005);
  const planned = await episode(scene, "planner");
  assert.equal(planned.outcome, "arrived");
});

Deno.test("no run of commands leaves a footprint inside anything", () => {
  const command = fc.record({ forwardMps: metres(-8, 8), leftMps: metres(-8, 8), turnRadps: metres(-9, 9) });
  const given = [fc.array(shape, { minLength: 8, maxLength: 20 }), point, fc.array(command, { minLength: 15 })];
  const robot = { ...DOG, maxSpeedMps: 6, maxTurnRadps: 9 };
  const samples = Array.from({ length: 75 }, (_, i) => [0.0495 * (i % 15 - 7), 0.076 * (Math.floor(i / 15) - 2)]);
  fc.assert(
    fc.property(...given, (shapes, start, commands) => {
      const obstacles = shapes.map((one, i) => ({ id: `o${i}`, ...one }));
      const scene = parseScene(
        room({ bounds: [-1, -1, 11, 11], obstacles, robot, testCase: { start: [...start, 0] } }),
      );
      const { solids } = layoutOf(scene);
      const world = new Simulator(scene, scene.cases[0], 0);
      fc.pre(solids.fits(...start, 0.39));
      for (const one of commands.flatMap((one) => [one, one])) {
        world.step(one);
        const { pose } = world.state;
        for (const sample of samples.map((local) => toWorld(pose, local))) {
          assert.ok(solids.ownerAt(...sample) < 0 && solids.isClear(pose.x, pose.y, ...sample, 0));
        }
      }
    }),
    { seed: 5, numRuns: 80 },
  );
});

Deno.test("a noisy robot's agent gets its senses, the grader the truth, and the seed fixes both", async () => {
  const scene = room({ robot: { noise: { rangeM: 0.05, dropoutRate: 0.2, driftShare: 0.1, driftRadPerM: 0.02 } } });
  const agent = agentFile(
    `() => ({ timeS, pose, goal, scan }) => { if (timeS === 0) return ${JSON.stringify(drive(0.5, 8))};
      throw new Error(JSON.stringify([pose.x, pose.y, goal.rangeM, scan.rangesM.slice(40, 50)])); }`,
    ["pose", "goal", "scan"],
  );
  const { message, finalPose } = await episode(scene, agent);
  const [x, y, rangeM, rangesM] = JSON.parse(message);
  assertNear(finalPose[0], 5);
  assert.ok(Math.hypot(x - 5, y - 3) > 0.02);
  assertNear(rangeM, Math.hypot(9 - x, 3 - y));
  assert.ok(rangesM.some((one) => one < 2.999) || rangesM.includes(5));
  assert.equal((await episode(scene, agent)).message, message);
  assert.notEqual((await episode(scene, agent, { seed: 1 })).message, message);
});

Deno.test("each --robot is an arm, a case that one cannot reach is left out by name, and the run replays", async () => {
  const out = tempDir();
  const cases = [{ id: "far", start: [1, 3, 0], goal: { point: [7, 3] } }, {
    id: "near",
    start: [1, 1, 1],
    goal: { point: [1, 5] },
  }];
  const scene = tempFile("room.json", room({ obstacles: slot(0.36), cases }));
  const robots = ["--robot", "Jackal", "--robot", "turtlebot3+noise", "--robot", tempFile("dog.json", DOG)];
  const { code, stderr } = await cli([
    "eval",
    "--agent",
    "planner",
    "--scene",
    scene,
    ...robots,
    "--no-baselines",
    "--out",
    out,
  ]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Left out room\/far for the robot jackal/);
  assert.deepEqual(
    readLines(out, "results.jsonl").map((result) => `${result.robot} ${result.case}`),
    ["jackal near", "turtlebot3_noisy far", "turtlebot3_noisy near", "dog far", "dog near"],
  );
  await assertReplays(out);
});
