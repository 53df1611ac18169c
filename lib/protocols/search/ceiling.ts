import type { Place } from "../../agent/mod.ts";
import { besideWordings, inRoomWordings, notInRoomWordings, notOnWordings } from "../../task/search/clue_wordings.ts";
import { ITEM_LABELS, itemWeight } from "../../task/search/item_table.ts";
import { type ClueMeaning, isTrueOf, meaningsOf, sentencesOf, type Spot } from "../../task/search/language.ts";
import { HELD_OUT_LANGUAGE } from "../../task/search/language_held_out.ts";
import { TUNING_LANGUAGE } from "../../task/search/language_tuning.ts";
import { isKindOf } from "../../task/search/naming.ts";
import { bundledNeed } from "./recognition.ts";
import type { SearchView } from "./searcher.ts";
import { spotsOf } from "./spots.ts";
import { tableWeights } from "./table.ts";

type View = Pick<SearchView, "request" | "places" | "map">;

/** The clues of the suite `search` and of `scene cases`. */
const SINGLE_CLUES = [
  { relation: "in", isNegated: false, wordings: inRoomWordings },
  { relation: "in", isNegated: true, wordings: notInRoomWordings },
  { relation: "beside", isNegated: false, wordings: besideWordings },
  { relation: "on", isNegated: true, wordings: notOnWordings },
] as const;

/** The meaning of each sentence of a request that a bundled wording could have made for this home. */
export function readClues(request: string, spots: readonly Spot[]): ClueMeaning[] {
  const sentences = new Set(request.split(/(?<=\.) /));
  const isSaid = (wordingsFor: (count: number) => readonly string[]): boolean =>
    [1, 2].some((count) => wordingsFor(count).some((text) => sentences.has(text)));
  const several = [TUNING_LANGUAGE, HELD_OUT_LANGUAGE].flatMap((language) =>
    meaningsOf(language, spots).filter((meaning) => isSaid((count) => sentencesOf(language, meaning, count === 1)))
  );
  const single = SINGLE_CLUES.flatMap(({ relation, isNegated, wordings }) =>
    [...new Set(spots.flatMap(({ label, room }) => relation === "in" ? room ?? [] : label))]
      .filter((label) => isSaid((count) => wordings(label.toLowerCase(), count)))
      .map((label) => ({ relation, label, isNegated }))
  );
  // Some sentences are in both.
  return [...new Map([...several, ...single].map((meaning) => [JSON.stringify(meaning), meaning])).values()];
}

function itemsAskedFor(request: string): readonly string[] {
  const name = request.match(/^Find the ([^.]+)\./)?.[1] ?? "";
  return bundledNeed(request)?.labels ?? ITEM_LABELS.filter((label) => isKindOf(label, name));
}

/**
 * `search_ceiling` uses the table by which items are placed, for the items that fit, on the pieces that the clues
 * allow. It looks up the meaning of every bundled need and clue, so it is a ceiling and no rival. It is not told the
 * answer, and reads no words of your own.
 *
 * @reference Search
 */
export function ceilingWeights(view: View, left: readonly Place[]): number[] {
  const spotsById = spotsOf(view);
  const spots = [...spotsById.values()];
  const clues = readClues(view.request, spots);
  const items = itemsAskedFor(view.request);
  const known = left.map(({ label, room }) => items.reduce((sum, item) => sum + itemWeight(item, label, room), 0));
  const weights = known.some((weight) => weight > 0) ? known : tableWeights(view.request, left);
  const isAllowed = left.map(({ id }) => clues.every((clue) => isTrueOf(clue, spotsById.get(id)!, spots)));
  const allowed = weights.map((weight, i) => isAllowed[i] ? weight : 0);
  return allowed.some((weight) => weight > 0) ? allowed : isAllowed.map(Number);
}
