import { isDeepStrictEqual } from "node:util";
import { distanceM, type Pose, poseBetween, toBody } from "../../geometry/mod.ts";
import { apartM, carried, frameBetween, JUMP_M, quantile, type Sample } from "./drive.ts";

/** Odometry is this robot's if its motion between two poses is usually within this of theirs. */
const AGREEMENT_M = 0.1;
/** Odometry may begin and end this much short of the poses that it fills in. */
const SHORTFALL_S = 5;
/** A robot that moves less than this after its localizer's last pose has ended at that pose. */
const SETTLED_M = 0.02;

/** A pose in its own frame, and where that frame was in the map's, if that was known. */
export interface Sighting extends Sample {
  readonly framePose?: Pose;
}

/** Carries poses into the map. A localizer's small correction is spread over the poses since its last one. */
export function posesInMap(sightings: readonly Sighting[]): Sample[] {
  const samples: Sample[] = [];
  let before: Pose | undefined;
  sightings.forEach((sighting, at) => {
    const { framePose } = sighting;
    if (!framePose || (isDeepStrictEqual(framePose, before) && at < sightings.length - 1)) return;
    const from = before ?? framePose;
    const since = sightings.slice(samples.length, at + 1);
    // Odometry drifts as the robot drives, so a correction that its travel could explain is no jump.
    const correctionM = apartM(carried(sighting, from), carried(sighting, framePose));
    const isJump = correctionM > JUMP_M + Math.min(JUMP_M, apartM(since[0], sighting));
    since.forEach((pose, i) => {
      const share = isJump ? Number(pose === sighting) : (i + 1) / since.length;
      const inMap = poseBetween(carried(pose, from), carried(pose, framePose), share);
      samples.push({ ...inMap, timeS: pose.timeS, hasJumped: isJump && pose === sighting, isZero: pose.isZero });
    });
    before = framePose;
  });
  return [...samples, ...sightings.slice(samples.length)];
}

/** For each pose, the index of the odometry that is nearest to it in time. */
function nearestIndexes(poses: readonly Sample[], odometry: readonly Sample[]): number[] {
  let at = 0;
  return poses.map(({ timeS }) => {
    while (at + 1 < odometry.length && odometry[at + 1].timeS - timeS <= timeS - odometry[at].timeS) at++;
    return at;
  });
}

/**
 * A localizer such as AMCL gives a pose only now and then, and none at rest. Odometry shows what the robot did before,
 * between and after them. Gives undefined if it is not this robot's, or not of the same time.
 */
export function filledIn(poses: readonly Sample[], odometry: readonly Sample[]): Sample[] | undefined {
  // A latched first pose can seem much older than the odometry, when a simulator's clock runs slow.
  const covers = odometry[0].timeS < Math.max(poses[0].timeS + SHORTFALL_S, poses[1].timeS) &&
    odometry.at(-1)!.timeS > poses.at(-1)!.timeS - SHORTFALL_S;
  const indexes = nearestIndexes(poses, odometry);
  const disagreementsM = poses.slice(1).map(({ x, y }, i) => {
    const to = odometry[indexes[i + 1]];
    return distanceM(toBody(poses[i], [x, y]), toBody(odometry[indexes[i]], [to.x, to.y]));
  });
  if (!covers || quantile(disagreementsM, 0.5) > AGREEMENT_M) return undefined;
  const framePoses = new Map(indexes.map((at, i) => [at, frameBetween(odometry[at], poses[i])]));
  const last = indexes.at(-1)!;
  const movesOn = odometry.slice(last).some((pose) => apartM(pose, odometry[last]) > SETTLED_M);
  let framePose: Pose | undefined;
  const sightings = odometry.slice(0, movesOn ? undefined : last + 1).map((pose, at) => {
    framePose = framePoses.get(at) ?? framePose;
    return { ...pose, framePose };
  });
  return posesInMap(sightings);
}
