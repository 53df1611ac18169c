import { centerOf, type GoalRegion } from "../../geometry/mod.ts";
import { isPlace, layoutOf, type Obstacle, roomAt, type Scene, withoutItemShapes } from "../../scene/mod.ts";
import { isFurniture } from "../difficulty.ts";

/** What a clue can say of a piece of furniture. */
export interface Piece {
  readonly id: string;
  readonly label?: string;
  readonly room?: string;
  readonly isOnFloor: boolean;
  /** The labels of the furniture that stands beside it. */
  readonly neighbours: readonly string[];
}

/** The widest gap between two pieces that stand beside each other. */
const BESIDE_M = 0.5;
/** What begins higher than this hangs on a wall, or stands on something else. */
const FLOOR_M = 0.2;

function isOnFloor({ z }: Obstacle): boolean {
  return (z?.[0] ?? 0) <= FLOOR_M;
}

/** It may overstate the gap between turned pieces, which loses a clue but never makes a false one. */
function isBeside(one: GoalRegion, other: GoalRegion): boolean {
  const [minX, minY, maxX, maxY] = one.bounds;
  if (other.bounds[0] > maxX || other.bounds[1] > maxY || other.bounds[2] < minX || other.bounds[3] < minY) {
    return false;
  }
  const ownEdge = one.nearestPoint(...other.center);
  return one.contains(...other.nearestPoint(...ownEdge));
}

/** Every place that a search of the scene can look in. */
export function piecesOf(given: Scene): Piece[] {
  const scene = withoutItemShapes(given);
  const places = scene.obstacles.filter(isPlace).map((obstacle) => ({
    obstacle,
    room: roomAt(scene, centerOf(obstacle)),
    region: layoutOf(scene).regionAround(obstacle, BESIDE_M),
  }));
  const standing = places.filter(({ obstacle }) => isFurniture(obstacle) && isOnFloor(obstacle));
  return places.map(({ obstacle, room, region }) => {
    const { id, label } = obstacle;
    const others = standing.filter((other) => other.obstacle.label !== label && other.room === room);
    const neighbours = others.filter((other) => isBeside(region, other.region)).flatMap((other) =>
      other.obstacle.label ?? []
    );
    return { id, label, room: room?.label, isOnFloor: isOnFloor(obstacle), neighbours };
  });
}
