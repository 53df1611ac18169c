import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CollisionGeometry, cornersOf, Lidar, toWorld } from "../../lib/geometry/mod.ts";
import { assertNear } from "../support/files.ts";
import { metres, point, shape } from "../support/shapes.ts";

const RUNS = { seed: 1, numRuns: 150 };

function segmentsOf(one) {
  if (one.shape === "grid") {
    const frame = { x: one.origin[0], y: one.origin[1], yawRad: one.yawRad };
    const [w, h] = one.cellSize;
    return one.rows.toReversed().flatMap((row, y) =>
      [...row].flatMap((cell, x) => {
        const center = toWorld(frame, [(x + 0.5) * w, (y + 0.5) * h]);
        return cell === "#" ? segmentsOf({ shape: "box", center, size: [w, h], yawRad: one.yawRad }) : [];
      })
    );
  }
  const points = cornersOf(one);
  return points.map((a, i) => [a, points[(i + 1) % points.length]]).slice(0, one.shape === "polyline" ? -1 : undefined);
}

/** The slow, plain way, with no index. */
function plainDistance(shapes, x, y) {
  return Math.min(
    ...shapes.flatMap((one) =>
      one.shape === "circle"
        ? [Math.hypot(x - one.center[0], y - one.center[1]) - one.radiusM]
        : segmentsOf(one).map(([[ax, ay], [bx, by]]) => {
          const t = Math.max(
            0,
            Math.min(1, ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0),
          );
          return Math.hypot(x - ax - t * (bx - ax), y - ay - t * (by - ay));
        })
    ),
  );
}

const world = fc.array(shape, { minLength: 1, maxLength: 12 });

Deno.test("the index gives the same distance as looking at every edge", async () => {
  await fc.assert(
    fc.property(world, point, (shapes, [x, y]) => {
      const solids = new CollisionGeometry(shapes);
      const plainM = plainDistance(shapes, x, y);
      fc.pre(solids.ownerAt(x, y) < 0 && plainM < Infinity);
      assertNear(solids.clearanceM(x, y), plainM);
    }),
    RUNS,
  );
});

Deno.test("a swept disc is clear up to its first touch, and touches there", async () => {
  await fc.assert(
    fc.property(world, point, point, metres(0.05, 0.6), (shapes, [x, y], [toX, toY], radiusM) => {
      const solids = new CollisionGeometry(shapes);
      fc.pre(solids.fits(x, y, radiusM));
      const touch = solids.sweep(x, y, toX - x, toY - y, radiusM);
      const share = touch?.share ?? 1;
      const gapAt = (t) => plainDistance(shapes, x + (toX - x) * t, y + (toY - y) * t) - radiusM;
      for (let i = 0; i <= 60; i++) assert.ok(gapAt(share * i / 60) > -1e-7);
      if (touch) assertNear(gapAt(share), 0, 1e-7);
      assert.equal(solids.isClear(x, y, toX, toY, radiusM), !touch);
    }),
    RUNS,
  );
});

Deno.test("each beam of a scan reads what a single ray does", async () => {
  const field = fc.constantFrom(2 * Math.PI, Math.PI, 1, 5);
  await fc.assert(
    fc.property(world, point, metres(-3, 3), field, (shapes, [x, y], yawRad, fieldRad) => {
      const solids = new CollisionGeometry(shapes);
      fc.pre(solids.fits(x, y, 0.01));
      const body = { x, y, yawRad: yawRad + 1e-4 };
      const scan = new Lidar({ beams: 61, fieldRad, rangeM: 6, mount: [0, 0, 0] }, solids).scan(body, []);
      scan.anglesRad.forEach((angleRad, i) => {
        const ray = solids.sweep(x, y, 6 * Math.cos(body.yawRad + angleRad), 6 * Math.sin(body.yawRad + angleRad), 0);
        assertNear(scan.rangesM[i], 6 * (ray?.share ?? 1), 1e-7, `beam ${i}`);
      });
    }),
    RUNS,
  );
});

Deno.test("a lidar that has learnt which edges a cell can see reads just as one that tries them all", () => {
  const wall = fc.record({
    shape: fc.constant("box"),
    center: point,
    size: fc.constant([6, 0.1]),
    yawRad: metres(-3, 3),
  });
  const shapes = fc.array(fc.oneof(shape, wall), { minLength: 6, maxLength: 20 });
  fc.assert(
    fc.property(shapes, point, fc.constantFrom(0, 0.3), (given, [x, y], aheadM) => {
      const solids = new CollisionGeometry(given);
      const spec = { beams: 180, fieldRad: 2 * Math.PI, rangeM: 5, mount: [aheadM, 0, 0] };
      const [learning, plain] = [false, true].map((readsOwners) => new Lidar(spec, solids, readsOwners));
      for (let step = 0; step < 60; step++) {
        const body = { x: x + 0.2 * Math.sin(step), y: y + 0.2 * Math.cos(3 * step), yawRad: step / 50 };
        assert.deepEqual(learning.scan(body, []).rangesM, plain.scan(body, []).rangesM);
      }
    }),
    { ...RUNS, numRuns: 60 },
  );
});
