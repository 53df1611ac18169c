import { distanceM, hitPoints, type Point } from "../geometry/mod.ts";
import { deepFreeze, layoutOf, type Obstacle } from "../scene/mod.ts";
import { sweeperOf } from "./scan.ts";
import type { Sensor } from "./sensor.ts";

/** One hit is kept for each obstacle in each cell of this size. */
const CELL_M = 0.1;
/** Neighbouring hits on one obstacle, or on two walls, are joined up to this far apart. A wider gap may be a way through. */
const MAX_JOIN_M = 0.15;

interface Corner {
  readonly point: Point;
  readonly obstacle: Obstacle;
  readonly joinedTo: Set<Corner>;
}

/** The parts of the static obstacles that the lidar has hit, each as a line that carries its obstacle's facts. */
export class SeenParts {
  readonly #corners = new Map<Obstacle, Map<number, Corner>>();
  #parts: readonly Obstacle[] = Object.freeze([]);

  /** Adds a scan's hits, given with the obstacle that each is on. The list only grows, and is the same object until it does. */
  add(hits: readonly (Point | undefined)[], obstacleOf: (beam: number) => Obstacle | undefined): readonly Obstacle[] {
    const lines: Corner[][] = [];
    let before: Corner | undefined;
    hits.forEach((hit, beam) => {
      const obstacle = obstacleOf(beam);
      const corner = hit && obstacle && this.#cornerAt(hit, obstacle, lines);
      const isOneSurface = before?.obstacle === obstacle ||
        (before?.obstacle.kind === "wall" && obstacle?.kind === "wall");
      const isJoined = corner && isOneSurface && distanceM(hits[beam - 1]!, hit) <= MAX_JOIN_M;
      if (isJoined && before && before !== corner && !before.joinedTo.has(corner)) {
        before.joinedTo.add(corner);
        corner.joinedTo.add(before);
        if (lines.at(-1)?.length === 1 && lines.at(-1)![0] === corner) lines.pop();
        if (lines.at(-1)?.at(-1) === before) lines.at(-1)!.push(corner);
        else lines.push([before, corner]);
      }
      before = corner;
    });
    const added = lines.map((line) => {
      const { id, kind, label, z } = line[0].obstacle;
      const points = (line.length > 1 ? line : [line[0], line[0]]).map(({ point }) => point);
      return deepFreeze<Obstacle>({ id, kind, label, z, shape: "polyline", points });
    });
    if (added.length > 0) this.#parts = Object.freeze([...this.#parts, ...added]);
    return this.#parts;
  }

  /** A new corner starts a line of its own. */
  #cornerAt(point: Point, obstacle: Obstacle, lines: Corner[][]): Corner {
    const cell = Math.floor(point[0] / CELL_M) * 2 ** 20 + Math.floor(point[1] / CELL_M);
    return this.#corners.getOrInsertComputed(obstacle, () => new Map()).getOrInsertComputed(cell, () => {
      const corner = { point, obstacle, joinedTo: new Set<Corner>() };
      lines.push([corner]);
      return corner;
    });
  }
}

export const seen: Sensor<readonly Obstacle[]> = (setup) => {
  const { blocking } = layoutOf(setup.task.scene);
  const sweeper = sweeperOf(setup);
  const parts = new SeenParts();
  return {
    read: (moment) =>
      parts.add(hitPoints(sweeper.scanAt(moment), moment.believedPose), (beam) => blocking[sweeper.owners[beam]]),
  };
};
