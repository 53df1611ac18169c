import type { Place } from "../../agent/mod.ts";
import { ITEM_LABELS, itemWeight } from "../../task/search/item_table.ts";

/** Longer labels come first, so that "butter knife" is not read as "knife". */
const ITEM_PATTERN = new RegExp(`\\b(${ITEM_LABELS.toSorted((a, b) => b.length - a.length).join("|")})s?\\b`);

/**
 * The knowledge of `usual_places`: ProcTHOR's table summed over all items, which says how usual it is for anything at
 * all to lie on a piece.
 *
 * @reference Search
 */
export function usualWeight({ label, room }: Pick<Place, "label" | "room">): number {
  return ITEM_LABELS.reduce((sum, item) => sum + itemWeight(item, label, room), 0);
}

/**
 * The knowledge of `item_table`: that table's weight of each piece for the first item that a request names, or else the
 * usual weights. Items are placed by this table, so it is near the ceiling for `named`.
 *
 * @reference Search
 */
export function tableWeights(request: string, spots: readonly Pick<Place, "label" | "room">[]): number[] {
  const item = request.toLowerCase().match(ITEM_PATTERN)?.[1];
  const weights = spots.map(({ label, room }) => item ? itemWeight(item, label, room) : 0);
  return weights.some((weight) => weight > 0) ? weights : spots.map(usualWeight);
}
