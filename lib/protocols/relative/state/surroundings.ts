import type { Goal, Observation } from "../../../agent/mod.ts";
import {
  boundsOf,
  CollisionGeometry,
  forEachEdge,
  GoalRegion,
  grow,
  hitPoints,
  isWithin,
  type Point,
  type Pose,
  type Shape,
  sweepAgainstDisc,
} from "../../../geometry/mod.ts";
import { blocksBody, type Layout, layoutOfMap, type Obstacle } from "../../../scene/mod.ts";

export type RelativeObservation =
  & Observation<"pose" | "goal" | "scan">
  & Partial<Observation<"map" | "seen" | "movers">>;

/** What stops a straight drive, if anything does. */
export interface Blockage {
  readonly lengthM: number;
  /** `moving` stands for a lidar return that no known obstacle explains. */
  readonly by?: Obstacle | "moving";
}

/** A return this near to a known outline adds nothing to it. */
const ON_OUTLINE_M = 0.02;
/** A return this near to a known obstacle is part of it. */
const PART_OF_M = 0.1;

/** Furniture this near to the target leaves no room for a wall behind it. */
const BESIDE_M = 0.15;

/** By what has been seen, and by the leg. */
const seenRegions = new WeakMap<Layout, Map<number | undefined, GoalRegion>>();

/** Without the map, furniture may hide a wall, so it hides the target as a wall would. A raised target may stand on it. */
function regionInSight(seen: readonly Obstacle[], { target, arrivalM }: Goal): GoalRegion {
  const near = grow(boundsOf(target), arrivalM + 1);
  const outline = new CollisionGeometry([target]);
  const isRaised = !blocksBody(target as Obstacle);
  const opaque: Shape[] = [];
  for (const part of seen.filter(({ id, kind }) => id !== target.id && (kind === "wall" || !isRaised))) {
    forEachEdge(part, (ax, ay, bx, by) => {
      if (!isWithin(near, ax, ay)) return;
      const isBeside = Math.min(outline.clearanceM(ax, ay), outline.clearanceM(bx, by)) < BESIDE_M;
      if (part.kind === "wall" || !isBeside) opaque.push({ shape: "polyline", points: [[ax, ay], [bx, by]] });
      // A seen outline cuts the corners of the real one.
      if (!isBeside) {
        opaque.push(
          ...[[ax, ay], [bx, by]].map(([x, y]): Shape => ({ shape: "circle", center: [x, y], radiusM: PART_OF_M })),
        );
      }
    });
  }
  return new GoalRegion(target, arrivalM, new CollisionGeometry(opaque));
}

/** What the agent knows at one decision: the map or what has been seen of it, and the lidar's present returns. */
export class Surroundings {
  /** Where the next command will start. Under latency the scan was taken before that. */
  readonly pose: Pose;
  readonly position: Point;
  readonly observation: RelativeObservation;
  readonly radiusM: number;
  readonly layout: Layout;
  readonly region: GoalRegion;
  /** Returns from movers, and from corners that a seen outline cuts. */
  readonly strayHits: readonly Point[];

  constructor(observation: RelativeObservation, pose: Pose, radiusM: number) {
    const { map, seen = [], goal, scan } = observation;
    this.pose = pose;
    this.position = [pose.x, pose.y];
    this.observation = observation;
    this.radiusM = radiusM;
    this.layout = layoutOfMap(map ?? seen);
    this.region = map
      ? this.layout.regionAround(goal.target, goal.arrivalM)
      : seenRegions.getOrInsertComputed(this.layout, () => new Map())
        .getOrInsertComputed(goal.legsAfter, () => regionInSight(seen, goal));
    const { solids } = this.layout;
    this.strayHits = hitPoints(scan, observation.pose)
      .filter((hit): hit is Point => hit !== undefined && !solids.isNearOutline(hit[0], hit[1], ON_OUTLINE_M));
  }

  directionRad([x, y]: Point): number {
    return Math.atan2(y - this.pose.y, x - this.pose.x);
  }

  pointAt(directionRad: number, lengthM: number): Point {
    return [this.pose.x + lengthM * Math.cos(directionRad), this.pose.y + lengthM * Math.sin(directionRad)];
  }

  /** How far the body, with a margin round it, can go in a direction of the world. */
  sweep(directionRad: number, maxM: number, marginM: number, [x, y] = this.position): Blockage {
    const dx = maxM * Math.cos(directionRad);
    const dy = maxM * Math.sin(directionRad);
    const reachM = this.radiusM + marginM;
    const touch = this.layout.solids.sweep(x, y, dx, dy, reachM);
    let share = touch?.share ?? 1;
    let stray: Point | undefined;
    for (const hit of this.strayHits) {
      const own = sweepAgainstDisc(x - hit[0], y - hit[1], dx, dy, reachM);
      if (own >= share) continue;
      share = own;
      stray = hit;
    }
    const owner = stray ? this.layout.solids.nearest(...stray, PART_OF_M)?.owner : touch?.owner;
    return { lengthM: maxM * share, by: owner === undefined ? stray && "moving" : this.layout.blocking[owner] };
  }
}
