import FlatQueue from "flatqueue";
import { between, distanceM, norm, Path, type Point } from "../../geometry/mod.ts";
import type { LidarMap } from "./lidar_map.ts";

const NEIGHBOURS = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]] as const;
/** Weighting the heuristic makes the search several times as fast, and the path only slightly longer. */
const HEURISTIC_WEIGHT = 1.3;
/** Bounds the time of one search, at the price of missing a very long way round. */
const MAX_EXPANSIONS = 200_000;
/** The robot may be standing where the map says that it does not fit, and can leave such cells at this cost. */
const ESCAPE_COST = 30;
const ESCAPE_M = 0.3;

/** Where a plan may end. */
export interface PlanGoal {
  /** The straight distance still to go. */
  leftM(point: Point): number;
  isReached(point: Point, leftM: number): boolean;
}

interface Node {
  readonly cell: number;
  readonly leftM: number;
  costM: number;
  isDone: boolean;
  parent?: Node;
}

/** A* over a map, in which the unknown is free. Undefined if what is known leaves no way. */
export function planThroughUnknown(map: LidarMap, start: Point, goal: PlanGoal): Path | undefined {
  const first = map.cellAt(start);
  const nodes = new Map<number, Node>([[first, { cell: first, costM: 0, leftM: 0, isDone: false }]]);
  const open = new FlatQueue<Node>();
  const steps = NEIGHBOURS.map(([across, up]) => ({
    offset: across + up * map.columns,
    lengthM: map.cellM * norm(across, up),
  }));
  open.push(nodes.get(first)!, 0);
  for (let expansions = 0; open.length > 0 && expansions < MAX_EXPANSIONS;) {
    const node = open.pop()!;
    if (node.isDone) continue;
    node.isDone = true;
    expansions++;
    const { cell } = node;
    const center = map.centerOf(cell);
    if (cell !== first && goal.isReached(center, node.leftM)) {
      const points: Point[] = [];
      for (let at: Node | undefined = node; at; at = at.parent) points.push(map.centerOf(at.cell));
      return smooth(points.reverse());
    }
    if (map.cellAt(center) < 0) continue;
    const isEscaping = map.costAt(cell) === Infinity && distanceM(center, start) < ESCAPE_M;
    for (const { offset, lengthM } of steps) {
      const costM = node.costM + lengthM * Math.min(map.costAt(cell + offset), isEscaping ? ESCAPE_COST : Infinity);
      if (costM === Infinity) continue;
      let next = nodes.get(cell + offset);
      if (next && (next.isDone || costM >= next.costM)) continue;
      if (!next) {
        next = {
          cell: cell + offset,
          costM,
          leftM: goal.leftM(map.centerOf(cell + offset)),
          isDone: false,
          parent: node,
        };
        nodes.set(next.cell, next);
      }
      next.costM = costM;
      next.parent = node;
      open.push(next, costM + HEURISTIC_WEIGHT * next.leftM);
    }
  }
  return undefined;
}

function smooth(points: readonly Point[]): Path {
  return new Path(
    points.map((point, i) =>
      i === 0 || i === points.length - 1 ? point : between(point, between(points[i - 1], points[i + 1], 0.5), 2 / 3)
    ),
  );
}
