import assert from "node:assert/strict";
import { buildFigure } from "../../lib/camera/furniture/figure.ts";
import { Shapes } from "../../lib/camera/furniture/shapes.ts";
import { MeshBuilder } from "../../lib/camera/mesh.ts";
import { noiseStream } from "../../lib/camera/noise.ts";

function pointsOf(build) {
  const mesh = new MeshBuilder();
  build(new Shapes(mesh, (point) => point));
  const { vertices } = mesh.build();
  return Array.from({ length: vertices.length / 3 }, (_, i) => [...vertices.subarray(3 * i, 3 * i + 3)]);
}

Deno.test("a figure keeps within its disc, nearly fills it, and fits under a ceiling", () => {
  for (const radiusM of [0.02, 0.25, 0.3, 3]) {
    const points = pointsOf((shapes) => buildFigure(shapes, radiusM, 0, noiseStream("a")));
    const share = Math.max(...points.map(([x, y]) => Math.hypot(x, y))) / radiusM;
    assert.ok(share > 0.95 && share <= 1, `${share} of ${radiusM} m`);
    assert.ok(points.every(([, , z]) => z >= 0 && z < 2.3));
  }
});
