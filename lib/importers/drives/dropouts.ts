import { wrapRad } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { apartM, driveError, JUMP_M, type RecordedDrive, type Sample, speedMps, timeText } from "./drive.ts";
import { isJump } from "./jumps.ts";

/** A pose that jumps away and is back within this long has strayed. */
const STRAY_S = 2;
/** A localizer that is slower than its log repeats each pose for up to this long. */
export const REPEAT_S = 1.5;
/** A robot that is slower than this is not under way. */
const UNDER_WAY_MPS = 0.05;
/** A step to or from (0, 0) may be this much longer than the robot's speed explains. */
const ZERO_SLACK_M = 0.1;
/** A pose is ahead of the robot if it is within this of its direction of travel. */
const AHEAD_RAD = Math.PI / 3;
/** Poses are several robots' if this share of the steps leap away, and are back within a few poses. */
const MIXED_SHARE = 0.2;
const MIXED_POSES = 4;
const LEAST_LEAPS = 5;

/** The poses from `first` to `last`, both included. */
interface Span {
  readonly first: number;
  readonly last: number;
}

function isSamePose(a: Sample, b: Sample): boolean {
  return a.x === b.x && a.y === b.y && a.yawRad === b.yawRad;
}

/** Cuts the poses wherever two neighbours do not belong together. */
function spansOf(samples: readonly Sample[], belong: (before: Sample, after: Sample) => boolean): Span[] {
  const firsts = [...samples.keys()].filter((at) => at === 0 || !belong(samples[at - 1], samples[at]));
  return firsts.map((first, i) => ({ first, last: (firsts[i + 1] ?? samples.length) - 1 }));
}

function couldDrive(from: Sample, to: Sample, maxSpeedMps: number): boolean {
  return apartM(from, to) <= JUMP_M + 2 * maxSpeedMps * (to.timeS - from.timeS);
}

/** Trackers write zeros when they lose the robot. A robot that drives to or from the origin is really there. */
function zeroSpans(samples: readonly Sample[], maxSpeedMps: number): Span[] {
  const isLeap = (zero: Sample, beside: Sample, beyond = beside): boolean => {
    const mps = Math.max(1.25 * maxSpeedMps, beyond.isZero ? 0 : 2 * speedMps(beside, beyond));
    return apartM(zero, beside) > ZERO_SLACK_M + mps * Math.abs(zero.timeS - beside.timeS);
  };
  return spansOf(samples, (before, after) => Boolean(before.isZero) === Boolean(after.isZero))
    .filter(({ first, last }) => {
      if (!samples[first].isZero) return false;
      const after = samples[last + 1];
      if (after) return !after.hasJumped && isLeap(samples[last], after, samples[last + 2]);
      return first > 0 && isLeap(samples[first], samples[first - 1], samples[first - 2]);
    });
}

/** Poses between a jump away and a jump back, if they are brief or all the same. */
function straySpans(samples: readonly Sample[], maxSpeedMps: number): Span[] {
  const jumps = [...samples.keys()].filter((at) => isJump(samples, at, maxSpeedMps));
  const spans: Span[] = [];
  for (let i = 0; i < jumps.length; i++) {
    const first = jumps[i];
    const before = samples[first - 1];
    for (let j = i + 1; j < jumps.length; j++) {
      const last = jumps[j] - 1;
      const after = samples[last + 1];
      const isBrief = samples[last].timeS - samples[first].timeS <= STRAY_S && j - i <= MIXED_POSES;
      if (!isBrief && !isSamePose(samples[first], samples[last])) break;
      const detourM = apartM(before, samples[first]) + apartM(samples[last], after);
      if (apartM(before, after) > detourM / 2 || !couldDrive(before, after, maxSpeedMps)) continue;
      spans.push({ first, last });
      i = j;
      break;
    }
  }
  return spans;
}

/** A pose that is repeated while the robot drives on, and that then catches up. The first of them is true. */
function frozenSpans(samples: readonly Sample[], maxSpeedMps: number, isStartTrue: boolean): Span[] {
  const holds = spansOf(samples, isSamePose);
  const isUnderWay = (from: Sample, to?: Sample): boolean =>
    to !== undefined && to.timeS - from.timeS <= REPEAT_S && speedMps(from, to) > UNDER_WAY_MPS;
  const courseRad = (from: Sample, to: Sample): number => Math.atan2(to.y - from.y, to.x - from.x);
  return holds.flatMap(({ first, last }, i) => {
    const held = samples[first];
    const after = samples[last + 1];
    if (first === last || !after || after.hasJumped) return [];
    if (!isJump(samples, last + 1, maxSpeedMps) || !couldDrive(held, after, maxSpeedMps)) return [];
    // A robot that has yet to set off is being placed by its localizer.
    if (i === 0 && !isStartTrue && after.timeS - held.timeS > REPEAT_S) return [];
    const before = i > 0 ? samples[holds[i - 1].first] : held;
    const wasHeadingThere = isUnderWay(before, held) &&
      Math.abs(wrapRad(courseRad(held, after) - courseRad(before, held))) < AHEAD_RAD;
    const drivesOn = isUnderWay(after, samples[holds[i + 2]?.first]);
    return wasHeadingThere || drivesOn ? [{ first: first + 1, last }] : [];
  });
}

function without(drive: RecordedDrive, spans: readonly Span[], fault: string): RecordedDrive {
  if (spans.length === 0) return drive;
  const { file, samples, warnings = [] } = drive;
  const isLost = new Uint8Array(samples.length);
  for (const { first, last } of spans) isLost.fill(1, first, last + 1);
  const kept = samples.filter((_, at) => !isLost[at]);
  if (kept.length < 2) throw driveError(file, `its pose ${fault}, and under 2 poses are left`);
  const times = spans.length > 1 ? ` ${spans.length} times, first` : "";
  const warning = `The pose in ${quote(file)} ${fault}${times} at ${timeText(drive, samples[spans[0].first])}. ` +
    `That is taken as a dropout, which leaves out ${samples.length - kept.length} of its ${samples.length} poses`;
  return { ...drive, samples: kept, warnings: [...warnings, warning] };
}

/** Refuses poses that leap to and fro, as those of two robots do when nothing in the file tells them apart. */
function checkOneRobot({ file, samples }: RecordedDrive, maxSpeedMps: number): void {
  const leaps = samples.filter((to, at) => {
    const from = samples[at - 1] ?? to;
    const stepM = apartM(from, to);
    if (stepM <= JUMP_M + maxSpeedMps * (to.timeS - from.timeS)) return false;
    return samples.slice(at + 1, at + 1 + MIXED_POSES).some((later) => apartM(from, later) < stepM / 3);
  });
  if (leaps.length < Math.max(LEAST_LEAPS, MIXED_SHARE * samples.length)) return;
  throw driveError(
    file,
    `it must hold one robot's poses: ${leaps.length} of its ${samples.length} leap to and fro, as those of several ` +
      `robots do. Record each on its own topic, or add a column that names the robot and choose one with --where`,
  );
}

/**
 * Leaves out, with a warning, the poses that a tracker gave while it had lost the robot: those at exactly (0, 0) that
 * the robot could not have driven to or from; those between a jump away and a jump back, if they last up to
 * {@link STRAY_S} s or are all the same; and the repeats of a pose that freezes while the robot is under way, and then
 * catches up.
 *
 * @reference Recorded drives
 */
export function withoutDropouts(given: RecordedDrive, maxSpeedMps: number, isStartTrue: boolean): RecordedDrive {
  let drive = without(given, zeroSpans(given.samples, maxSpeedMps), "falls to (0, 0)");
  checkOneRobot(drive, maxSpeedMps);
  drive = without(drive, straySpans(drive.samples, maxSpeedMps), "jumps away and back");
  return without(drive, frozenSpans(drive.samples, maxSpeedMps, isStartTrue), "freezes");
}
