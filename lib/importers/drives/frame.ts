import { distanceM, isWithin, Path, type Point, type Pose, toBody, toWorld, wrapRad } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { layoutOf, type Scene } from "../../scene/mod.ts";
import { apartM, driveError, JUMP_M, placeText, type RecordedDrive } from "./drive.ts";

/** A drive with more than these shares outside the scene, or inside obstacles, is taken to be in another frame. */
const MAX_OUTSIDE_SHARE = 0.1;
const MAX_BLOCKED_SHARE = 0.5;
const CHECKS = 2000;
/** Two poses are taken for the same within this. */
const SAME_M = 0.1;
const SAME_RAD = 0.1;
const ORIGIN: Pose = { x: 0, y: 0, yawRad: 0 };

function isSame(a: Pose, b: Pose): boolean {
  return apartM(a, b) < SAME_M && Math.abs(wrapRad(a.yawRad - b.yawRad)) < SAME_RAD;
}

/**
 * Refuses a drive in a frame that nothing ties to the map, unless it begins at the case's start or ends at `--goal`. A
 * drive that names no frame is refused if it begins at (0, 0) with a yaw of 0, as odometry does, and the case does not.
 * `--anchor` or `--frame` settles either.
 *
 * @reference Recorded drives
 */
export function withSettledFrame(drive: RecordedDrive, known: { start?: Pose; goal?: Point }): RecordedDrive {
  const { file, otherFrame, isFrameUnnamed, samples, warnings = [] } = drive;
  const { start, goal } = known;
  const [first] = samples;
  const last = samples.at(-1)!;
  const beginsAtStart = start !== undefined && isSame(first, start);
  const endsAtGoal = goal !== undefined && distanceM([last.x, last.y], goal) < JUMP_M;
  const orAnchor = `If it began at the case's start, add --anchor${start ? "" : " and give --case in place of --goal"}`;
  if (otherFrame === undefined) {
    if (!isFrameUnnamed || !start || !isSame(first, ORIGIN) || apartM(first, start) < JUMP_M) return drive;
    throw driveError(
      file,
      `it begins at (0, 0), as odometry does, and the case at ${placeText(start)}. ${orAnchor}. ` +
        `If it is in the scene's frame, add --frame map`,
    );
  }
  const doubt = `nothing in it ties the frame ${quote(otherFrame)} to the map`;
  if (!beginsAtStart && !endsAtGoal) {
    throw driveError(file, `${doubt}. ${orAnchor}. If that frame is the scene's, add --frame ${quote(otherFrame)}`);
  }
  const evidence = beginsAtStart ? "begins at the case's start" : "ends at the goal";
  const warning = `${quote(file)} is taken to be in the scene's frame, since it ${evidence}, though ${doubt}`;
  return { ...drive, warnings: [...warnings, warning] };
}

/** The drive, moved and turned so that it begins at a pose. */
export function anchorAt(drive: RecordedDrive, start: Pose): RecordedDrive {
  const [first] = drive.samples;
  const samples = drive.samples.map(({ timeS, x, y, yawRad }) => {
    const moved = toWorld(start, toBody(first, [x, y]));
    return { timeS, x: moved[0], y: moved[1], yawRad: yawRad - first.yawRad + start.yawRad };
  });
  const warning = `${quote(drive.file)} is moved by --anchor, from ${placeText(first)} to ${placeText(start)}`;
  return { ...drive, otherFrame: undefined, samples, warnings: [...drive.warnings ?? [], warning] };
}

/**
 * Refuses a drive as being in another frame if a share of over {@link MAX_OUTSIDE_SHARE} lies outside the scene, or of
 * over {@link MAX_BLOCKED_SHARE} inside obstacles. It goes by distance, so that a long wait hides nothing.
 *
 * @reference Recorded drives
 */
export function checkFrame({ file, samples }: RecordedDrive, scene: Scene): void {
  const trail = new Path(samples.map(({ x, y }) => [x, y]));
  const points = Array.from({ length: CHECKS }, (_, i) => trail.at(trail.lengthM * i / (CHECKS - 1)));
  const shareOf = (test: (x: number, y: number) => boolean): number =>
    points.filter((point) => test(...point)).length / CHECKS;
  const outside = shareOf((x, y) => !isWithin(scene.bounds, x, y));
  const blocked = shareOf((x, y) => layoutOf(scene).solids.ownerAt(x, y) >= 0);
  const isOutside = scene.openBounds ? outside === 1 : outside > MAX_OUTSIDE_SHARE;
  if (!isOutside && blocked <= MAX_BLOCKED_SHARE) return;
  const where = isOutside
    ? `${Math.round(100 * outside)}% of it lies outside`
    : `${Math.round(100 * blocked)}% of it lies inside the obstacles of`;
  throw driveError(
    file,
    `it must be in the scene's frame: ${where} ${quote(scene.id)}. ` +
      `Name a pose in the map's frame with --topic, or add --anchor if it began at the case's start`,
  );
}
