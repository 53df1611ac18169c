import { isWithin, Path, type Pose, toBody, toWorld } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { layoutOf, type Scene } from "../../scene/mod.ts";
import { driveError, type RecordedDrive } from "./drive.ts";

/** A drive with more than these shares outside the scene, or inside obstacles, is taken to be in another frame. */
const MAX_OUTSIDE_SHARE = 0.1;
const MAX_BLOCKED_SHARE = 0.5;
const CHECKS = 2000;

/** The drive, moved and turned so that it begins at a pose. */
export function anchorAt(drive: RecordedDrive, start: Pose): RecordedDrive {
  const [first] = drive.samples;
  const samples = drive.samples.map(({ timeS, x, y, yawRad }) => {
    const moved = toWorld(start, toBody(first, [x, y]));
    return { timeS, x: moved[0], y: moved[1], yawRad: yawRad - first.yawRad + start.yawRad };
  });
  return { ...drive, otherFrame: undefined, samples };
}

/** Refuses a drive that cannot have taken place in the scene. It goes by distance, so that a long wait hides nothing. */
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
