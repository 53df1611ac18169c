import { bearingRad, distanceM, hitPoints, TURN_RAD } from "../../../geometry/mod.ts";
import type { Surroundings } from "./surroundings.ts";
import type { RelativeState, Sector } from "./types.ts";
import { clearanceWord, roundToTenthM } from "./words.ts";

const SECTORS = [
  "ahead",
  "ahead_left",
  "left",
  "behind_left",
  "behind",
  "behind_right",
  "right",
  "ahead_right",
] as const;
/** dimos's cap. */
const MAX_RANGE_M = 5;

/** The least lidar range in each of eight sectors. One that no beam points into is unseen. */
export function freeSpace({ pose, observation: { scan, pose: scannedAt } }: Surroundings): RelativeState["free_space"] {
  const leastM = SECTORS.map(() => Infinity);
  hitPoints(scan, scannedAt).forEach((hit, beam) => {
    const towardRad = hit
      ? bearingRad(pose, hit)
      : scannedAt.yawRad + scan.mount[2] + scan.anglesRad[beam] - pose.yawRad;
    const sector = Math.round(towardRad / TURN_RAD * SECTORS.length) & (SECTORS.length - 1);
    leastM[sector] = Math.min(leastM[sector], hit ? distanceM([pose.x, pose.y], hit) : scan.maxRangeM, MAX_RANGE_M);
  });
  const describe = (clearM: number): Sector =>
    clearM === Infinity ? { state: "unseen" } : { clear_m: roundToTenthM(clearM), state: clearanceWord(clearM) };
  return Object.fromEntries(SECTORS.map((name, i) => [name, describe(leastM[i])])) as RelativeState["free_space"];
}
