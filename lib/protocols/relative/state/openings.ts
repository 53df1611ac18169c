import { between, clamp, distanceM, norm, Path, type Point, type Pose, wrapRad } from "../../../geometry/mod.ts";
import { type Aim, aimAt } from "./aim.ts";
import { FloorMemory, type Spot } from "./floor_memory.ts";
import type { Surroundings } from "./surroundings.ts";
import { Trail } from "./trail.ts";
import type { OpenSide, Side } from "./types.ts";
import { blindRad, viewOf } from "./view.ts";
import { describeBearing, roundToTenthM } from "./words.ts";

/** The best spot of one stretch of the memory's edge. */
interface Opening {
  readonly spot: Spot;
  readonly side: Side;
  readonly viaM: number;
}

/** An opening as the robot would set off for it. */
type Approach = Omit<Opening, "spot"> & Aim & Pick<OpenSide, "kind">;

const MAX_OPENINGS = 3;

/** Coarse cells are quick, but miss narrow gaps, so they may be halved down to the least size. */
const FIRST_CELL_M = 0.1;
const MIN_CELL_M = 0.04;
/** Of the spots of one opening, those with this much room round the body are preferred. */
const ROOMY_M = 0.2;
/** The metres of detour that are worth one metre more of that room. */
const TIGHTNESS_COST = 3;
const SLIP_M = 0.03;
/** Looking for openings is costly, so it waits until the robot has moved or turned this much. */
const LOOK_AGAIN_M = 0.05;
const LOOK_AGAIN_RAD = 0.3;
/** Openings on one side that are closer in bearing than this are listed as one. */
const SAME_BEARING_DEG = 15;
const MAX_DOORWAY_M = 2;
const JAMB_M = 0.5;

/** A spot may lie just past a doorway, so the last stretch of the way to it is looked at too. */
function kindOnWay(around: Surroundings, spot: Point, from: Point): OpenSide["kind"] {
  const way = new Path([spot, from]);
  const kinds = [0, 0.3, 0.6, 0.9].map((backM) => kindAt(around, way.at(backM)));
  return kinds.includes("doorway") ? "doorway" : kinds[0];
}

/** A doorway if the wall beside a spot has another across from it, and otherwise the corner of that wall. */
function kindAt({ layout: { walls }, radiusM }: Surroundings, [x, y]: Point): OpenSide["kind"] {
  const jamb = walls.nearest(x, y, radiusM + JAMB_M)?.point;
  if (!jamb) return "open";
  const awayRad = Math.atan2(y - jamb[1], x - jamb[0]);
  const acrossM = MAX_DOORWAY_M - distanceM(jamb, [x, y]);
  // A ray would slip past the end of a thin wall.
  const isClosed = [0, -0.45, 0.45, -0.9, 0.9].some((offRad) =>
    !walls.isClear(
      x,
      y,
      x + acrossM * Math.cos(awayRad + offRad),
      y + acrossM * Math.sin(awayRad + offRad),
      0.8 * radiusM,
    )
  );
  return isClosed ? "doorway" : "corner";
}

/**
 * The `open_sides` of `typesafe_drive` are where floor that has been in view, within one straight drive of 6 m, meets
 * floor that has not. It lists the {@link MAX_OPENINGS} with the smallest `via_m`, only the shortest on one bearing,
 * and those on the left first. A `doorway` lies between walls up to {@link MAX_DOORWAY_M} m apart, and a `corner` at a
 * wall's end. It knows nothing of where they lead, but that it is no nook.
 *
 * @reference Bundled agents
 */
export class Openings {
  #memory: FloorMemory | undefined;
  #trail = new Trail();
  #lookedFrom: Pose | undefined;
  #found: Opening[] = [];
  #approaches: Approach[] = [];

  /** Keeps the trail unbroken while the way is clear. */
  pass(around: Surroundings): void {
    if (this.#memory) this.#trail.add(around.position, around);
    this.#lookedFrom = undefined;
  }

  /** Left first, then right. Of several that begin on the same bearing, only the shortest is listed. */
  list(around: Surroundings, isStuck: boolean, wasTurning: boolean): OpenSide[] {
    const { pose, map } = around.observation;
    const from = map ? around.pose : pose;
    const last = this.#lookedFrom;
    const hasMoved = !last || norm(from.x - last.x, from.y - last.y) > LOOK_AGAIN_M ||
      (blindRad(around) > 0 && Math.abs(wrapRad(from.yawRad - last.yawRad)) > LOOK_AGAIN_RAD);
    if (hasMoved || isStuck) {
      this.#look(around, isStuck);
      this.#lookedFrom = from;
    }
    // The ways stay as they are during a turn, or noise in the scan could swing it to and fro.
    if (hasMoved || isStuck || !wasTurning) {
      this.#approaches = this.#found.map((opening) => this.#approach(around, opening)).sort((a, b) => a.viaM - b.viaM);
    }
    const entries: OpenSide[] = [];
    for (const { side, kind, directionRad, rangeM, viaM } of this.#approaches) {
      const entry: OpenSide = {
        side,
        kind,
        ...describeBearing(directionRad - around.pose.yawRad),
        range_m: Math.max(0.1, roundToTenthM(rangeM)),
        via_m: roundToTenthM(viaM),
      };
      const isRepeat = entries.some((other) =>
        other.side === entry.side && Math.abs(other.bearing_deg - entry.bearing_deg) < SAME_BEARING_DEG
      );
      if (!isRepeat) entries.push(entry);
    }
    return entries.sort((a, b) => a.side.localeCompare(b.side));
  }

  #look(around: Surroundings, isStuck: boolean): void {
    const view = viewOf(around);
    const find = (): Opening[] => {
      const memory = this.#memory!;
      this.#trail.add(view.from, around);
      memory.addView(around, view, this.#trail.latest);
      const reachedM = around.observation.map ? memory.cellM : 0;
      memory.dropSpotsNear(view.from, isStuck ? 2 * around.radiusM : reachedM);
      if (isStuck && this.#found[0]) memory.dropSpotsNear(this.#found[0].spot.point, 2 * around.radiusM);
      return this.#openingsIn(memory, around);
    };
    const begin = (cellM: number): Opening[] => {
      this.#memory = new FloorMemory(around, cellM);
      this.#trail = new Trail();
      return find();
    };
    this.#found = this.#memory?.covers(view.from)
      ? find()
      : begin(Math.min(FIRST_CELL_M, Math.max(MIN_CELL_M, around.radiusM / 2)));
    // With nowhere left to go, the raster must have missed a narrow gap.
    if (this.#found.length === 0) {
      this.#found = begin(Math.max(MIN_CELL_M, this.#memory!.cellM / 2));
    }
  }

  #openingsIn(memory: FloorMemory, around: Surroundings): Opening[] {
    const trail = this.#trail;
    const [x, y] = around.position;
    const [targetX, targetY] = around.region.center;
    const openingAt = (spot: Spot): Opening => ({
      spot,
      side: (targetX - x) * (spot.point[1] - y) >= (targetY - y) * (spot.point[0] - x) ? "left" : "right",
      viaM: trail.backM(spot.mark) + distanceM(trail.pointOf(spot.mark), spot.point) + Math.max(0, spot.leftM),
    });
    const costM = ({ viaM, spot }: Opening): number =>
      viaM + TIGHTNESS_COST * Math.max(0, ROOMY_M - spot.gapM) + 2 * clamp(spot.leftM, -0.15, 0);
    const toOpening = (spot: Spot): Opening & { costM: number } => {
      const opening = openingAt(spot);
      return Object.assign(opening, { costM: costM(opening) });
    };
    const queue = memory.stretches().flatMap((
      stretch,
    ) => [...Map.groupBy(stretch.map(toOpening), ({ side }) => side).values()])
      .map((own) => own.sort((a, b) => a.costM - b.costM)).sort((a, b) => a[0].viaM - b[0].viaM);
    const leadsOn = ({ spot }: Opening): boolean =>
      // More may have been seen since, of what stands between.
      around.layout.solids.isClear(...trail.pointOf(spot.mark), ...spot.point, around.radiusM - SLIP_M) &&
      (around.region.contains(...spot.point) || !memory.closeIfNook(spot));
    return queue.values().flatMap((own) => own.values().filter(leadsOn).take(1)).take(MAX_OPENINGS).toArray();
  }

  /** The furthest point in reach on the way to an opening: back along the trail, and then on from there. */
  #approach(around: Surroundings, { spot, side, viaM }: Opening): Approach {
    const { position, layout, radiusM, region } = around;
    const [mark, ...trail] = this.#trail.wayFrom(spot.mark);
    const way = new Path([
      spot.point,
      ...[0.8, 0.6, 0.4, 0.2].map((share) => between(mark, spot.point, share)),
      mark,
      ...trail,
    ]);
    const reached = way.points.findIndex((point, i) =>
      (i === 0 || distanceM(point, position) > LOOK_AGAIN_M) && layout.solids.isClear(...position, ...point, radiusM)
    );
    const next = way.points[Math.max(0, reached)];
    let kind: OpenSide["kind"];
    if (reached >= 5) kind = "passed";
    else if (region.contains(...spot.point)) kind = "at_target";
    else kind = kindOnWay(around, spot.point, mark);
    return {
      side,
      kind,
      ...aimAt(around, next),
      viaM: reached < 0 ? viaM : distanceM(position, next) + way.marksM[reached] + Math.max(0, spot.leftM),
    };
  }
}
