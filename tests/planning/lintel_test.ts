import assert from "node:assert/strict";
import { DEFAULT_CAMERA, focalPx } from "../../lib/camera/spec.ts";
import { sightingOf } from "../../lib/planning/mod.ts";

/** What the camera makes of a beam 3 m ahead, with nothing else in sight. */
function sightingOfBeam(fromM, toM) {
  const { width, height, mount } = DEFAULT_CAMERA;
  const depthM = Float32Array.from({ length: width * height }, (_, pixel) => {
    const heightM = mount[2] + 3 * (height / 2 - Math.floor(pixel / width)) / focalPx(DEFAULT_CAMERA);
    return heightM > fromM && heightM < toM ? 3 : Infinity;
  });
  return sightingOf({ ...DEFAULT_CAMERA, depthM }, { x: 0, y: 0, yawRad: 0 });
}

Deno.test("sightingOf() takes a low beam for an obstacle, and not the top of a door's frame", () => {
  assert.ok(sightingOfBeam(0.3, 0.4).obstacles.length > 0);
  const lintel = sightingOfBeam(1.95, 2.05);
  assert.ok(lintel.patches.length > 0);
  assert.deepEqual(lintel.obstacles, []);
});
