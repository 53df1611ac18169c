import assert from "node:assert/strict";
import { assertNear } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { drive, episode, room, run, scriptedAgent, wall } from "../support/run.ts";

const turn = (angleRad) => drive(0, 1, { turnRadps: angleRad });

Deno.test("a drive with a wasted metre scores as worked by hand", async () => {
  const result = await episode(room(), [drive(-0.5, 1), drive(0.5, 16.2)]);
  const expected = {
    shortestM: 7.5,
    pathM: 8.6,
    spl: 7.5 / 8.6,
    softSpl: 7.5 / 8.6,
    sct: 12.5 / 17.2,
    durationS: 17.2,
    finalDistanceM: 0,
    finalRangeM: 0.4,
    minClearanceM: 0.25,
    straightness: 8 / 8.6,
    closerRate: 0.5,
    searchScore: 0.75 + 0.25 * 7.5 / 8.6,
    gradeV1: 0.85 + 0.15 * 8 / 8.6,
    gradeV2: 0.75 + 0.25 * 7.5 / 8.6,
  };
  for (const [field, value] of Object.entries(expected)) assertNear(result[field], value, 1e-5, field);
  assertNear(result.timeToGoalS, 17.05, 0.051);
  assert.deepEqual([result.outcome, result.facing, result.decisions, result.model], ["arrived", true, 3, null]);
});

Deno.test("stopping short is a false stop that keeps its SoftSPL and its nearest approach", async () => {
  const { outcome, spl, routeProgress, searchScore, softSpl, minDistanceM, finalDistanceM } = await inMemory(room(), [
    drive(0.5, 8),
    drive(-0.5, 2),
  ]);
  assert.deepEqual([outcome, spl], ["false_stop", 0]);
  assertNear(softSpl, 3 / 7.5, 1e-5);
  assertNear(routeProgress, 4 / 7.5, 0.002);
  assertNear(searchScore, 0.4 * routeProgress);
  assertNear(minDistanceM, 3.5, 0.01);
  assertNear(finalDistanceM, 4.5, 1e-5);
});

Deno.test("stopping behind a wall is a false stop, though not behind furniture", async () => {
  const behind = (barrier, target = {}) =>
    inMemory(
      room({
        obstacles: [barrier, { id: "safe", shape: "box", center: [5.26, 3], size: [0.5, 0.5], ...target }],
        testCase: { goal: { object: "safe" }, arrivalM: 1 },
      }),
      [drive(0.6, 6)],
    );
  const thin = wall("w", [5, 2.5], [0.02, 5], { label: "glass" });
  const walled = await behind(thin);
  assert.deepEqual([walled.outcome, walled.gradeV1 > 0.5, walled.gradeV2], ["false_stop", true, 0]);
  assert.equal((await behind(thin, { center: [5.2, 3] })).outcome, "false_stop");
  assert.equal((await behind({ ...thin, kind: "object", label: "wall" })).outcome, "arrived");
});

Deno.test("passing through the region is no success, unless entering is the rule", async () => {
  const scene = (arrival) => room({ testCase: { goal: { point: [5, 3] }, arrival, timeLimitS: 14 } });
  const passed = await inMemory(scene("declared"), [drive(0.6, 99)]);
  assert.deepEqual([passed.outcome, passed.durationS, passed.timeToGoalS, passed.minDistanceM], [
    "timed_out",
    14,
    5.9,
    0,
  ]);
  const entered = await inMemory(scene("entered"), [drive(0.6, 99)]);
  assert.deepEqual([entered.outcome, entered.durationS], ["arrived", 5.9]);
  assert.equal((await inMemory(room(), [{ kind: "give_up" }])).outcome, "gave_up");
  assertNear((await inMemory(room(), [drive(0, 999)])).durationS, 60 + 3 * 7.5 / 0.6, 0.101);
});

Deno.test("bumps need half a second, and turn reversals 5 degrees", async () => {
  const pushes = [drive(-0.6, 1.5), drive(0.6, 0.1), drive(-0.6, 1), drive(0.6, 0.1), drive(-0.6, 2)];
  const { collisions, bumps } = await inMemory(room(), pushes);
  assert.deepEqual([collisions, bumps], [3, 2]);
  const { turnReversals, facing } = await inMemory(room(), [1, -0.05, 0.5, -0.2, 0.3].map(turn));
  assert.deepEqual([turnReversals, facing], [2, false]);
});

Deno.test("shadows say how often each baseline would have moved the same way", async () => {
  const agent = scriptedAgent([drive(0.6, 1), drive(0.6, 1), drive(-0.6, 1), drive(0, 1, { leftMps: 0.6 })]);
  const { results: [{ agreement, closerRate }] } = await run({ scenes: [room()], agents: [agent], baselines: true });
  assert.deepEqual(Object.keys(agreement), ["dwa", "greedy_bearing", "heuristic", "planner", "random"]);
  assert.deepEqual([agreement.greedy_bearing, agreement.planner, closerRate], [0.4, 0.4, 0.5]);
});

Deno.test("a target set into a wall is reached from its front, and a polygon pokes through as a box does", async () => {
  const outcome = async (target) =>
    (await inMemory(
      room({
        obstacles: [wall("w", [5, 2.5], [0.2, 5]), { id: "it", ...target }],
        testCase: { goal: { object: "it" }, arrivalM: 1 },
      }),
      [drive(0.6, 5)],
    )).outcome;
  assert.equal(await outcome({ shape: "box", center: [4.93, 3], size: [0.1, 1] }), "arrived");
  assert.equal(
    await outcome({ shape: "polygon", points: [[4.87, 2.9], [5.6, 2.9], [5.6, 5], [4.87, 5]] }),
    "false_stop",
  );
});

Deno.test("a step that strides right over the region enters it", async () => {
  const scene = room({
    stepS: 1,
    robot: { maxSpeedMps: 1 },
    testCase: { goal: { point: [5.5, 3] }, arrivalM: 0.2, arrival: "entered" },
  });
  const { outcome, finalPose } = await inMemory(scene, [drive(1, 8)]);
  assert.equal(outcome, "arrived");
  assertNear(finalPose[0], 5.32, 0.02);
});
