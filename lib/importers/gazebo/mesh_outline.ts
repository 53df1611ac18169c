import type { Point } from "../../geometry/mod.ts";
import { BODY_BOTTOM_M, BODY_TOP_M } from "../../scene/mod.ts";
import { type Vector, vectorOf } from "../upright_box.ts";
import type { Triangle } from "./mesh_file.ts";
import { convexHull, grown, type Patch, patchesOf, type Ring, turnOf } from "./outlines.ts";

/** An upright face covers no floor, so each face is widened by this. */
const SKIN_M = 0.0005;
const SKIN_CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const PROBE_INSET_M = 0.0123;

/** The part of a face above a height (`side` 1) or below it (`side` -1). */
function clipped(corners: readonly Vector[], heightM: number, side: number): Vector[] {
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const [isIn, isNextIn] = [from, to].map((corner) => side * (corner[2] - heightM) > 0);
    const share = (heightM - from[2]) / (to[2] - from[2]);
    const crossing = isIn === isNextIn ? [] : [vectorOf((axis) => from[axis] + share * (to[axis] - from[axis]))];
    return isIn ? [from, ...crossing] : crossing;
  });
}

/** Whether a hole among the faces is the inside of a solid: more faces above it look up than down. */
function isSolid(triangles: readonly Triangle[], hole: Ring): boolean {
  const probe = grown([hole.toReversed()], -PROBE_INSET_M)[0]?.[0];
  if (!probe) return true;
  let winding = 0;
  let hasFloor = false;
  for (const [a, b, c] of triangles) {
    const facing = Math.sign(turnOf(a, b, c));
    const turns = [turnOf(a, b, probe), turnOf(b, c, probe), turnOf(c, a, probe)];
    if (!turns.every((turn) => turn * facing > 0)) continue;
    if (a[2] > BODY_BOTTOM_M) winding += facing;
    else if (facing > 0) hasFloor = true;
  }
  // A room's ceiling may be a single sheet.
  return winding > 0 && !hasFloor;
}

/**
 * A mesh's outline is the floor that it covers at the heights of the robot's body, so that a doorway in it stays open.
 *
 * @reference Importing Gazebo worlds
 */
export function meshOutline(triangles: readonly Triangle[]): Patch[] {
  const shadows = triangles.map((corners) => clipped(clipped(corners, BODY_BOTTOM_M, 1), BODY_TOP_M, -1))
    .filter((face) => face.length > 0)
    .map((face) => face.flatMap(([x, y]) => SKIN_CORNERS.map(([dx, dy]): Point => [x + dx * SKIN_M, y + dy * SKIN_M])))
    .map((points) => [convexHull(points)]);
  return patchesOf(shadows, (hole) => isSolid(triangles, hole));
}
