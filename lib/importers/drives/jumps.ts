import type { Pose } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import {
  apartM,
  carried,
  frameBetween,
  JUMP_M,
  placeText,
  quantile,
  type RecordedDrive,
  type Sample,
  speedMps,
  timeText,
} from "./drive.ts";

/** A step is compared with this many on each side, since the robot that drove may be faster than the scene's. */
const NEIGHBOURS = 5;
/** A jump of less than this share of the distance driven so far corrects drift. */
const DRIFT_SHARE = 0.1;
/** Speed is measured over this long, and named if it is this many times the robot's top speed. */
const SPEED_WINDOW_S = 1;
const SPEED_MARGIN = 1.25;

export function isJump(samples: readonly Sample[], at: number, maxSpeedMps: number): boolean {
  if (at === 0) return false;
  const [from, to] = [samples[at - 1], samples[at]];
  const isBeyond = (mps: number): boolean => apartM(from, to) > JUMP_M + 2 * mps * (to.timeS - from.timeS);
  if (to.hasJumped) return true;
  if (!isBeyond(maxSpeedMps)) return false;
  const around = samples.slice(Math.max(0, at - 1 - NEIGHBOURS), at + 1 + NEIGHBOURS);
  return isBeyond(quantile(around.slice(1).map((sample, i) => speedMps(around[i], sample)), 0.5));
}

/**
 * Trusts the pose after each jump, and moves those before it to meet it. Drift grew along the way, so its correction
 * leaves the start in place. Any other jump shows that the start was wrong, and moves the earlier poses as one.
 */
function joined(samples: readonly Sample[], jumps: ReadonlySet<number>): Sample[] {
  const drivenM = [0];
  for (let at = 1; at < samples.length; at++) {
    drivenM.push(drivenM[at - 1] + (jumps.has(at) ? 0 : apartM(samples[at - 1], samples[at])));
  }
  let frame: Pose = { x: 0, y: 0, yawRad: 0 };
  const driftPerM = { x: 0, y: 0 };
  const corrected = (at: number): Sample => {
    const { x, y, yawRad } = carried(samples[at], frame);
    return { timeS: samples[at].timeS, x: x + driftPerM.x * drivenM[at], y: y + driftPerM.y * drivenM[at], yawRad };
  };
  const backward: Sample[] = [];
  for (let at = samples.length - 1; at >= 0; at--) {
    const after = corrected(at);
    backward.push(after);
    if (!jumps.has(at)) continue;
    const before = corrected(at - 1);
    if (apartM(before, after) < DRIFT_SHARE * drivenM[at]) {
      driftPerM.x += (after.x - before.x) / drivenM[at];
      driftPerM.y += (after.y - before.y) / drivenM[at];
    } else frame = frameBetween(samples[at - 1], carried(samples[at], frame));
  }
  return backward.reverse();
}

/**
 * A localizer's jump is no travel, and gets a warning. A step is a jump if it is {@link JUMP_M} m longer than twice the
 * robot's top speed, and twice the speed of the steps around it, would allow. The poses before it are moved to meet it.
 * A jump of under {@link DRIFT_SHARE} of the distance driven so far corrects drift, and leaves the start in place.
 *
 * @reference Recorded drives
 */
export function withoutJumps(drive: RecordedDrive, maxSpeedMps: number): RecordedDrive {
  const { file, samples, warnings = [] } = drive;
  const jumps = [...samples.keys()].filter((at) => isJump(samples, at, maxSpeedMps));
  if (jumps.length === 0) return { ...drive, warnings };
  const sizeM = (at: number): number => apartM(samples[at - 1], samples[at]);
  const at = jumps.reduce((largest, other) => sizeM(other) > sizeM(largest) ? other : largest);
  const times = jumps.length > 1 ? ` ${jumps.length} times, by up to` : "";
  const warning = `The pose in ${quote(file)} jumps${times} ${sizeM(at).toFixed(2)} m at ` +
    `${timeText(drive, samples[at])}, from ${placeText(samples[at - 1])} to ` +
    `${placeText(samples[at])}. A jump is taken as a localizer's correction: it is not counted as travel, ` +
    `and the poses before it are moved to meet it`;
  return { ...drive, samples: joined(samples, new Set(jumps)), warnings: [...warnings, warning] };
}

/** Names the drive's highest speed, if the robot cannot have it. */
export function speedWarnings({ file, samples }: RecordedDrive, maxSpeedMps: number): string[] {
  const windowS = Math.min(SPEED_WINDOW_S, samples.at(-1)!.timeS - samples[0].timeS);
  let top = { mps: 0, timeS: 0 };
  let from = 0;
  for (const to of samples) {
    while (to.timeS - samples[from + 1].timeS >= windowS) from++;
    const mps = to.timeS - samples[from].timeS >= windowS ? speedMps(samples[from], to) : 0;
    if (mps > top.mps) top = { mps, timeS: to.timeS - samples[0].timeS };
  }
  if (top.mps <= SPEED_MARGIN * maxSpeedMps) return [];
  return [
    `${quote(file)} reaches ${top.mps.toFixed(2)} m/s at ${top.timeS.toFixed(1)} s, but the robot's top speed is ` +
    `${maxSpeedMps} m/s: name the robot that drove with --robot, or check the units of its times and positions`,
  ];
}
