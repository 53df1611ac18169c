import FlatQueue from "flatqueue";
import { between, distanceM, gapToBoundsM, type GoalRegion, norm, Path, type Point } from "../geometry/mod.ts";
import { findEntrances } from "./entrances.ts";
import { FEW_ARCS, type Roadmap } from "./roadmap.ts";

/** A point on a directed arc, with the length of a route to it from the goal region. */
interface SearchNode {
  readonly directedArc: number;
  readonly arcOffsetM: number;
  readonly costM: number;
  /** Where the route comes from: straight from an entrance, or from a previous arc that it left at `exitOffsetM`. */
  readonly parent: { readonly entrance: Point } | { readonly node: SearchNode; readonly exitOffsetM: number };
}

/** The best route found from a position. Its first leg goes straight to an entrance or to an arc. */
interface Route {
  readonly costM: number;
  readonly first: SearchNode["parent"];
}

/** Chords of this angle stay within 0.2% of the arc's radius. */
const CHORD_RAD = 0.12;
const INSIDE_M = 1e-6;
/** Breaks ties by index, so that the choice does not depend on how far earlier queries advanced the search. */
const TIE_BREAK_M = 1e-13;
/** The search goes this far past a route, so that it has seen every route that ties with it. */
const TIE_M = 1e-7;
/** The search is aimed afresh once a query that it cannot answer lies this far from its focus. */
const REFOCUS_M = 1;
/** Remembering more can spare a search, but each query looks through them. */
const MAX_PAST_FOCI = 500;

/** Walkable distances to a goal region, searched outward from it by A*, only as far as queries need. */
export class DistanceField {
  readonly #roadmap: Roadmap;
  readonly #region: GoalRegion;
  readonly #entrances: readonly Point[];
  /** The edge that hid each entrance from the last query, and so likely hides it from the next. */
  readonly #entranceBlockers: Int32Array;
  readonly #onwardM: ((x: number, y: number) => number) | undefined;
  /** What a route costs from each entrance on, and the least of those. */
  readonly #entranceCostsM: readonly number[];
  readonly #leastOnwardM: number;
  readonly #nodes: (SearchNode[] | undefined)[];
  /** The directed arcs that the search has reached, and the least cost at which it has reached each arc. */
  readonly #reached: number[] = [];
  readonly #leastM: Float64Array;
  /** The position that the frontier is ordered toward. */
  #focus: Point | undefined;
  /** How far the search went round each earlier focus, so that a case's later episodes need not aim it again. */
  readonly #pastFoci: { readonly focus: Point; readonly knownM: number }[] = [];
  #last: { readonly start: Point; readonly costM: number } | undefined;
  /** Nodes to expand, and directed arcs that are still to be connected to the entrances. */
  readonly #frontier = new FlatQueue<SearchNode | number>();
  readonly #candidates = new FlatQueue<number>();

  /** @param onwardM For a region that is only a stop on the way, the distance that is left from a point in it. */
  constructor(roadmap: Roadmap, region: GoalRegion, onwardM?: (x: number, y: number) => number) {
    this.#roadmap = roadmap;
    this.#region = region;
    this.#entrances = findEntrances(roadmap, region);
    this.#entranceBlockers = new Int32Array(this.#entrances.length).fill(-1);
    this.#onwardM = onwardM;
    this.#entranceCostsM = this.#entrances.map(([x, y]) => onwardM?.(x, y) ?? 0);
    this.#leastOnwardM = onwardM ? this.#entranceCostsM.reduce((a, b) => Math.min(a, b), Infinity) : 0;
    this.#nodes = new Array(roadmap.directedArcCount);
    this.#leastM = new Float64Array(roadmap.directedArcCount).fill(Infinity);
  }

  /** The walkable distance from a position: 0 inside the region, Infinity if there is no route within `maxM`. */
  distanceM(x: number, y: number, maxM = Infinity): number {
    if (this.#region.contains(x, y)) return this.#onwardM?.(x, y) ?? 0;
    const start = this.#roadmap.nudgeFree([x, y]);
    const costM = (start && this.#bestRoute(start, maxM)?.costM) ?? Infinity;
    return costM <= maxM ? costM : Infinity;
  }

  /** The shortest path from a position to the region, with its arcs as short chords. */
  pathFrom(x: number, y: number): Path | undefined {
    if (this.#region.contains(x, y)) return new Path([[x, y]]);
    const roadmap = this.#roadmap;
    const start = roadmap.nudgeFree([x, y]);
    let next = start && this.#bestRoute(start)?.first;
    if (!start || !next) return undefined;
    const points: Point[] = [start];
    while ("node" in next) {
      const { directedArc, arcOffsetM, parent }: SearchNode = next.node;
      const arcLengthM = roadmap.arcLengthM(directedArc, arcOffsetM, next.exitOffsetM);
      const chords = Math.ceil(arcLengthM / roadmap.radiusOfM(directedArc) / CHORD_RAD) || 1;
      for (let i = chords; i >= 0; i--) points.push(roadmap.pointAt(directedArc, arcOffsetM + arcLengthM * i / chords));
      next = parent;
    }
    return new Path([...points, next.entrance]);
  }

  /** Queues the straight legs from entrances onto an arc, leaving out those that a shorter one makes needless. */
  #queueGoalLegs(directedArc: number): void {
    const roadmap = this.#roadmap;
    const legs: SearchNode[] = [];
    const kept: SearchNode[] = [];
    for (let i = 0; i < this.#entrances.length; i++) {
      const entrance = this.#entrances[i];
      const costM = roadmap.tangentM(directedArc, entrance[0], entrance[1], -1) + this.#entranceCostsM[i];
      if (costM === Infinity || !roadmap.isClear(roadmap.touchPoint(directedArc), entrance)) continue;
      legs.push({ directedArc, arcOffsetM: roadmap.arcOffsetM(directedArc), costM, parent: { entrance } });
    }
    for (const leg of legs.sort((a, b) => a.costM - b.costM)) {
      if (this.#costAtM(kept, leg.arcOffsetM) <= leg.costM) continue;
      kept.push(leg);
      this.#queue(leg);
    }
  }

  #costAtM(nodes: readonly SearchNode[] | undefined, arcOffsetM: number): number {
    if (!nodes) return Infinity;
    let bestM = Infinity;
    for (const node of nodes) {
      bestM = Math.min(bestM, node.costM + this.#roadmap.arcLengthM(node.directedArc, node.arcOffsetM, arcOffsetM));
    }
    return bestM;
  }

  /** Queues an item by the least length of a route from the focus that goes through it. */
  #queue(item: SearchNode | number): void {
    const roadmap = this.#roadmap;
    const leastM = typeof item === "number"
      ? this.#leastOnwardM + roadmap.gapM(item, this.#region.bounds) + roadmap.gapToPointM(item, this.#focus!)
      : item.costM + distanceM(roadmap.pointAt(item.directedArc, item.arcOffsetM), this.#focus!);
    this.#frontier.push(item, leastM);
  }

  #aimAt(focus: Point): void {
    const frontier = this.#frontier;
    const items = this.#focus
      ? frontier.ids.slice(0, frontier.length)
      : Array.from({ length: this.#roadmap.directedArcCount }, (_, i) => i);
    if (this.#focus) this.#pastFoci.push({ focus: this.#focus, knownM: this.#knownM(this.#focus) });
    if (this.#pastFoci.length > MAX_PAST_FOCI) this.#pastFoci.shift();
    this.#focus = focus;
    frontier.clear();
    for (const item of items) this.#queue(item);
  }

  /** Every route from a position that is shorter than this is known. */
  #knownM(start: Point): number {
    return this.#focus ? (this.#frontier.peekValue() ?? Infinity) - distanceM(start, this.#focus) : -Infinity;
  }

  /** Searches until every route from the focus that is shorter than `limitM` is known. */
  #searchTo(limitM: number): void {
    const roadmap = this.#roadmap;
    while ((this.#frontier.peekValue() ?? Infinity) < limitM) {
      const node = this.#frontier.pop()!;
      if (typeof node === "number") {
        this.#queueGoalLegs(node);
        continue;
      }
      this.#nodes[node.directedArc] ??= [];
      const nodes = this.#nodes[node.directedArc]!;
      if (this.#costAtM(nodes, node.arcOffsetM) <= node.costM) continue;
      if (nodes.length === 0) this.#reached.push(node.directedArc);
      this.#leastM[node.directedArc] = Math.min(this.#leastM[node.directedArc], node.costM);
      for (const { exitOffsetM, directedArc, entryOffsetM, lengthM } of roadmap.linksFrom(node.directedArc)) {
        const leavingM = node.costM + roadmap.arcLengthM(node.directedArc, node.arcOffsetM, exitOffsetM);
        const costM = leavingM + lengthM + node.directedArc % 97 * TIE_BREAK_M;
        if (
          leavingM >= this.#costAtM(nodes, exitOffsetM) ||
          costM >= this.#costAtM(this.#nodes[directedArc], entryOffsetM)
        ) continue;
        this.#queue({ directedArc, arcOffsetM: entryOffsetM, costM, parent: { node, exitOffsetM } });
      }
      nodes.push(node);
    }
  }

  #bestRoute(start: Point, maxM = Infinity): Route | undefined {
    const rangeM = this.#region.rangeM(...start);
    const straightM = rangeM - this.#region.arrivalM + INSIDE_M;
    if (straightM > 0 && !this.#onwardM) {
      const entrance = between(start, this.#region.nearestPoint(...start), straightM / rangeM);
      if (this.#roadmap.isClear(start, entrance) && this.#region.contains(...entrance)) {
        return { costM: straightM, first: { entrance } };
      }
    }
    let inSight: number[] | undefined;
    for (let strideM = 0.02 * rangeM + 0.1;; strideM *= 1.5) {
      let arcs = this.#reached;
      if (arcs.length > 2 * FEW_ARCS) {
        inSight ??= this.#roadmap.inSightOf(start);
        arcs = inSight;
      }
      const route = this.#bestKnownRoute(start, arcs);
      const neededM = Math.min(route?.costM ?? Infinity, maxM) + TIE_M;
      if (this.#knownM(start) >= neededM) return route;
      if (this.#pastFoci.some(({ focus, knownM }) => knownM - distanceM(start, focus) >= neededM)) return route;
      if (!this.#focus || distanceM(start, this.#focus) > REFOCUS_M) this.#aimAt(start);
      this.#searchTo(
        Math.min(neededM, Math.max(this.#knownM(start), straightM) + strideM) + distanceM(start, this.#focus!) + TIE_M,
      );
    }
  }

  #bestKnownRoute(start: Point, arcs: readonly number[]): Route | undefined {
    const [x, y] = start;
    const entrances = this.#entrances;
    // Queries follow a robot, so the last answer nearly always bounds this one, and rules most arcs out cheaply.
    const last = this.#last;
    const likelyM = last ? last.costM + norm(x - last.start[0], y - last.start[1]) + INSIDE_M : Infinity;
    let best = this.#bestViaArcs(start, arcs, likelyM);
    if (likelyM < (best?.costM ?? Infinity)) best = this.#bestViaArcs(start, arcs, Infinity);
    this.#last = best && { start, costM: best.costM };
    if (gapToBoundsM(this.#region.bounds, x, y) >= (best?.costM ?? Infinity)) return best;
    for (let i = 0; i < entrances.length; i++) {
      const entrance = entrances[i];
      const costM = norm(entrance[0] - x, entrance[1] - y) + this.#entranceCostsM[i] + i * TIE_BREAK_M;
      if (!(costM < (best?.costM ?? Infinity))) continue;
      this.#entranceBlockers[i] = this.#roadmap.blocker(start, entrance, this.#entranceBlockers[i]);
      if (this.#entranceBlockers[i] < 0) best = { costM, first: { entrance } };
    }
    return best;
  }

  /** Tries first legs in order of total route length, so the first clear one wins. It is exact up to `maxM`. */
  #bestViaArcs(start: Point, arcs: readonly number[], maxM: number): Route | undefined {
    const roadmap = this.#roadmap;
    const candidates = this.#candidates;
    const x = start[0];
    const y = start[1];
    candidates.clear();
    for (const directedArc of arcs) {
      const leastM = this.#leastM[directedArc];
      if (leastM === Infinity || !roadmap.isWithin(directedArc, x, y, maxM - leastM)) continue;
      // The exact offset needs a slow `atan2`, so arcs are first queued by a cheap lower bound.
      const legM = roadmap.tangentM(directedArc, x, y, 1);
      if (legM < Infinity) candidates.push(~directedArc, legM + leastM);
    }
    while (candidates.length > 0) {
      const costM = candidates.peekValue()!;
      const queued = candidates.pop()!;
      const directedArc = queued < 0 ? ~queued : queued;
      const legM = roadmap.tangentM(directedArc, x, y, 1);
      if (queued < 0 && !roadmap.isTangentClear(start, directedArc)) continue;
      const exitOffsetM = roadmap.arcOffsetM(directedArc);
      const nodes = this.#nodes[directedArc]!;
      if (queued >= 0) {
        const node = nodes.reduce((a, b) => this.#costAtM([b], exitOffsetM) < this.#costAtM([a], exitOffsetM) ? b : a);
        return { costM, first: { node, exitOffsetM } };
      }
      const exactM = legM + this.#costAtM(nodes, exitOffsetM);
      if (exactM < Infinity) candidates.push(directedArc, exactM + directedArc * TIE_BREAK_M);
    }
    return undefined;
  }
}
