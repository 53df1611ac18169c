import { RAD_PER_DEG, TURN_RAD } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { SCENE_LIMITS } from "../../scene/mod.ts";
import { apartM, driveError, quantile, type Sample, speedMps } from "./drive.ts";

/** Unix times from 2001 to 2096. In each unit they have a size of their own. */
const UNIX_TIMES_S = [1e9, 4e9];
/** No robot is this slow, though one seems so when its milliseconds are read as seconds. */
const CRAWL_MPS = 0.01;
/** The direction of travel is measured over this far, which jitter does not turn much. */
export const COURSE_M = 0.2;
/** A yaw fits the direction of travel if it is off by less than this, on average. */
const FITTING_RAD = 0.3;

/** The size of a time's unit, if it is a Unix time. */
export function unixUnitS(time: number): number | undefined {
  return [1, 1e-3, 1e-6, 1e-9].find((unitS) => time * unitS >= UNIX_TIMES_S[0] && time * unitS < UNIX_TIMES_S[1]);
}

/** Refuses times of no stated unit that make no sense as seconds. */
export function checkSeconds(file: string, heading: string, samples: readonly Sample[]): void {
  const speedsMps = samples.slice(1).map((sample, i) => speedMps(samples[i], sample)).filter((speed) => speed > 0);
  const spanS = samples.at(-1)!.timeS - samples[0].timeS;
  const isCrawl = spanS >= samples.length / 2 && quantile(speedsMps, 0.9) < CRAWL_MPS;
  if (!isCrawl && spanS <= SCENE_LIMITS.timeLimitS) return;
  throw driveError(
    file,
    `${quote(heading)} gives no unit, and may be in milliseconds or less: as seconds, its ${samples.length} poses ` +
      `take ${spanS} s. Name the column time_ms, time_us, time_ns or time_s`,
  );
}

/** How far the yaw is from the line of travel, forward or backward, at each stage, if it is read in this way. */
function misfitsRad(samples: readonly Sample[], toRad: (yaw: number) => number): number[] {
  let [from] = samples;
  const misfits: number[] = [];
  for (const to of samples) {
    if (apartM(from, to) < COURSE_M) continue;
    const courseRad = Math.atan2(to.y - from.y, to.x - from.x);
    misfits.push(Math.asin(Math.abs(Math.sin(toRad(to.yawRad) - courseRad))));
    from = to;
  }
  return misfits;
}

/** The mean of those. */
export function misfitRad(samples: readonly Sample[], toRad: (yaw: number) => number): number {
  const misfits = misfitsRad(samples, toRad);
  return misfits.reduce((sum, misfit) => sum + misfit, 0) / misfits.length;
}

export function fitsOnlyOtherwise(asReadRad: number, otherwiseRad: number): boolean {
  return asReadRad > FITTING_RAD && otherwiseRad < Math.min(FITTING_RAD, asReadRad / 3);
}

/** Refuses a yaw of no stated unit that makes no sense as radians, or makes more as degrees. */
export function checkRadians(file: string, heading: string, samples: readonly Sample[]): void {
  const asRadians = misfitRad(samples, (yaw) => yaw);
  const asDegrees = misfitRad(samples, (yaw) => yaw * RAD_PER_DEG);
  const remedy = "Name the column yaw_deg or yaw_rad";
  const pastTurn = samples.find(({ yawRad }) => Math.abs(yawRad) > TURN_RAD + 0.01);
  const addsUpTurns = asRadians < Math.min(FITTING_RAD, asDegrees);
  if (pastTurn && !addsUpTurns) {
    throw driveError(
      file,
      `${quote(heading)} gives no unit, and seems to be in degrees: it reaches ${pastTurn.yawRad}. ${remedy}`,
    );
  }
  // A heading in radians that is wrong for only part of the way, or is measured in another way, has its own remedy.
  if (quantile(misfitsRad(samples, (yaw) => yaw), 0.25) < FITTING_RAD / 3) return;
  const asClockwise = Math.min(...[0, TURN_RAD / 4].map((zeroRad) => misfitRad(samples, (yaw) => zeroRad - yaw)));
  if (!fitsOnlyOtherwise(asRadians, asDegrees) || asClockwise < asDegrees + FITTING_RAD / 3) return;
  throw driveError(file, `${quote(heading)} gives no unit, and follows the robot's course only as degrees. ${remedy}`);
}
