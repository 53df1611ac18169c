import { Path, type Point, wrapRad } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { layoutOf, type Scene } from "../../scene/mod.ts";
import { apartM, driveError, JUMP_M, placeText, quantile, type RecordedDrive, type Sample, timeText } from "./drive.ts";
import { REPEAT_S } from "./dropouts.ts";

/** A silence is a gap if it is this many times the usual interval, and the robot moves in it. */
const GAP_INTERVALS = 5;
/** A robot that has yet to set off, and is then this far away, was placed there by its localizer. */
const PLACED_M = 1;
/** It has set off once it is this far from its first pose. */
const STILL_M = 0.1;
/** A drive with more than this share of its length in long gaps is more guessed than recorded. */
const MAX_GUESSED_SHARE = 0.5;
/** The robot's velocity at each end of a gap is measured over this long. */
const VELOCITY_S = 0.3;
/** The curves that are tried across a gap: the length of their end tangents, over the straight distance. 0 is straight. */
const BULGES = Array.from({ length: 21 }, (_, i) => i / 10);
const CURVE_POINTS = 40;

/** The index of the pose after each gap. */
function gapsOf(samples: readonly Sample[]): number[] {
  const spansS = samples.map(({ timeS }, at) => timeS - (samples[at - 1]?.timeS ?? timeS));
  const usualS = quantile(spansS.filter((spanS) => spanS > 0), 0.5);
  return [...samples.keys()].filter((at) =>
    spansS[at] > GAP_INTERVALS * usualS && apartM(samples[at - 1], samples[at]) > JUMP_M
  );
}

/**
 * A localizer that is silent at rest can place the robot so late that it could have driven there. So a silence that
 * ends over {@link PLACED_M} m away, before the robot has set off, is a jump, unless it began at the case's start.
 *
 * @reference Recorded drives
 */
export function withLatePlacing(drive: RecordedDrive): RecordedDrive {
  const { samples } = drive;
  const moved = samples.findIndex((sample) => apartM(sample, samples[0]) > STILL_M);
  if (!gapsOf(samples).includes(moved) || apartM(samples[moved - 1], samples[moved]) <= PLACED_M) return drive;
  return { ...drive, samples: samples.with(moved, { ...samples[moved], hasJumped: true }) };
}

/** The velocity at a pose, from those after it (`way` 1) or before it (-1). */
function velocityAt(samples: readonly Sample[], at: number, way: 1 | -1): Point {
  const here = samples[at];
  let other = at;
  while (samples[other + way] && Math.abs(samples[other].timeS - here.timeS) < VELOCITY_S) other += way;
  const spanS = samples[other].timeS - here.timeS || Infinity;
  return [(samples[other].x - here.x) / spanS, (samples[other].y - here.y) / spanS];
}

/** A cubic Hermite curve that leaves and arrives along the given velocities. */
function curve(from: Sample, to: Sample, [leaving, arriving]: readonly Point[], bulge: number): Point[] {
  const scaleS = bulge * apartM(from, to) / (Math.max(Math.hypot(...leaving), Math.hypot(...arriving)) || 1);
  return Array.from({ length: CURVE_POINTS + 1 }, (_, i): Point => {
    const u = i / CURVE_POINTS;
    const along = u * u * (3 - 2 * u);
    const aside = (axis: number): number => scaleS * u * (1 - u) * ((1 - u) * leaving[axis] - u * arriving[axis]);
    return [from.x + along * (to.x - from.x) + aside(0), from.y + along * (to.y - from.y) + aside(1)];
  });
}

/**
 * The way across a gap whose length best fits the robot's speed on each side. Only recorded poses may show a contact,
 * so it must be clear. Undefined if no curve is.
 */
function wayAcross(samples: readonly Sample[], at: number, scene: Scene): Path | undefined {
  const from = samples[at - 1];
  const to = samples[at];
  const velocities = [velocityAt(samples, at - 1, -1), velocityAt(samples, at, 1)];
  const likelyM = (Math.hypot(...velocities[0]) + Math.hypot(...velocities[1])) / 2 * (to.timeS - from.timeS);
  const { solids } = layoutOf(scene);
  const isClear = ([x, y]: Point): boolean => solids.ownerAt(x, y) < 0 && !solids.nearest(x, y, scene.robot.radiusM);
  const areEndsClear = isClear([from.x, from.y]) && isClear([to.x, to.y]);
  return BULGES.map((bulge) => curve(from, to, velocities, bulge))
    .filter((points) => points.every((point) => areEndsClear ? isClear(point) : solids.ownerAt(...point) < 0))
    .map((points) => new Path(points))
    .sort((a, b) => Math.abs(a.lengthM - likelyM) - Math.abs(b.lengthM - likelyM))[0];
}

function posesAlong(way: Path, from: Sample, to: Sample): Sample[] {
  return Array.from({ length: CURVE_POINTS - 1 }, (_, i) => {
    const share = (i + 1) / CURVE_POINTS;
    const [x, y] = way.at(share * way.lengthM);
    const yawRad = from.yawRad + share * wrapRad(to.yawRad - from.yawRad);
    return { timeS: from.timeS + share * (to.timeS - from.timeS), x, y, yawRad };
  });
}

/**
 * Fills each gap in which the robot moves over {@link JUMP_M} m, and warns of how much is a guess. The curve follows
 * the robot's course at each end, keeps clear of obstacles, and has the length that best fits its speed. A drive is
 * refused if no such curve is clear, or if over {@link MAX_GUESSED_SHARE} of its length lies in gaps of over
 * {@link REPEAT_S} s.
 *
 * @reference Recorded drives
 */
export function withoutGaps(drive: RecordedDrive, scene: Scene): RecordedDrive {
  const { file, samples, warnings = [] } = drive;
  const gaps = gapsOf(samples);
  if (gaps.length === 0) return drive;
  const spanS = (at: number): number => samples[at].timeS - samples[at - 1].timeS;
  const gapText = (at: number): string =>
    `no pose for ${spanS(at).toFixed(1)} s after ${timeText(drive, samples[at - 1])}, ` +
    `from ${placeText(samples[at - 1])} to ${placeText(samples[at])}`;
  const fillings = new Map<number, Sample[]>();
  let guessedM = 0;
  let longGapsM = 0;
  for (const at of gaps) {
    const way = wayAcross(samples, at, scene);
    if (!way) {
      throw driveError(file, `it has ${gapText(at)}, and an obstacle lies between: its way round cannot be known`);
    }
    fillings.set(at, posesAlong(way, samples[at - 1], samples[at]));
    guessedM += way.lengthM;
    if (spanS(at) > REPEAT_S) longGapsM += way.lengthM;
  }
  const filled = samples.flatMap((sample, at) => [...fillings.get(at) ?? [], sample]);
  const { lengthM } = new Path(filled.map(({ x, y }) => [x, y]));
  const longest = gaps.reduce((most, at) => spanS(at) > spanS(most) ? at : most);
  const where = gapText(longest) + (gaps.length > 1 ? `, the longest of ${gaps.length} gaps` : "");
  const share = `${guessedM.toFixed(1)} m of its ${lengthM.toFixed(1)} m`;
  if (longGapsM > MAX_GUESSED_SHARE * lengthM) {
    throw driveError(file, `at least half of the drive must be recorded: ${share} are not. It has ${where}`);
  }
  const warning = `${quote(file)} has ${where}. ${share} are filled in from the robot's speed and course on each ` +
    `side, and any contact there is not known`;
  return { ...drive, samples: filled, warnings: [...warnings, warning] };
}
