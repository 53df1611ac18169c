import { centerOf } from "../../geometry/mod.ts";
import type { Random } from "../../random/mod.ts";
import { isPlace, type Item, labelOf, roomAt, type Scene, slug } from "../../scene/mod.ts";
import { ITEM_LABELS, itemWeight } from "../../task/mod.ts";

/** The weight of a room where an item is usual. There, a piece holds it with ProcTHOR's own chance. */
const USUAL_ROOM_WEIGHT = 2;

/** Draws for each item and each piece apart, so a home may have several of an item, or none. */
export function drawItems(random: Random, home: Scene): Item[] {
  const places = home.obstacles.filter(isPlace).map((piece) => ({
    id: piece.id,
    label: labelOf(piece),
    room: roomAt(home, centerOf(piece))?.label ?? null,
  }));
  return ITEM_LABELS.flatMap((label) => {
    const holders = places.filter((place) => random() < itemWeight(label, place.label, place.room) / USUAL_ROOM_WEIGHT);
    return holders.map(({ id }, i) => ({ id: `${slug(label, "item")}_${i + 1}`, label, on: id }));
  });
}
