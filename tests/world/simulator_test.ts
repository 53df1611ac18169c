import assert from "node:assert/strict";
import * as fc from "fast-check";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { assertNear, readLines } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { agentFile, drive, episode, room, wall } from "../support/run.ts";
import { metres, point, shape } from "../support/shapes.ts";

const stepsOf = ({ folder }) => readLines(folder, "recording.jsonl").filter(({ type }) => type === "step");

Deno.test("a step moves along the old heading, then turns", async () => {
  const { finalPose } = await inMemory(room(), [drive(0.5, 0.2, { turnRadps: 1 })]);
  [1 + 0.05 + 0.05 * Math.cos(0.1), 3 + 0.05 * Math.sin(0.1), 0.2].forEach((value, i) =>
    assertNear(finalPose[i], value)
  );
});

Deno.test("commands are clamped by axis, direction and acceleration", async () => {
  const commands = async (robot, actions) =>
    (await inMemory(room({ robot }), actions)).steps.slice(1).map(({ command }) => command);
  assert.deepEqual(await commands({ drive: "differential" }, [drive(9, 0.1, { leftMps: 9, turnRadps: -9 })]), [[
    0.6,
    0,
    -1.6,
  ]]);
  const [[forward, left]] = await commands({}, [drive(3, 0.1, { leftMps: 4 })]);
  assertNear(forward, 0.36);
  assertNear(left, 0.48);
  const limited = await commands({ maxAccelMps2: 2.5, limits: { forwardMps: [-0.25, 0.5] } }, [
    drive(9, 0.3),
    drive(-9, 0.4),
  ]);
  assert.deepEqual(limited.map(([speed]) => speed), [0.25, 0.5, 0.5, 0.25, 0, -0.25, -0.25]);
});

Deno.test("no speed, step or hold passes a 2 cm wall", async () => {
  const walls = [wall("thin", [5, 3], [0.02, 6]), {
    id: "thin",
    kind: "wall",
    shape: "polyline",
    points: [[4.99, 0], [4.99, 6]],
  }];
  for (const [maxSpeedMps, stepS] of [[0.6, 0.1], [70, 0.1], [1e6, 5]]) {
    for (const obstacle of walls) {
      const scene = room({
        stepS,
        obstacles: [obstacle],
        robot: { maxSpeedMps },
        testCase: { goal: { point: [1, 5] } },
      });
      const { finalPose, collisions } = await inMemory(scene, [drive(1e300, 1e300)]);
      assertNear(finalPose[0], 4.74, 1e-6);
      assert.equal(collisions, 1);
    }
  }
});

Deno.test("contact slides along a wall, or ends the episode at the touch", async () => {
  const testCase = { start: [1, 5, Math.PI / 4], goal: { point: [9, 1] } };
  const alongM = 0.6 * 5 * Math.SQRT1_2;
  const slid = await inMemory(room({ testCase }), [drive(0.6, 5)]);
  assertNear(slid.finalPose[0], 1 + alongM, 1e-6);
  assertNear(slid.finalPose[1], 5.75, 1e-6);
  const ended = await inMemory(room({ testCase: { ...testCase, contact: "end" } }), [drive(0.6, 5)]);
  assert.equal(ended.outcome, "collided");
  assertNear(ended.finalPose[0], 1.75, 1e-6);
});

Deno.test("what is overhead blocks nothing, and open bounds let the robot out", async () => {
  const scene = room({ openBounds: true, obstacles: [wall("lintel", [5, 3], [0.2, 6], { z: [2.1, 3] })] });
  assertNear((await inMemory(scene, [drive(0.6, 20)])).finalPose[0], 13);
});

Deno.test("a fast mover cannot jump over the robot", async () => {
  const movers = [{
    id: "dart",
    radiusM: 0.1,
    maxSpeedMps: 30,
    start: [9, 3, Math.PI],
    goals: [[-50, 3]],
    contact: "pass",
  }];
  const result = await episode(room({ movers, testCase: { contact: "end" } }), [drive(0, 5)]);
  assert.equal(result.outcome, "collided");
  assert.equal(stepsOf(result).at(-1).contact, "dart");
  assertNear(stepsOf(result).at(-1).movers[0][0], 1.35, 1e-6);
});

Deno.test("the seed places and steers wandering movers", async () => {
  const scene = room({ movers: [{ id: "walker", startWithin: [4, 1, 8, 5], wanderWithin: [4, 1, 8, 5] }] });
  const trail = async (seed) => stepsOf(await episode(scene, [drive(0, 20)], { seed })).map(({ movers }) => movers[0]);
  const first = await trail(0);
  assert.deepEqual(await trail(0), first);
  assert.notDeepEqual((await trail(1))[0], first[0]);
  assert.ok(new Set(first.map(String)).size > 150);
});

Deno.test("the lidar reads from its mount, right to left, and sees movers", async () => {
  const scene = room({
    robot: { lidar: { beams: 3, fieldRad: Math.PI, rangeM: 4, mount: [0.1, 0.2, 0] } },
    movers: [{ id: "post", radiusM: 0.5, start: [4, 3.2, 0] }],
  });
  const { message } = await episode(
    scene,
    agentFile(`() => ({ scan }) => { throw new Error(JSON.stringify(scan.rangesM)); }`, ["scan"]),
  );
  JSON.parse(message).forEach((rangeM, i) => assertNear(rangeM, [3.2, 2.4, 2.8][i]));
});

Deno.test("no run of commands leaves the robot inside anything", async () => {
  const command = fc.record({ forwardMps: metres(-20, 20), leftMps: metres(-20, 20), turnRadps: metres(-3, 3) });
  const given = [fc.array(shape, { minLength: 8, maxLength: 20 }), point, fc.array(command, { minLength: 20 })];
  await fc.assert(
    fc.property(...given, (shapes, start, commands) => {
      const obstacles = shapes.map((one, i) => ({ id: `o${i}`, ...one }));
      const testCase = { start: [...start, 0] };
      const scene = parseScene(room({ bounds: [-1, -1, 11, 11], obstacles, testCase, robot: { maxSpeedMps: 15 } }));
      const { solids } = layoutOf(scene);
      const world = new Simulator(scene, scene.cases[0], 0);
      fc.pre(solids.fits(...start, 0.25));
      for (const one of commands.flatMap((one) => [one, one, one])) {
        world.step(one);
        assert.ok(solids.fits(world.state.pose.x, world.state.pose.y, 0.25 - 1e-7));
      }
    }),
    { seed: 3, numRuns: 150 },
  );
});
