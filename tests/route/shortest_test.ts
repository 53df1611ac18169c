import assert from "node:assert/strict";
import * as fc from "fast-check";
import { borderOf, CollisionGeometry, GoalRegion } from "../../lib/geometry/mod.ts";
import { distanceField } from "../../lib/route/mod.ts";
import { assertNear, DATA, dataTest, readText } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { episode, room, wall } from "../support/run.ts";
import { metres, point, shape } from "../support/shapes.ts";

const shortestM = async (scene) => (await inMemory(scene, [])).shortestM;

/** From a point `awayM` from a circle's centre, to the point of the circle that is `angleRad` round from it. */
const wrapM = (awayM, radiusM, angleRad) =>
  Math.sqrt(awayM ** 2 - radiusM ** 2) + radiusM * (angleRad - Math.acos(radiusM / awayM));

Deno.test("shortestM in the open is the straight line to the band", async () => {
  assertNear(await shortestM(room()), 7.5, 1e-5);
  const obstacles = [{ id: "table", shape: "box", center: [7, 5], size: [2, 1] }];
  assertNear(
    await shortestM(room({ obstacles, testCase: { goal: { object: "table" }, arrivalM: 1 } })),
    Math.hypot(5, 1.5) - 1,
    1e-5,
  );
});

Deno.test("shortestM round a pillar is two tangents and an arc", async () => {
  const obstacles = [{ id: "pillar", shape: "circle", center: [5, 3], radiusM: 1 }];
  assertNear(await shortestM(room({ obstacles })), 2 * wrapM(4, 1.25, Math.PI / 2) - 0.5, 0.003);
});

Deno.test("shortestM to a target behind a wall goes round the wall, for the robot's own radius", async () => {
  const obstacles = [{ id: "wall", kind: "wall", shape: "polyline", points: [[5, 0], [5, 5]] }];
  for (const radiusM of [0.1, 0.25, 0.45]) {
    const testCase = { start: [4, 1, 0], goal: { point: [5.5, 1] }, arrivalM: 2 };
    // Once round the end, it runs along the wall, which is nearer to the target than it may go.
    const roundM = wrapM(Math.hypot(1, 4), radiusM, Math.PI - Math.atan(1 / 4)) +
      wrapM(Math.hypot(0.5, 4), radiusM, Math.PI - Math.atan(0.5 / 4));
    assertNear(await shortestM(room({ obstacles, testCase, robot: { radiusM } })), roundM - 2, 0.003);
  }
});

Deno.test("shortestM ends at the corner where the band comes out from under furniture", async () => {
  const obstacles = [{ id: "counter", shape: "box", center: [7, 3], size: [2, 6] }];
  const testCase = { start: [5.5, 0.5, 0], goal: { point: [7.5, 4] }, arrivalM: 2 };
  const cornerY = 4 - Math.sqrt(2 ** 2 - 1.75 ** 2);
  assertNear(await shortestM(room({ obstacles, testCase })), Math.hypot(0.25, cornerY - 0.5), 0.003);
});

Deno.test("a gap 2 mm wider than the robot is open, and one of its exact width is closed", async () => {
  const door = (widthM) =>
    room({ obstacles: [wall("a", [5, 1.5 - widthM / 2], [0.2, 3]), wall("b", [5, 4.5 + widthM / 2], [0.2, 3])] });
  assertNear(await shortestM(door(0.502)), 7.5, 1e-5);
  await assert.rejects(episode(door(0.5), []), /"go".*must be reachable/);
});

Deno.test("distances are those of a clear path, and no clear step beats them", async () => {
  const world = fc.array(shape, { minLength: 4, maxLength: 14 });
  await fc.assert(
    fc.property(world, point, point, point, metres(0.1, 0.4), (shapes, goal, a, b, radiusM) => {
      const solids = new CollisionGeometry([...shapes, borderOf([-2, -2, 12, 12])]);
      fc.pre(solids.fits(...a, radiusM + 0.001) && solids.fits(...b, radiusM + 0.001));
      const region = new GoalRegion({ shape: "circle", center: goal, radiusM: 0 }, 0.8, new CollisionGeometry([]));
      const field = distanceField(solids, radiusM, region);
      const fromA = field.distanceM(...a);
      const path = field.pathFrom(...a);
      if (solids.isClear(...a, ...b, radiusM + 0.001)) {
        assert.ok(fromA <= field.distanceM(...b) + Math.hypot(a[0] - b[0], a[1] - b[1]) + 0.01);
      }
      if (!path) return assert.equal(fromA, Infinity);
      assertNear(path.lengthM, fromA, 0.001 * fromA + 1e-6);
      assert.ok(region.contains(...path.at(Infinity)));
      for (let m = 0; m < path.lengthM; m += 0.05) assert.ok(solids.fits(...path.at(m), radiusM - 0.004));
    }),
    { seed: 2, numRuns: 80 },
  );
});

dataTest("distances match all 201 published any-angle lengths of AcrosstheCape", () => {
  const folder = `${DATA}/movingai/anyangle`;
  const radiusM = 0.001;
  const arrivalM = 0.02;
  const rows = readText(folder, "AcrosstheCape.map").trim().split("\n").slice(4).map((row) =>
    row.trim().replace(/[^.]/g, "#")
  );
  const solids = new CollisionGeometry([
    { shape: "grid", origin: [0, 0], cellSize: [1, 1], rows },
    borderOf([0, 0, 768, 768]),
  ]);
  // Queries are cell corners, which may lie on an edge; a disc has to stand just inside a free cell.
  const beside = (column, row) =>
    [[1, -1], [-1, -1], [1, 1], [-1, 1]]
      .map(([dx, dy]) => [column + dx * 0.003, 768 - row + dy * 0.003]).find(([x, y]) =>
        solids.fits(x, y, 2 * radiusM)
      );
  const queries = readText(folder, "AcrosstheCape.map.scen").trim().split("\n").slice(1).map((line) =>
    line.split("\t").slice(4).map(Number)
  );
  assert.equal(queries.length, 201);
  for (const [startX, startY, goalX, goalY, length] of queries) {
    const region = new GoalRegion(
      { shape: "circle", center: beside(goalX, goalY), radiusM: 0 },
      arrivalM,
      new CollisionGeometry([]),
    );
    assertNear(
      distanceField(solids, radiusM, region).distanceM(...beside(startX, startY)) + arrivalM,
      length,
      0.002 * length + 0.005,
    );
  }
});
