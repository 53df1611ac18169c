import { type Bounds, boundsOf, boundsOfPoints, distanceM, type Point, round } from "../../geometry/mod.ts";
import { isPlace, type Room, roomAt, type Scene } from "../../scene/mod.ts";
import { overlaps, shorten } from "../web/plan.ts";
import type { Label } from "../web/plan_types.ts";

/** Of a capital letter, in label heights. */
const LETTER_WIDTH = 0.75;
const MAX_LETTERS = 22;
const SPOTS_ACROSS = 16;

/** Points all over a room's bounds, from the middle outward. */
function spotsIn({ points }: Room): Point[] {
  const [minX, minY, maxX, maxY] = boundsOfPoints(points);
  const middle: Point = [(minX + maxX) / 2, (minY + maxY) / 2];
  const shares = Array.from({ length: SPOTS_ACROSS - 1 }, (_, i) => (i + 1) / SPOTS_ACROSS);
  return shares.flatMap((across) =>
    shares.map((up): Point => [minX + across * (maxX - minX), minY + up * (maxY - minY)])
  )
    .sort((a, b) => distanceM(a, middle) - distanceM(b, middle));
}

/** Each room's name, on open floor if there is any, and never over the labels that are `taken`. */
export function roomLabels(scene: Scene, fontM: number, taken: readonly Bounds[]): Label[] {
  const { rooms = [], obstacles } = scene;
  const furniture = obstacles.filter(isPlace).map(boundsOf);
  return rooms.flatMap((room) => {
    const text = shorten(room.label.toUpperCase(), MAX_LETTERS);
    const halfM = text.length * LETTER_WIDTH * fontM / 2;
    const isClear = ([x, y]: Point, boxes: readonly Bounds[]): boolean =>
      !boxes.some((box) => overlaps(box, [x - halfM, y - 0.7 * fontM, x + halfM, y + 0.7 * fontM]));
    const spots = spotsIn(room)
      .filter(([x, y]) => [x - halfM, x + halfM].every((endX) => roomAt(scene, [endX, y]) === room))
      .filter((spot) => isClear(spot, taken));
    const at = spots.find((spot) => isClear(spot, furniture)) ?? spots.at(0);
    return at ? [{ text, at: [round(at[0], 3), round(at[1], 3)], isUpright: false, isRoom: true }] : [];
  });
}
