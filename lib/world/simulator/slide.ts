import {
  type CollisionGeometry,
  type Disc,
  type Footprint,
  type FootprintTouch,
  norm,
  type Point,
  type Pose,
  poseBetween,
  sweepAgainstDisc,
  type SweepHit,
} from "../../geometry/mod.ts";

/** Where a move ended, and the first thing that it touched. */
export interface SlideResult {
  readonly end: Point;
  readonly touch?: SweepHit;
}

/** Rounding must never leave a disc inside what it touched. */
const BACK_OFF_M = 1e-9;
/** A step may slide along this many surfaces, and the rest of it is dropped. */
const MAX_LEGS = 4;

function firstTouch(
  solids: CollisionGeometry,
  discs: readonly Disc[],
  body: Disc,
  dx: number,
  dy: number,
): SweepHit | undefined {
  let first = solids.sweep(body.x, body.y, dx, dy, body.radiusM);
  for (const disc of discs) {
    const x = body.x - disc.x;
    const y = body.y - disc.y;
    const share = sweepAgainstDisc(x, y, dx, dy, body.radiusM + disc.radiusM);
    if (share > (first?.share ?? 1)) continue;
    const apartM = norm(x + dx * share, y + dy * share);
    first = { share, normal: [(x + dx * share) / apartM, (y + dy * share) / apartM], owner: -1 };
  }
  return first;
}

/** Sweeps a disc through a move. At a touch it stops, or carries on with the part of the move along the surface. */
export function slide(
  solids: CollisionGeometry,
  discs: readonly Disc[],
  body: Disc,
  move: Point,
  stopsAtTouch: boolean,
): SlideResult {
  let { x, y } = body;
  let dx = move[0];
  let dy = move[1];
  let first: SweepHit | undefined;
  let last: SweepHit | undefined;
  for (let leg = 0; leg < MAX_LEGS && (dx !== 0 || dy !== 0); leg++) {
    const touch = firstTouch(solids, discs, { x, y, radiusM: body.radiusM }, dx, dy);
    if (!touch) return { end: [x + dx, y + dy], touch: first };
    const { share, normal: [normalX, normalY] } = touch;
    // Backing along the move, which was just found free, cannot push the disc into something else.
    const free = Math.max(0, share - BACK_OFF_M / norm(dx, dy));
    x += dx * free;
    y += dy * free;
    first ??= touch;
    if (stopsAtTouch) break;
    const intoM = (dx * normalX + dy * normalY) * (1 - share);
    dx = dx * (1 - share) - (intoM - BACK_OFF_M) * normalX;
    dy = dy * (1 - share) - (intoM - BACK_OFF_M) * normalY;
    const isCornered = last !== undefined && dx * last.normal[0] + dy * last.normal[1] < 0;
    if (isCornered || dx * move[0] + dy * move[1] <= 0) break;
    last = touch;
  }
  return { end: [x, y], touch: first };
}

/** As {@linkcode slide}, for a footprint. It moves along its old heading, and then turns as far as it can. */
export function slideFootprint(
  solids: CollisionGeometry,
  footprint: Footprint,
  from: Pose,
  to: Pose,
  stopsAtTouch: boolean,
): { end: Pose; owner?: number } {
  let end = from;
  let owner: number | undefined;
  const moveTo = (goal: Pose): FootprintTouch | undefined => {
    const touch = footprint.sweep(solids, end, goal);
    end = touch ? poseBetween(end, goal, touch.share) : goal;
    owner ??= touch?.owner;
    return touch;
  };
  const touch = moveTo({ ...to, yawRad: from.yawRad });
  if (touch && stopsAtTouch) return { end, owner };
  if (touch) {
    const [normalX, normalY] = touch.normal;
    const intoM = (to.x - end.x) * normalX + (to.y - end.y) * normalY - BACK_OFF_M;
    moveTo({ x: to.x - intoM * normalX, y: to.y - intoM * normalY, yawRad: from.yawRad });
  }
  moveTo({ ...end, yawRad: to.yawRad });
  return { end, owner };
}
