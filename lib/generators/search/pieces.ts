import { centerOf } from "../../geometry/mod.ts";
import {
  furnitureBeside,
  isOnFloor,
  isPlace,
  layoutOf,
  roomAt,
  type Scene,
  withoutItemShapes,
} from "../../scene/mod.ts";

/** What a clue can say of a piece of furniture. */
export interface Piece {
  readonly id: string;
  readonly label?: string;
  readonly room?: string;
  readonly isOnFloor: boolean;
  /** The labels of the furniture that stands beside it. */
  readonly neighbours: readonly string[];
}

/** Every place that a search of the scene can look in. */
export function piecesOf(given: Scene): Piece[] {
  const scene = withoutItemShapes(given);
  const places = scene.obstacles.filter(isPlace).map((obstacle) => ({
    obstacle,
    room: roomAt(scene, centerOf(obstacle)),
  }));
  return places.map(({ obstacle, room }) => {
    const sameRoom = places.filter((other) => other.room === room).map((other) => other.obstacle);
    const neighbours = furnitureBeside(layoutOf(scene), obstacle, sameRoom).flatMap(({ label }) => label ?? []);
    return { id: obstacle.id, label: obstacle.label, room: room?.label, isOnFloor: isOnFloor(obstacle), neighbours };
  });
}
