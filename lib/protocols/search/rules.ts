/** A searcher of plain rules, written from the `tuning` half of `search_large` alone. It is frozen. */

import type { Place } from "../../agent/mod.ts";
import { itemWeight } from "../../task/search/item_table.ts";
import { type ClueMeaning, isTrueOf } from "../../task/search/language.ts";
import { TUNING_LANGUAGE } from "../../task/search/language_tuning.ts";
import type { SearchView } from "./searcher.ts";
import { spotsOf } from "./spots.ts";

const { items, needs, rooms, furniture } = TUNING_LANGUAGE;
const FILLER = /^(a|an|the|it|is|i|we|to|in|on|of|for|that|with|and|or|my|me|our|any|find|something|where|room|piece)$/;
const NEGATION = /\b(not|no|never|nothing|nowhere|\w+n't|skip|ignore|wrong|waste|out|anywhere but)\b/;
const DOUBLE_NEGATION = /\b(except|forget|leave|no distance|not far|nowhere but|n't look anywhere but)\b/;
/** A rule may misread a clue, so a piece that a clue rules out keeps this share of its weight. */
const DOUBT = 0.15;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z]+/g)?.filter((word) => !FILLER.test(word)).map((word) => word.slice(0, 5)) ??
    [];
}

/** The choice of which a text has the most words, by count times share, if that comes to `least`. */
function bestMatch<T>(text: string, choices: readonly (readonly [T, string])[], least: number): T | undefined {
  const words = wordsOf(text);
  const scoreOf = (own: string[]): number => own.filter((word) => words.includes(word)).length ** 2 / own.length;
  const scores = choices.map(([, phrase]) => scoreOf(wordsOf(phrase)));
  return Math.max(...scores) >= least ? choices[scores.indexOf(Math.max(...scores))][0] : undefined;
}

function readClue(sentence: string): ClueMeaning[] {
  const named = Object.entries({ ...rooms, ...furniture }).sort(([a], [b]) => b.length - a.length);
  const label = named.find(([label]) => new RegExp(`\\b${label}\\b`).test(sentence))?.[0] ??
    bestMatch(sentence, named.flatMap(([label, names]) => names.map((name) => [label, name] as const)), 0.5);
  if (!label) return [];
  const isNegated = NEGATION.test(sentence) && !DOUBLE_NEGATION.test(sentence);
  if (label in rooms) return [{ relation: "in", label, isNegated }];
  if (/\broom\b/.test(sentence)) return [{ relation: "with", label, isNegated }];
  return [{ relation: /\b(beside|next to|by|near|distance)\b/.test(sentence) ? "beside" : "on", label, isNegated }];
}

/**
 * `search_rules` weighs by where the tuning items lie, matches a need by shared words, and reads clues by keyword. Its
 * rules were written from `tuning` alone, and then frozen.
 *
 * @reference Search
 */
export function ruleWeights(view: SearchView, left: readonly Place[]): number[] {
  const request = view.request.toLowerCase();
  const name = request.match(/^find the ([^.]+)\./)?.[1];
  const need = bestMatch(request, needs.map(({ labels, request }) => [labels, request] as const), 1);
  const wanted = name ? items.filter((item) => name.endsWith(item)) : need ?? [];
  const clues = name ? request.split(". ").slice(1).flatMap(readClue) : [];
  const spots = spotsOf(view);
  const all = [...spots.values()];
  return left.map(({ id, label, room }) => {
    const meanOf = (some: readonly string[]): number =>
      some.reduce((sum, item) => sum + itemWeight(item, label, room) / some.length, 0);
    const broken = clues.filter((clue) => !isTrueOf(clue, spots.get(id)!, all));
    return (meanOf(wanted) + DOUBT * meanOf(items) + 1e-4) * DOUBT ** broken.length;
  });
}
