import assert from "node:assert/strict";
import { loadRobots } from "../../lib/evaluate/options/robots.ts";
import { crossedEdges, footprintOf, toBody } from "../../lib/geometry/mod.ts";
import { parseScene, ROBOT_PRESETS, withRobot } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { evaluate } from "../../mod.ts";
import { assertNear, tempDir, tempFile } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { drive, room } from "../support/run.ts";

const HOURGLASS = [[0.2, 0.3], [0.2, -0.3], [-0.6, 0.3], [-0.6, -0.3]];
const IN_ORDER = [[0.2, 0.3], [0.2, -0.3], [-0.6, -0.3], [-0.6, 0.3]];

Deno.test("edges that cross are found, also at a point, and no sound outline is taken for one", () => {
  const throughPoint = [[0.2, 0.3], [0.2, -0.3], [-0.2, 0], [-0.6, 0.3], [-0.6, -0.3]];
  const star = [0, 2, 4, 1, 3].map((i) => [Math.cos(i * 0.4 * Math.PI), Math.sin(i * 0.4 * Math.PI)]);
  for (const points of [HOURGLASS, throughPoint, star]) assert.ok(crossedEdges(points));
  const notched = [[1, 1], [0.5, 0], [1, -1], [0, -1], [-1, -1], [-1, 1]];
  for (const points of [IN_ORDER, IN_ORDER.toReversed(), [...IN_ORDER, IN_ORDER[0]], notched, IN_ORDER.slice(0, 3)]) {
    assert.equal(crossedEdges(points), undefined);
  }
});

Deno.test("a new run refuses a crossed footprint, in a robot's file or a scene, but stored ones still open", async () => {
  const file = tempFile("crossed.json", { footprint: HOURGLASS });
  assert.throws(() => loadRobots([`${file}+noise`]), /crossed\.json.*"footprint" must list its points in order/);
  const scene = room({ robot: { footprint: HOURGLASS } });
  await assert.rejects(
    evaluate({ agents: ["planner"], scenes: [tempFile("room.json", scene)], out: tempDir() }),
    /"robot\.footprint" of .*room\.json.* crosses/,
  );
  assert.deepEqual(loadRobots([file], true).crossed.footprint, HOURGLASS);
  assert.equal((await inMemory(scene, [drive(0.5, 16)])).outcome, "arrived");
});

Deno.test("a run with a footprint resumes when its --robot is given again", async () => {
  const scenes = [tempFile("room.json", room())];
  const options = { agents: ["planner"], scenes, robots: ["go2+localized"], baselines: false, out: tempDir() };
  const { results } = await evaluate(options);
  assert.deepEqual((await evaluate({ ...options, resume: true })).results, results);
});

Deno.test("the same points in order touch a post beside them after 0.65 m", async () => {
  const obstacles = [{ id: "post", shape: "circle", center: [1.8, 3], radiusM: 0.05 }];
  const scene = room({ robot: { footprint: IN_ORDER }, obstacles, testCase: { start: [2, 2, 0], contact: "end" } });
  assertNear((await inMemory(scene, [drive(0, 9, { leftMps: 0.3 })])).pathM, 0.65, 0.002);
});

const FRONT = { id: "front", radiusM: 0.2, start: [4, 3, Math.PI], goals: [[0.5, 3]] };
const behind = (maxSpeedMps) => ({ id: "behind", radiusM: 0.2, maxSpeedMps, start: [1.5, 3, 0], goals: [[9, 3]] });

/** Drives a go2 straight ahead for 8 s, and gives its last state with the least gap that a mover had to it. */
function driveAmong(movers, forwardMps, isLegacy = false) {
  const given = parseScene(room({ robot: ROBOT_PRESETS.go2, movers, testCase: { start: [3, 3, 0] } }));
  const scene = withRobot(given, isLegacy ? { ...given.robot, isLegacy } : undefined);
  const world = new Simulator(scene, scene.cases[0], 0);
  const gapsM = Array.from({ length: 80 }).flatMap(() => {
    world.step({ forwardMps, leftMps: 0, turnRadps: 0 });
    const { pose, movers } = world.state;
    return movers.map(({ x, y }) => footprintOf(scene.robot.footprint).distanceM(...toBody(pose, [x, y])) - 0.2);
  });
  return { ...world.state, leastGapM: Math.min(...gapsM) };
}

Deno.test("a mover stops against a footprint that another holds up, and a run of 0.2 keeps its own rule", () => {
  for (const speedMps of [0.5, 1.5]) {
    const { pose, movers, leastGapM } = driveAmong([FRONT, behind(speedMps)], 0.6);
    assert.ok(leastGapM >= 0);
    // The sweep may stop a mover up to one of its steps short.
    const gapM = pose.x - movers[1].x - 0.35 - 0.2;
    assert.ok(gapM >= 0 && gapM <= speedMps * 0.1);
  }
  assert.ok(driveAmong([FRONT, behind(0.5)], 0.6, true).leastGapM < -0.2);
});

Deno.test("a faster mover that catches up with a footprint neither enters it nor holds it", () => {
  const { pose, leastGapM } = driveAmong([behind(1.5)], 0.3);
  assert.ok(leastGapM >= 0);
  assertNear(pose.x, 3 + 8 * 0.3, 0.03);
});
