import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CollisionGeometry, EDGE_STRIDE } from "../../lib/geometry/mod.ts";
import { Sight } from "../../lib/route/sight.ts";
import { episode, room, wall } from "../support/run.ts";
import { metres, point, shape } from "../support/shapes.ts";

Deno.test("the simulator and the grader agree on which gaps are open", async () => {
  const outcomes = [];
  for (const spareM of [-1e-4, 0, 1e-5, 1e-4, 1.9e-4, 2.2e-4, 1e-3]) {
    const halfM = 0.25 + spareM / 2;
    const obstacles = [wall("low", [5, 0.75 - halfM], [0.2, 0.5]), wall("high", [5, 2.5 + halfM], [0.2, 3])];
    const scene = room({ obstacles, testCase: { start: [1, 1, 0], goal: { point: [9, 1] }, timeLimitS: 16 } });
    const { success, shortestM } = await episode(scene, "greedy_bearing");
    assert.equal(success, shortestM < 7.6, `${spareM} m to spare`);
    outcomes.push(success);
  }
  assert.deepEqual([outcomes[0], outcomes.at(-1)], [false, true]);
});

Deno.test("a robot that wedges itself still has a distance to its goal", async () => {
  const obstacles = [-1, 1].map((side) => ({
    id: `side${side + 1}`,
    shape: "polyline",
    points: [[3, 3 + side * 0.26], [7, 3 + side * 0.245]],
  }));
  const { success, finalDistanceM } = await episode(
    room({ obstacles, testCase: { timeLimitS: 30 } }),
    "greedy_bearing",
  );
  assert.deepEqual([success, finalDistanceM > 4], [false, true]);
});

Deno.test("the edges in sight include every one whose end a disc can reach in a straight line", () => {
  const RADIUS_M = 0.2;
  let reachable = 0;
  fc.assert(
    fc.property(fc.array(shape, { minLength: 5, maxLength: 25 }), point, metres(-3, 3), (shapes, [x, y], sideRad) => {
      const solids = new CollisionGeometry(shapes);
      fc.pre(solids.fits(x, y, RADIUS_M + 1e-3));
      const seen = new Set(
        new Sight(solids, RADIUS_M).edgesAlong({ x, y, radiusM: 0, middleRad: 0, halfRad: Math.PI }),
      );
      solids.owners.forEach((_, edge) => {
        const [endX, endY, , , ownM] = solids.edges.subarray(edge * EDGE_STRIDE);
        const reachM = RADIUS_M + ownM;
        if (
          !solids.isClear(x, y, endX + reachM * Math.cos(sideRad), endY + reachM * Math.sin(sideRad), RADIUS_M - 1e-6)
        ) return;
        reachable++;
        assert.ok(seen.has(edge));
      });
    }),
    { seed: 3, numRuns: 150 },
  );
  assert.ok(reachable > 100);
});
