import { RAD_PER_DEG, TURN_RAD, wrapRad } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { apartM, driveError, type Heading, type RecordedDrive, type Sample, timeText } from "./drive.ts";
import { COURSE_M, fitsOnlyOtherwise, misfitRad } from "./unstated_units.ts";

/** Each way of measuring a heading, with the yaw that it stands for. */
const TO_YAW: Readonly<Record<Heading, (headingRad: number) => number>> = {
  yaw: (headingRad) => headingRad,
  compass: (headingRad) => TURN_RAD / 4 - headingRad,
  clockwise: (headingRad) => -headingRad,
};
const WORDS = { compass: "clockwise from y, as a compass does", clockwise: "clockwise from x" };
/** A heading jumps if it turns this much further than the robot can. */
const JUMP_RAD = 0.1;
/** A wrong heading is mended if it is back within this long, or within this long of an end of the drive. */
const STRAY_S = 3;
const END_S = 0.5;
/** A jump that stays is in doubt if it is this large, and turns the robot this far onto or off its course. */
const OFF_COURSE_RAD = 0.5;
/** The course is not known across a longer silence. */
const SILENCE_S = 0.5;

function turnRad(from: Sample, to: Sample): number {
  return wrapRad(to.yawRad - from.yawRad);
}

/** How far a yaw is from the line between two poses, forward or backward. */
function offLineRad(yawRad: number, from: Sample, to: Sample): number {
  return Math.asin(Math.abs(Math.sin(yawRad - Math.atan2(to.y - from.y, to.x - from.x))));
}

function jumpsOf(samples: readonly Sample[], maxTurnRadps: number): number[] {
  return [...samples.keys()].slice(1).filter((at) => {
    const spanS = samples[at].timeS - samples[at - 1].timeS;
    return Math.abs(turnRad(samples[at - 1], samples[at])) > JUMP_RAD + maxTurnRadps * spanS;
  });
}

/**
 * A heading that turns faster than the robot can, and is back within {@link STRAY_S} s, is replaced by those on either
 * side, with a warning. One that jumps onto or off the robot's course and stays there, or that follows the course only
 * if it turns clockwise, is refused until `--heading` says how to take it.
 *
 * @reference Recorded drives
 */
export function withoutHeadingJumps(drive: RecordedDrive, maxTurnRadps: number): RecordedDrive {
  const { file, warnings = [] } = drive;
  const samples = [...drive.samples];
  const edges = [0, ...jumpsOf(samples, maxTurnRadps), samples.length];
  const mended: { at: number; offRad: number }[] = [];
  // The middle comes first, so that a stray heading near an end is not taken for the true one.
  const middle = Array.from({ length: Math.max(0, edges.length - 3) }, (_, i) => i + 1);
  for (const edge of edges.length > 2 ? [...middle, 0, edges.length - 2] : []) {
    const first = edges[edge];
    const last = edges[edge + 1] - 1;
    const before = samples[first - 1] ?? samples[last + 1];
    const after = samples[last + 1] ?? before;
    const offRad = Math.abs(turnRad(before, samples[first]));
    const isBrief = samples[last].timeS - samples[first].timeS <= (before === after ? END_S : STRAY_S);
    if (!isBrief || offRad <= JUMP_RAD || Math.abs(turnRad(before, after)) > offRad / 2) continue;
    // A path with sharp corners turns at once, and then goes the way that it faces.
    const from = samples[first];
    const to = samples[last + 1] ?? samples[last];
    const hasMoved = apartM(from, to) > 0;
    if (hasMoved && offLineRad(from.yawRad, from, to) < offLineRad(before.yawRad, from, to) / 2) continue;
    for (let at = first; at <= last; at++) {
      const share = (at - first + 1) / (last - first + 2);
      samples[at] = { ...samples[at], yawRad: before.yawRad + share * turnRad(before, after) };
    }
    mended.push({ at: first, offRad });
  }
  if (mended.length === 0) return drive;
  const { at, offRad } = mended.reduce((most, other) => other.offRad > most.offRad ? other : most);
  const times = mended.length > 1 ? ` ${mended.length} times, by up to` : "";
  const warning = `The heading in ${quote(file)} jumps${times} ${Math.round(offRad / RAD_PER_DEG)}° at ` +
    `${timeText(drive, samples[at])}, faster than the robot can turn. The headings on either side replace it`;
  return { ...drive, samples, warnings: [...warnings, warning] };
}

/** How far the heading at a pose is from the course after it (`way` 1) or before it (-1). NaN if that is not known. */
function offCourseRad(samples: readonly Sample[], at: number, way: 1 | -1): number {
  let other = at;
  while (apartM(samples[other], samples[at]) < COURSE_M) {
    const next = samples[other + way];
    if (!next || Math.abs(next.timeS - samples[other].timeS) > SILENCE_S) return NaN;
    other += way;
  }
  return offLineRad(samples[at].yawRad, samples[at], samples[other]);
}

/** Refuses a heading that jumps onto or off the robot's course and stays there, since it is wrong on one side. */
export function checkHeadingJumps(drive: RecordedDrive, maxTurnRadps: number): void {
  const { file, samples } = drive;
  const at = jumpsOf(samples, maxTurnRadps).find((at) =>
    Math.abs(turnRad(samples[at - 1], samples[at])) > OFF_COURSE_RAD &&
    Math.abs(offCourseRad(samples, at - 1, -1) - offCourseRad(samples, at, 1)) > OFF_COURSE_RAD
  );
  if (at === undefined) return;
  const jumpDeg = Math.round(Math.abs(turnRad(samples[at - 1], samples[at])) / RAD_PER_DEG);
  throw driveError(
    file,
    `its heading jumps ${jumpDeg}° at ${timeText(drive, samples[at])}, faster than the robot can turn, and follows ` +
      `the robot's course on only one side of that. To grade it as it is, add --heading yaw`,
  );
}

/** Refuses headings that follow the robot's course only if they are measured in another way than a yaw. */
export function checkHeadings({ file, samples }: RecordedDrive): void {
  const asYawRad = misfitRad(samples, TO_YAW.yaw);
  const other = (["compass", "clockwise"] as const).find((heading) =>
    fitsOnlyOtherwise(asYawRad, misfitRad(samples, TO_YAW[heading]))
  );
  if (!other) return;
  throw driveError(
    file,
    `its heading follows the robot's course only if it turns ${WORDS[other]}. If it does, add --heading ${other}. ` +
      `If it turns anticlockwise from x, and the robot drove sideways, add --heading yaw`,
  );
}

/** The drive with its headings turned into yaws. */
export function withYaws(drive: RecordedDrive, heading: Heading): RecordedDrive {
  return { ...drive, samples: drive.samples.map((sample) => ({ ...sample, yawRad: TO_YAW[heading](sample.yawRad) })) };
}
