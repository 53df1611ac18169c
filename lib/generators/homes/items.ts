import { centerOf } from "../../geometry/mod.ts";
import type { Random } from "../../random/mod.ts";
import { isPlace, type Item, labelOf, roomAt, type Scene, slug } from "../../scene/mod.ts";
import { ITEM_LABELS, itemWeight } from "../../task/mod.ts";

/** The weight of a room where an item is usual. There, a piece holds it with ProcTHOR's own chance. */
const USUAL_ROOM_WEIGHT = 2;

/**
 * Each piece holds each kind of item with ProcTHOR's chance for that pair, so a home may have several of an item, or
 * none. The chance is halved in a room where ProcTHOR gives the item half weight, and is 0 where it gives none.
 * Furniture and rooms that ProcTHOR lacks count as the nearest kind that it has, such as a sideboard as a dresser, or
 * else hold nothing.
 *
 * @reference Generated scenes
 */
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
