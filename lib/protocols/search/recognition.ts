import type { Place } from "../../agent/mod.ts";
import { labelKey } from "../../task/search/item_table.ts";
import { HELD_OUT_LANGUAGE } from "../../task/search/language_held_out.ts";
import { type Need, NEEDS } from "../../task/search/needs.ts";

export function bundledNeed(request: string): Need | undefined {
  return [...NEEDS, ...HELD_OUT_LANGUAGE.needs].find((need) => need.request === request);
}

/**
 * Whether a searcher is to declare its arrival at a place. It does at the first that `hasNamedItem`, or that holds what
 * meets a bundled `by_need` sentence. It never does where entering is enough. A blind arm cannot recognise the item, so
 * it succeeds on entering, even where others must declare.
 *
 * @reference Search
 */
export function holdsWhatIsAsked(request: string, { hasNamedItem, items }: Place): boolean {
  if (hasNamedItem === undefined) return false;
  const need = bundledNeed(request);
  if (!need) return hasNamedItem;
  return items.some((label) => need.labels.map(labelKey).includes(labelKey(label)));
}

/** The rule in a run that naveval 0.3 began: the request's first sentence ends in "the" and an item's label. */
export function heldWhatIsAskedBefore04(request: string, { items }: Place): boolean {
  return items.some((label) =>
    new RegExp(`^[^.!?]* the ([^.!?]+ or )?${RegExp.escape(label)}( or [^.!?]+)?([.!?]|$)`, "i").test(request)
  );
}
