import assert from "node:assert/strict";
import { KINDS } from "../../lib/camera/furniture/mod.ts";
import { STYLES } from "../../lib/camera/colors.ts";
import { Shapes } from "../../lib/camera/furniture/shapes.ts";
import { MeshBuilder } from "../../lib/camera/mesh.ts";
import { noiseStream } from "../../lib/camera/noise.ts";

const ODD_SIZES = 6;
/** A rounded edge or a castor may stop this share of the way short of a side. */
const SHORT_SHARE = 0.12;

function pointsOf(kind, [widthM, depthM, heightM], style, isRound, isHung) {
  const mesh = new MeshBuilder();
  const shapes = new Shapes(mesh, (point) => point);
  kind.build({
    shapes,
    widthM,
    depthM,
    heightM,
    isRound,
    isHung,
    color: 0x3a68b4,
    style,
    random: noiseStream("build"),
  });
  const { vertices, corners } = mesh.build();
  return [...new Set(corners)].map((corner) => vertices.subarray(3 * corner, 3 * corner + 3));
}

Deno.test("every kind of furniture keeps within its outline and reaches its four sides, at any size", () => {
  const faults = [];
  for (const [name, kind] of Object.entries(KINDS)) {
    const random = noiseStream(name);
    for (let style = 0; style < STYLES; style++) {
      for (let trial = 0; trial <= ODD_SIZES; trial++) {
        const sizeM = kind.sizeM.map((usualM) => trial === 0 ? usualM : usualM * 4 ** (2 * random() - 1));
        const isRound = trial === ODD_SIZES;
        if (isRound) sizeM[1] = sizeM[0];
        const points = pointsOf(kind, sizeM, style, isRound, trial % 2 === 1);
        const shares = points.map(([x, y]) => [2 * x / sizeM[0], 2 * y / sizeM[1]]);
        const reaches = [0, 1].flatMap((axis) => [-1, 1].map((way) => Math.max(...shares.map((at) => way * at[axis]))));
        const farthest = Math.max(...isRound ? shares.map((at) => Math.hypot(...at)) : reaches);
        if (farthest <= 1 + 1e-9 && Math.min(...reaches) >= 1 - SHORT_SHARE) continue;
        const figures = (values) => values.map((value) => value.toFixed(3)).join(" ");
        faults.push(`${name} ${style}, ${figures(sizeM)} m: reaches ${figures([...reaches, farthest])}`);
      }
    }
  }
  assert.deepEqual(faults, []);
});
