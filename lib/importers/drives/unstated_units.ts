import { RAD_PER_DEG, TURN_RAD } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { SCENE_LIMITS } from "../../scene/mod.ts";
import { apartM, driveError, quantile, type Sample, speedMps } from "./drive.ts";

/** Unix times from 2001 to 2096. In each unit they have a size of their own. */
const UNIX_TIMES_S = [1e9, 4e9];
/** No robot is this slow, though one seems so when its milliseconds are read as seconds. */
const CRAWL_MPS = 0.01;
/** The direction of travel is measured over this far, which jitter does not turn much. */
const COURSE_M = 0.2;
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

/** How far the yaw is from the line of travel, forward or backward, if it is read in this way. */
function misfitRad(samples: readonly Sample[], toRad: (yaw: number) => number): number {
  let [from] = samples;
  let sumRad = 0;
  let count = 0;
  for (const to of samples) {
    if (apartM(from, to) < COURSE_M) continue;
    const courseRad = Math.atan2(to.y - from.y, to.x - from.x);
    sumRad += Math.asin(Math.abs(Math.sin(toRad(to.yawRad) - courseRad)));
    count++;
    from = to;
  }
  return sumRad / count;
}

function fitsOnlyOtherwise(asReadRad: number, otherwiseRad: number): boolean {
  return asReadRad > FITTING_RAD && otherwiseRad < FITTING_RAD / 3;
}

/** Refuses a yaw of no stated unit that makes no sense as radians, and gives a warning if it makes more as degrees. */
export function checkRadians(file: string, heading: string, samples: readonly Sample[]): string[] {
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
  if (!fitsOnlyOtherwise(asRadians, asDegrees)) return [];
  return [
    `${quote(heading)} in ${quote(file)} is read as radians, but follows the robot's course only as degrees. ${remedy}`,
  ];
}

/** A compass, and an IMU whose z points down, turn clockwise from north. */
export function compassWarnings(file: string, heading: string, samples: readonly Sample[]): string[] {
  const asCompass = misfitRad(samples, (yaw) => TURN_RAD / 4 - yaw);
  if (!fitsOnlyOtherwise(misfitRad(samples, (yaw) => yaw), asCompass)) return [];
  return [
    `${quote(heading)} in ${quote(file)} is read as turning anticlockwise from x, but follows the robot's course ` +
    `only clockwise from y, as a compass does. Unless the robot drove sideways, give 90° minus it`,
  ];
}
