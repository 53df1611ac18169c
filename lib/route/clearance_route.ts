import FlatQueue from "flatqueue";
import {
  type Bounds,
  boundsOfAll,
  clamp,
  type CollisionGeometry,
  distanceM,
  gapToBoundsM,
  type GoalRegion,
  grow,
  norm,
  Path,
  type Point,
} from "../geometry/mod.ts";

/** Finer cells find narrower gaps, but take longer to search. */
const MIN_CELL_M = 0.1;
const MAX_CELLS_PER_SIDE = 320;
/**
 * Narrower gaps cost extra on the route of `heuristic`. For JevNav's robot it is where the costmap's near cells end.
 * JevNav prefers 0.6 m, at which no drive through `slalom` can have an SPL above 0.83.
 *
 * @reference Bundled agents
 */
const PREFERRED_GAP_M = 0.4;
/** A metre through the tightest gap is worth a detour of this many more. */
const NARROW_COST = 4;
const MIN_SHORTCUT_GAP_M = 0.1;
/** Trying further ahead straightens the route more, but takes longer. */
const MAX_FAILED_SHORTCUTS = 12;
const NEIGHBOURS = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]] as const;

/** JevNav's global planner: A* on a raster in which narrow gaps cost more, then line-of-sight smoothing. */
export class ClearancePlanner {
  readonly #solids: CollisionGeometry;
  readonly #radiusM: number;
  readonly #bounds: Bounds;
  readonly #cellM: number;
  readonly #columns: number;
  /** Each cell's gap between the robot's edge and the map; NaN until a search asks. */
  readonly #gapsM: Float32Array;

  /** `floor` is an area that must be covered beside the solids. */
  constructor(solids: CollisionGeometry, radiusM: number, floor: Bounds) {
    const all = solids.shapes.length ? boundsOfAll(solids.shapes) : floor;
    this.#bounds = grow(
      [Math.min(all[0], floor[0]), Math.min(all[1], floor[1]), Math.max(all[2], floor[2]), Math.max(all[3], floor[3])],
      radiusM + PREFERRED_GAP_M,
    );
    const [minX, minY, maxX, maxY] = this.#bounds;
    this.#solids = solids;
    this.#radiusM = radiusM;
    this.#cellM = Math.max(MIN_CELL_M, Math.max(maxX - minX, maxY - minY) / MAX_CELLS_PER_SIDE);
    this.#columns = Math.ceil((maxX - minX) / this.#cellM);
    this.#gapsM = new Float32Array(this.#columns * Math.ceil((maxY - minY) / this.#cellM)).fill(NaN);
  }

  /** A route into the region that also keeps off `hits`; undefined if the raster shows none. */
  plan(start: Point, region: GoalRegion, hits: readonly Point[] = []): Path | undefined {
    const hitGapsM = this.#gapsToHits(hits);
    const gapM = (cell: number): number => Math.min(this.#mapGapM(cell), hitGapsM.get(cell) ?? PREFERRED_GAP_M);
    const cells = this.#search(start, region, gapM);
    return cells && new Path([start, ...this.#smooth(cells, gapM).slice(1)]);
  }

  #cellAt([x, y]: Point): number {
    const rows = this.#gapsM.length / this.#columns;
    const column = clamp(Math.floor((x - this.#bounds[0]) / this.#cellM), 0, this.#columns - 1);
    return clamp(Math.floor((y - this.#bounds[1]) / this.#cellM), 0, rows - 1) * this.#columns + column;
  }

  #centerOf(cell: number): Point {
    return [
      this.#bounds[0] + (cell % this.#columns + 0.5) * this.#cellM,
      this.#bounds[1] + (Math.floor(cell / this.#columns) + 0.5) * this.#cellM,
    ];
  }

  #mapGapM(cell: number): number {
    if (Number.isNaN(this.#gapsM[cell])) {
      this.#gapsM[cell] = this.#solids.clearanceM(...this.#centerOf(cell), this.#radiusM + PREFERRED_GAP_M) -
        this.#radiusM;
    }
    return this.#gapsM[cell];
  }

  #gapsToHits(hits: readonly Point[]): Map<number, number> {
    const gapsM = new Map<number, number>();
    const reachM = this.#radiusM + PREFERRED_GAP_M;
    for (const hit of hits) {
      if (this.#solids.outlineDistanceM(...hit, 0.02) < 0.02) continue;
      for (let y = hit[1] - reachM; y <= hit[1] + reachM; y += this.#cellM) {
        for (let x = hit[0] - reachM; x <= hit[0] + reachM; x += this.#cellM) {
          const cell = this.#cellAt([x, y]);
          const gapM = distanceM(this.#centerOf(cell), hit) - this.#radiusM;
          gapsM.set(cell, Math.min(gapM, gapsM.get(cell) ?? PREFERRED_GAP_M));
        }
      }
    }
    return gapsM;
  }

  #search(start: Point, region: GoalRegion, gapM: (cell: number) => number): number[] | undefined {
    const columns = this.#columns;
    const count = this.#gapsM.length;
    const cellM = this.#cellM;
    const first = this.#cellAt(start);
    const costsM = new Float64Array(count).fill(Infinity);
    const parents = new Int32Array(count);
    const isDone = new Uint8Array(count);
    const open = new FlatQueue<number>();
    const heuristicM = ([x, y]: Point): number => gapToBoundsM(region.bounds, x, y);
    costsM[first] = 0;
    open.push(first, 0);
    while (open.length > 0) {
      const cell = open.pop()!;
      if (isDone[cell]) continue;
      isDone[cell] = 1;
      const center = this.#centerOf(cell);
      if (cell !== first && heuristicM(center) === 0 && region.contains(...center)) {
        const cells = [cell];
        while (cells.at(-1) !== first) cells.push(parents[cells.at(-1)!]);
        return cells.reverse();
      }
      for (const [across, up] of NEIGHBOURS) {
        const column = cell % columns + across;
        const next = cell + across + up * columns;
        if (column < 0 || column >= columns || next < 0 || next >= count || isDone[next]) continue;
        const nextGapM = gapM(next);
        const narrowness = 1 - nextGapM / PREFERRED_GAP_M;
        if (nextGapM <= 0) continue;
        const costM = costsM[cell] + cellM * norm(across, up) * (1 + NARROW_COST * narrowness ** 2);
        if (costM >= costsM[next]) continue;
        const nextCenter = this.#centerOf(next);
        // On a coarse raster a thin wall can stand between two passable cells.
        if (nextGapM + this.#radiusM < 1.5 * cellM && !this.#solids.isClear(...center, ...nextCenter, 0)) continue;
        costsM[next] = costM;
        parents[next] = cell;
        open.push(next, costM + heuristicM(nextCenter));
      }
    }
    return undefined;
  }

  #smooth(cells: readonly number[], gapM: (cell: number) => number): Point[] {
    const points = cells.map((cell) => this.#centerOf(cell));
    const kept = [points[0]];
    const keepsGap = (leg: Path, leastM: number): boolean => {
      for (let alongM = 0; alongM < leg.lengthM; alongM += this.#cellM / 2) {
        if (gapM(this.#cellAt(leg.at(alongM))) < leastM) return false;
      }
      return true;
    };
    for (let from = 0; from < cells.length - 1;) {
      let best = from + 1;
      let narrowestM = Math.min(gapM(cells[from]), gapM(cells[best]));
      for (let to = best + 1; to < cells.length && to - best <= MAX_FAILED_SHORTCUTS; to++) {
        narrowestM = Math.min(narrowestM, gapM(cells[to]));
        const leastM = Math.max(MIN_SHORTCUT_GAP_M, narrowestM - this.#cellM);
        if (keepsGap(new Path([points[from], points[to]]), leastM)) best = to;
      }
      kept.push(points[best]);
      from = best;
    }
    return kept;
  }
}
