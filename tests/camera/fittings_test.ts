import assert from "node:assert/strict";
import { COLORS } from "../../lib/camera/colors.ts";
import { BATHROOM } from "../../lib/camera/furniture/bathroom.ts";
import { DECOR } from "../../lib/camera/furniture/decor.ts";
import { buildFigure } from "../../lib/camera/furniture/figure.ts";
import { INDUSTRY } from "../../lib/camera/furniture/industry.ts";
import { KITCHEN } from "../../lib/camera/furniture/kitchen.ts";
import { LAUNDRY } from "../../lib/camera/furniture/laundry.ts";
import { STYLES } from "../../lib/camera/furniture/piece.ts";
import { Shapes } from "../../lib/camera/furniture/shapes.ts";
import { MeshBuilder } from "../../lib/camera/mesh.ts";
import { noiseStream } from "../../lib/camera/noise.ts";

const FITTINGS = Object.entries({ ...KITCHEN, ...BATHROOM, ...LAUNDRY, ...DECOR, ...INDUSTRY });

function pointsOf(build) {
  const mesh = new MeshBuilder();
  build(new Shapes(mesh, (point) => point));
  const { vertices } = mesh.build();
  return Array.from({ length: vertices.length / 3 }, (_, i) => [...vertices.subarray(3 * i, 3 * i + 3)]);
}

function pieceOf({ build, colors }, [widthM, depthM, heightM], style, isRound = false) {
  const color = COLORS[colors[0]][0];
  return pointsOf((shapes) =>
    build({ shapes, widthM, depthM, heightM, isRound, color, style, random: noiseStream("a") })
  );
}

Deno.test("a fitting of any size keeps within its outline, and reaches all four sides", () => {
  const faults = new Set();
  for (const [name, kind] of FITTINGS) {
    for (let style = 0; style < STYLES; style++) {
      for (const sizeM of [kind.sizeM, [0.05, 3, 0.2], [0.45, 0.5, 1], [30, 0.1, 4]]) {
        const points = pieceOf(kind, sizeM, style);
        for (const [axis, sign] of [[0, 1], [0, -1], [1, 1], [1, -1]]) {
          const share = Math.max(...points.map((point) => sign * point[axis])) / (sizeM[axis] / 2);
          if (!(share > 0.93 && share < 1 + 1e-9)) faults.add(`${name} ${style}, axis ${axis}: ${share.toFixed(3)}`);
        }
      }
      const reachM = Math.max(...pieceOf(kind, [1, 1, 1], style, true).map(([x, y]) => Math.hypot(x, y)));
      if (!(reachM < 0.5 + 1e-9)) faults.add(`${name} ${style}, round: ${reachM}`);
    }
  }
  assert.deepEqual([...faults], []);
});

Deno.test("a figure keeps within its disc, nearly fills it, and fits under a ceiling", () => {
  for (const radiusM of [0.02, 0.25, 0.3, 3]) {
    const points = pointsOf((shapes) => buildFigure(shapes, radiusM, 0, noiseStream("a")));
    const share = Math.max(...points.map(([x, y]) => Math.hypot(x, y))) / radiusM;
    assert.ok(share > 0.95 && share <= 1, `${share} of ${radiusM} m`);
    assert.ok(points.every(([, , z]) => z >= 0 && z < 2.3));
  }
});
