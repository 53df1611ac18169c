import { type CollisionGeometry, hitPoints, Lidar, type Point, TURN_RAD, wrapRad } from "../../../geometry/mod.ts";
import type { Surroundings } from "./surroundings.ts";

/** The floor that the body could reach in one straight drive from a position. */
export interface View {
  readonly from: Point;
  /** How far it could go in each of `RAYS` directions, anticlockwise from the world's x axis. */
  readonly reachM: Float64Array;
}

export const RAYS = 360;
export const RAY_COS = Float64Array.from({ length: RAYS }, (_, ray) => Math.cos(ray * TURN_RAD / RAYS));
export const RAY_SIN = Float64Array.from({ length: RAYS }, (_, ray) => Math.sin(ray * TURN_RAD / RAYS));

const WAYS = [-1, 1] as const;
/** Seeing further finds openings sooner, but visits more cells at each look. */
const RANGE_M = 6;
/** Neighbouring rays whose reach differs by more than this pass the edge of something. */
const EDGE_JUMP_M = 0.2;
const MARGIN_M = 0.01;
/** Outside the lidar's field, the robot trusts only the floor that it stands on. */
const UNSCANNED_M = 0.05;

const lidars = new WeakMap<CollisionGeometry, Lidar>();

function allRoundLidar(solids: CollisionGeometry): Lidar {
  const fieldRad = TURN_RAD * (RAYS - 1) / RAYS;
  return new Lidar({ beams: RAYS, fieldRad, rangeM: RANGE_M, mount: [0, 0, fieldRad / 2] }, solids);
}

/**
 * Shortens the rays to one side of a point on which the body would touch it. If the points before it were taken in
 * order, the first ray that they stop sooner ends the work, since they stop those beyond it sooner too.
 */
function block(
  reachM: Float64Array,
  x: number,
  y: number,
  firstRay: number,
  way: 1 | -1,
  radiusM: number,
  isInOrder: boolean,
): void {
  const excessM2 = x * x + y * y - radiusM * radiusM;
  for (let step = 0, ray = firstRay; step <= RAYS / 4; step++, ray += way) {
    if (ray < 0 || ray >= RAYS) ray -= way * RAYS;
    const alongM = x * RAY_COS[ray] + y * RAY_SIN[ray];
    const rootM2 = alongM * alongM - excessM2;
    if (rootM2 < 0 || alongM <= 0) return;
    const touchM = Math.max(0, alongM - Math.sqrt(rootM2));
    if (touchM < reachM[ray]) reachM[ray] = touchM;
    else if (isInOrder) return;
  }
}

/** How far the body could go on each ray, given where the rays themselves end. */
function reachAmong(rangesM: readonly number[], radiusM: number, way: 1 | -1): Float64Array {
  const reachM = new Float64Array(RAYS).fill(Infinity);
  for (let ray = way < 0 ? 0 : RAYS - 1; ray >= 0 && ray < RAYS; ray -= way) {
    const rangeM = rangesM[ray];
    // The first points have wrapped round onto the last quarter's rays.
    const isInOrder = way < 0 ? ray < RAYS * 3 / 4 : ray >= RAYS / 4;
    if (rangeM < RANGE_M) block(reachM, rangeM * RAY_COS[ray], rangeM * RAY_SIN[ray], ray, way, radiusM, isInOrder);
  }
  return reachM;
}

function rayToward(directionRad: number): number {
  return (Math.round(wrapRad(directionRad) / TURN_RAD * RAYS) + RAYS) % RAYS;
}

/** A corner can lie between two rays, so those that pass close by one are swept exactly. */
function checkEdges(reachM: Float64Array, [x, y]: Point, solids: CollisionGeometry, radiusM: number): void {
  for (const way of [1, RAYS - 1]) {
    for (let step = 0, ray = 0; step <= RAYS; step++) {
      const next = (ray + way) % RAYS;
      if (reachM[next] > reachM[ray] + EDGE_JUMP_M) {
        reachM[next] *=
          solids.sweep(x, y, reachM[next] * RAY_COS[next], reachM[next] * RAY_SIN[next], radiusM)?.share ?? 1;
      }
      ray = next;
    }
  }
}

/** The angle behind the robot of which it knows nothing; 0 with the map, or with a lidar that sees all round. */
export function blindRad({ observation: { map, scan: { anglesRad } } }: Surroundings): number {
  const gapRad = TURN_RAD - (anglesRad.at(-1)! - anglesRad[0]);
  return map || gapRad < Math.PI / 8 ? 0 : gapRad;
}

/** Without the map, a view is taken from where the scan was, and reaches only as far as the lidar does. */
export function viewOf(around: Surroundings): View {
  const { layout, position, radiusM, strayHits, observation: { map, scan, pose } } = around;
  const from: Point = map ? position : [pose.x, pose.y];
  const reachM = new Float64Array(RAYS).fill(Math.min(RANGE_M, map ? Infinity : scan.maxRangeM) - radiusM);
  const { rangesM } = lidars.getOrInsertComputed(layout.solids, allRoundLidar).scan({
    x: from[0],
    y: from[1],
    yawRad: 0,
  }, []);
  for (const way of WAYS) {
    const ownM = reachAmong(rangesM, radiusM + MARGIN_M, way);
    for (let ray = 0; ray < RAYS; ray++) reachM[ray] = Math.min(reachM[ray], ownM[ray]);
  }
  const hits = map ? strayHits : hitPoints(scan, pose).filter((hit) => hit !== undefined);
  for (const hit of hits) {
    const x = hit[0] - from[0];
    const y = hit[1] - from[1];
    const ray = rayToward(Math.atan2(y, x));
    for (const way of WAYS) block(reachM, x, y, way < 0 ? ray : ray + 1, way, radiusM + MARGIN_M, false);
  }
  const first = rayToward(pose.yawRad + scan.mount[2] + scan.anglesRad.at(-1)!);
  for (let step = 1; step < blindRad(around) / TURN_RAD * RAYS; step++) {
    reachM[(first + step) % RAYS] = Math.min(reachM[(first + step) % RAYS], UNSCANNED_M);
  }
  checkEdges(reachM, from, layout.solids, radiusM + MARGIN_M / 2);
  return { from, reachM };
}
