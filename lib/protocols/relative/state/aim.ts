import { distanceM, type Point, RAD_PER_DEG } from "../../../geometry/mod.ts";
import type { Surroundings } from "./surroundings.ts";

/** A straight drive that is free. */
export interface Aim {
  /** In the world frame. */
  readonly directionRad: number;
  readonly rangeM: number;
}

/** The room to keep beside the body, where there is that much. */
const MARGINS_M = [0.12, 0.05, 0.015, 0.002];
/** How far along the way the room is checked. */
const LOOK_M = 2;
/** How far the aim may leave the straight line to gain room. It swerves further only if none of that is clear. */
const MAX_ASIDE_M = 0.35;
const MAX_ASIDE_DEG = 40;
const MAX_SWERVE_DEG = 100;

/** The direction nearest to a point's own on which the body passes things with some room. */
export function aimAt(around: Surroundings, point: Point): Aim {
  const rangeM = distanceM(around.position, point);
  const lookM = Math.min(rangeM, LOOK_M);
  const straightRad = around.directionRad(point);
  const search = (marginM: number, mostDeg: number, leastM: number): Aim | undefined => {
    for (let offDeg = 0; offDeg <= mostDeg; offDeg += Math.ceil((offDeg + 1) / 4)) {
      const sides = offDeg === 0 ? [1] : [1, -1];
      for (const side of sides) {
        const directionRad = straightRad + side * offDeg * RAD_PER_DEG;
        if (!around.sweep(directionRad, leastM, marginM).by) {
          return { directionRad, rangeM: leastM };
        }
      }
    }
    return undefined;
  };
  const asideDeg = Math.min(MAX_ASIDE_DEG, MAX_ASIDE_M / lookM / RAD_PER_DEG);
  for (const marginM of MARGINS_M) {
    const aim = search(marginM, asideDeg, lookM);
    if (aim) return { ...aim, rangeM: around.sweep(aim.directionRad, rangeM, marginM).lengthM };
  }
  // Something has come between, or was too small to see from further off.
  return search(MARGINS_M[1], MAX_SWERVE_DEG, Math.min(lookM, 0.8)) ??
    search(MARGINS_M[3], MAX_SWERVE_DEG, Math.min(lookM, 0.2)) ??
    { directionRad: straightRad, rangeM: 0 };
}
