import {
  between,
  type CollisionGeometry,
  distanceM,
  type Point,
  type Pose,
  toBody,
  toWorld,
} from "../../geometry/mod.ts";
import type { Trajectory } from "../trajectory.ts";
import { drivenM, movesIn, sampleEvenly, secondHalf, type Span, type Symptom } from "./span.ts";

/** A wider gap between walls is no doorway. */
const WIDEST_M = 2;
/** A doorway opens out this far before or behind it, which a corridor does not. */
const DEPTH_M = 0.6;
const OPENS_BY_M = 0.3;
/** The robot must get this far past a doorway to have crossed it, so that wavering on the sill does not count. */
const THROUGH_M = 0.1;
const MIN_CROSSINGS = 3;
/** A robot that drives further than this between crossings is exploring, not going to and fro. */
const MAX_M_PER_CROSSING = 8;
const PROBE_EVERY_M = 0.1;
const MAX_PROBES = 300;
const MAX_DOORWAYS = 12;

/** The pose is the doorway's middle, facing one of its jambs. */
interface Doorway extends Pose {
  readonly widthM: number;
}

function opensOut(walls: CollisionGeometry, doorway: Doorway): boolean {
  const reachM = doorway.widthM + OPENS_BY_M;
  const dx = reachM * Math.cos(doorway.yawRad);
  const dy = reachM * Math.sin(doorway.yawRad);
  return [-DEPTH_M, DEPTH_M].some((depthM) => {
    const [x, y] = toWorld(doorway, [0, depthM]);
    const free = (side: number): number => walls.sweep(x, y, side * dx, side * dy, 0)?.share ?? 1;
    return walls.isClear(doorway.x, doorway.y, x, y, 0) && free(1) + free(-1) >= 1;
  });
}

/** The gap between the nearest wall and one across from it. Rays would miss the end of a thin wall. */
function doorwayAt(walls: CollisionGeometry, at: Point): Doorway | undefined {
  const near = walls.nearest(...at, WIDEST_M / 2);
  if (!near || near.distanceM === 0) return undefined;
  for (const share of [0.25, 0.5, 0.75]) {
    const far = walls.nearest(...between(near.point, at, 1 + share * WIDEST_M / near.distanceM), WIDEST_M)?.point;
    if (!far) continue;
    const widthM = distanceM(near.point, far);
    const [x, y] = between(near.point, far, 0.5);
    const isBetween = widthM > 0.95 * (near.distanceM + distanceM(at, far));
    if (!isBetween || widthM > WIDEST_M) continue;
    const doorway = { x, y, yawRad: Math.atan2(far[1] - y, far[0] - x), widthM };
    if (opensOut(walls, doorway)) return doorway;
  }
  return undefined;
}

function doorwaysAlong(trajectory: Trajectory, span: Span): Doorway[] {
  const { trail, layout } = trajectory;
  const lengthM = drivenM(trajectory, span);
  const distinct: Doorway[] = [];
  const probes = Math.min(MAX_PROBES, Math.floor(lengthM / PROBE_EVERY_M));
  const found = Array.from(
    { length: probes },
    (_, i) => doorwayAt(layout.walls, trail.at(trail.marksM[span.to] - i * PROBE_EVERY_M)) ?? [],
  ).flat();
  for (const doorway of found.sort((a, b) => a.widthM - b.widthM)) {
    const isNew = distinct.every(({ x, y, widthM }) => distanceM([x, y], [doorway.x, doorway.y]) > widthM / 2);
    if (isNew) distinct.push(doorway);
  }
  return sampleEvenly(distinct, MAX_DOORWAYS);
}

/** The steps at which the robot came out on the other side. */
function crossings({ trail }: Trajectory, doorway: Doorway, span: Span): number[] {
  const found: number[] = [];
  let side = 0;
  let last = toBody(doorway, trail.points[span.from]);
  let isByDoorway = false;
  for (const step of movesIn(span)) {
    const now = toBody(doorway, trail.points[step]);
    if (now[1] > 0 !== last[1] > 0) {
      isByDoorway = Math.abs(between(last, now, last[1] / (last[1] - now[1]))[0]) < doorway.widthM / 2;
    }
    last = now;
    if (Math.abs(now[1]) < THROUGH_M || Math.sign(now[1]) === side) continue;
    if (side !== 0 && isByDoorway) found.push(step);
    side = Math.sign(now[1]);
  }
  return found;
}

/**
 * `shuttling_through_doorway` passed {@link MIN_CROSSINGS} times through one gap of up to {@link WIDEST_M} m between
 * walls, with at most about {@link MAX_M_PER_CROSSING} m of travel between passes. It dates from where it first turned
 * back.
 * @reference Causes of failure
 */
export function detectShuttling(trajectory: Trajectory, span: Span): Symptom | undefined {
  const late = secondHalf(span);
  for (const doorway of doorwaysAlong(trajectory, late)) {
    const all = crossings(trajectory, doorway, { from: 0, to: span.to });
    const startsNewSeries = (step: number, i: number): boolean =>
      i === 0 || (step <= span.from && drivenM(trajectory, { from: all[i - 1], to: step }) > MAX_M_PER_CROSSING);
    const own = all.slice(all.findLastIndex(startsNewSeries));
    if (own.length < MIN_CROSSINGS || own.at(-1)! <= late.from) continue;
    const recent = own.filter((step) => step > late.from).length;
    if (drivenM(trajectory, late) > (recent + 0.5) * MAX_M_PER_CROSSING) continue;
    const depthM = (step: number): number => Math.abs(toBody(doorway, trajectory.trail.points[step])[1]);
    const deepest = movesIn({ from: own[0] - 1, to: own[1] - 1 })
      .reduce((best, step) => depthM(step) > depthM(best) + 1e-6 ? step : best);
    return { cause: "shuttling_through_doorway", step: deepest + 1 };
  }
  return undefined;
}
