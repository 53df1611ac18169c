import { centerOf } from "../../geometry/mod.ts";
import { isPlace, labelOf, type Obstacle, roomAt, type Scene } from "../../scene/mod.ts";

const numbersByScene = new WeakMap<Scene, Map<Obstacle, number>>();

function roomLabel(scene: Scene, piece: Obstacle): string | undefined {
  return roomAt(scene, centerOf(piece))?.label;
}

function numbersIn(scene: Scene): Map<Obstacle, number> {
  const wordsOf = (piece: Obstacle): string => JSON.stringify([labelOf(piece), roomLabel(scene, piece)]);
  const alike = [...Map.groupBy(scene.obstacles.filter(isPlace), wordsOf).values()].filter(({ length }) => length > 1);
  return new Map(alike.flatMap((pieces) => pieces.map((piece, i) => [piece, i + 1] as const)));
}

/** A piece's label, with a number if another has the same label in a room of the same name. */
export function numberedLabel(scene: Scene, piece: Obstacle): string {
  const number = numbersByScene.getOrInsertComputed(scene, numbersIn).get(piece);
  return number ? `${labelOf(piece)} ${number}` : labelOf(piece);
}

/** A name that no other piece of the scene has, such as "bed 2, bedroom". */
export function pieceName(scene: Scene, piece: Obstacle): string {
  return [numberedLabel(scene, piece), roomLabel(scene, piece)].filter(Boolean).join(", ");
}
