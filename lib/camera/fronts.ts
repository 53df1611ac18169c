import { boundsOf, clamp, distanceM, grow, type Point, toBody, toWorld } from "../geometry/mod.ts";
import { type Fit, type Plot, sizeFacing } from "./fitting.ts";
import { KINDS } from "./furniture/mod.ts";
import { Nearby, Outlines } from "./nearby.ts";
import type { Solid } from "./setting.ts";

/** A piece whose back is this near to a wall stands against it. */
const AGAINST_M = 0.3;
/** A person needs this much room before a piece. */
const STANDING_ROOM_M = 0.55;
/** A piece would rather look into a room that is this deep. */
const OUTLOOK_M = 4;
/** A seat turns to what it faces from this far, and a chair, which is drawn up to it, from the second. */
const FACED_WITHIN_M = 3;
const DRAWN_UP_M = 0.9;
const CHAIRS = new Set(["chair", "office chair", "stool"]);
/** Something is in a piece's way only if it starts lower than this. */
const HUNG_M = 0.5;

function nearestOn(plot: Plot, point: Point): Point {
  if (plot.shape === "circle") return plot.center;
  const pose = { x: plot.center[0], y: plot.center[1], yawRad: plot.yawRad ?? 0 };
  const [x, y] = toBody(pose, point);
  const [halfX, halfY] = plot.size.map((sideM) => sideM / 2);
  return toWorld(pose, [clamp(x, -halfX, halfX), clamp(y, -halfY, halfY)]);
}

/** Tells which way pieces face from what stands round them. */
export class Surroundings {
  readonly #walls: Outlines;
  readonly #objects: Outlines;
  readonly #fitsByKind: Map<string, Nearby<Fit>>;

  constructor(solids: readonly Solid[], fits: Iterable<Fit>) {
    const standing = solids.filter(({ z }) => !z || (z[0] < HUNG_M && z[1] > 0.2));
    this.#walls = new Outlines(standing.filter(({ kind }) => kind === "wall"));
    this.#objects = new Outlines(standing.filter(({ kind }) => kind === "object"));
    const groups = Map.groupBy(fits, ({ kind }) => kind).entries();
    this.#fitsByKind = new Map(groups.map(([kind, own]) => [kind, new Nearby(own, ({ plot }) => boundsOf(plot))]));
  }

  frontOf(piece: Fit): number {
    const { plot } = piece;
    const towardRad = this.#towardFacedRad(piece);
    if (plot.shape === "circle" && towardRad !== undefined) return towardRad;
    const yawRad = plot.shape === "box" ? plot.yawRad ?? 0 : 0;
    const waysRad = [0, 1, 2, 3].map((quarter) => yawRad + quarter * Math.PI / 2);
    const scores = waysRad.map((frontRad) => this.#score(piece, frontRad, towardRad));
    return waysRad[scores.indexOf(Math.max(...scores))];
  }

  /** The way to the nearest piece in the same room that this one would turn to. */
  #towardFacedRad({ kind, plot }: Fit): number | undefined {
    const { center } = plot;
    let bestM = CHAIRS.has(kind) ? DRAWN_UP_M : FACED_WITHIN_M;
    let best: Point | undefined;
    const area = grow([...center, ...center], bestM);
    for (const name of KINDS[kind].faces ?? []) {
      for (const other of this.#fitsByKind.get(name)?.within(area) ?? []) {
        const edge = nearestOn(other.plot, center);
        const gapM = distanceM(edge, center);
        if (gapM >= bestM || this.#walls.cast(center, edge)) continue;
        bestM = gapM;
        // A chair may be pushed right under its table.
        best = gapM > 0.01 ? edge : other.plot.center;
      }
    }
    return best && Math.atan2(best[1] - center[1], best[0] - center[0]);
  }

  #score({ kind, plot }: Fit, frontRad: number, towardRad: number | undefined): number {
    const [usualWidthM, usualDepthM] = KINDS[kind].sizeM;
    const [widthM, depthM] = sizeFacing(plot, frontRad);
    const pose = { x: plot.center[0], y: plot.center[1], yawRad: frontRad };
    /** The share that is free of some way ahead of the piece, or behind it if negative. */
    const freeShare = (outlines: Outlines, wayM: number, startM: number): number => {
      const edgeM = Math.sign(wayM) * (depthM / 2 + startM);
      const from = toWorld(pose, [edgeM, 0]);
      return outlines.at(from) ? 0 : outlines.cast(from, toWorld(pose, [edgeM + wayM, 0]))?.share ?? 1;
    };
    const backed = 1 - freeShare(this.#walls, -AGAINST_M, -0.01);
    const outlook = freeShare(this.#walls, OUTLOOK_M, -0.01);
    const room = Math.min(outlook * OUTLOOK_M / STANDING_ROOM_M, freeShare(this.#objects, STANDING_ROOM_M, 0.005));
    const toward = towardRad === undefined ? 0 : Math.cos(towardRad - frontRad);
    // Widths vary far more than depths do.
    const misfit = 4 * Math.abs(Math.log(depthM / usualDepthM)) + Math.abs(Math.log(widthM / usualWidthM));
    if (CHAIRS.has(kind)) return 8 * toward + backed + room + 0.4 * outlook - misfit;
    return 3 * backed + 3 * room + 0.4 * outlook + 2.5 * toward - 3 * misfit;
  }
}
