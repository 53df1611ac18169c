import type { Place } from "../../agent/mod.ts";
import { labelKey } from "../../task/search/item_table.ts";
import { NEEDS } from "../../task/search/needs.ts";

/** Whether a searcher is to declare its arrival at a place. It never is where entering is enough. */
export function holdsWhatIsAsked(request: string, { hasNamedItem, items }: Place): boolean {
  if (hasNamedItem === undefined) return false;
  const need = NEEDS.find((one) => one.request === request);
  if (!need) return hasNamedItem;
  return items.some((label) => need.labels.map(labelKey).includes(labelKey(label)));
}

/** The rule in a run that naveval 0.3 began: the request's first sentence ends in "the" and an item's label. */
export function heldWhatIsAskedBefore04(request: string, { items }: Place): boolean {
  return items.some((label) =>
    new RegExp(`^[^.!?]* the ([^.!?]+ or )?${RegExp.escape(label)}( or [^.!?]+)?([.!?]|$)`, "i").test(request)
  );
}
