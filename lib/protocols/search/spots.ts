import { furnitureBeside, labelOf, layoutOfMap } from "../../scene/mod.ts";
import type { Spot } from "../../task/search/language.ts";
import type { SearchView } from "./searcher.ts";

/** By the id of each place. */
export function spotsOf({ map, places }: Pick<SearchView, "places" | "map">): Map<string, Spot> {
  const pieces = new Map(map.map((piece) => [piece.id, piece]));
  return new Map(places.map(({ id, label, room }) => {
    const sameRoom = places.filter((other) => other.room === room).map((other) => pieces.get(other.id)!);
    const neighbours = furnitureBeside(layoutOfMap(map), pieces.get(id)!, sameRoom).map(labelOf);
    return [id, { label, room, neighbours }];
  }));
}
