import type { Observation, Place } from "../../agent/mod.ts";
import { furnitureBeside, labelOf, layoutOfMap } from "../../scene/mod.ts";
import { roomOf } from "./questions.ts";

type View = Observation<"request" | "places" | "map">;

/** Such as `bed (by the bedside table), wardrobe`. A clue may name what stands beside the item's place. */
function furnitureText({ map }: View, places: readonly Place[]): string {
  const ids = new Set(places.map(({ id }) => id));
  const pieces = map.filter(({ id }) => ids.has(id));
  return [...Map.groupBy(pieces, labelOf)].map(([label, alike]) => {
    const beside = new Set(alike.flatMap((piece) => furnitureBeside(layoutOfMap(map), piece, pieces)).map(labelOf));
    return beside.size > 0 ? `${label} (by the ${[...beside].join(", ")})` : label;
  }).join(", ");
}

/** The home comes first, so that a server can reuse its work on it from one request to the next. */
export function stateFor(view: View): string {
  const rooms = [...Map.groupBy(view.places, roomOf)];
  const lines = rooms.map(([room, places]) => `In the ${room}: ${furnitureText(view, places)}.`);
  return `The furniture of my home.\n${lines.join("\n")}\n\n${view.request}`;
}
