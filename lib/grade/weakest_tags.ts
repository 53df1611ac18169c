import { traitsOf } from "../task/mod.ts";
import { type Result, SET_TAGS } from "./metrics/episode_metrics.ts";
import { caseKey, type CaseValue, caseValues, cluster } from "./statistics/cases.ts";
import { mean } from "./statistics/descriptive.ts";
import { LEAST_UNITS } from "./statistics/intervals.ts";
import { differenceError, type Scale } from "./statistics/paired.ts";
import { tPValue } from "./statistics/student_t.ts";
import { DEFAULT_MARGIN, SIGNIFICANCE } from "./statistics/verdict.ts";

/** Where one arm scores lowest, beside the rest of its cases. */
export interface WeakestTags {
  /** Several if they tie, and none if the rest score about the same. */
  readonly tags: readonly string[];
  /** Whether they are its task's kinds of request. */
  readonly areKinds: boolean;
  readonly cases: number;
  readonly score: number;
  readonly otherCases: number;
  readonly otherScore: number;
  /** Whether the gap is beyond chance, given how many tags were looked at. */
  readonly isClear: boolean;
}

/** Nothing is said of a tag with fewer cases, or with fewer that lack it. */
const LEAST_CASES = 3;
/** A gap that may be chance is worth telling only if it is larger. */
const LEAST_UNCLEAR_GAP = 0.05;

function meanOf(values: readonly CaseValue[]): number {
  return mean(values.map(({ value }) => value)) ?? 0;
}

/** From a t test of two groups with unequal spreads, on the degrees of freedom of the smaller. */
function gapPValue(own: readonly CaseValue[], others: readonly CaseValue[], scale: Scale): number {
  const clusters = Math.min(cluster(own).length, cluster(others).length);
  if (clusters < LEAST_UNITS) return 1;
  const error = Math.hypot(differenceError(own, scale)(1), differenceError(others, scale)(1));
  return error === 0 ? 0 : tPValue((meanOf(others) - meanOf(own)) / error, clusters - 1);
}

/** Looks through one arm's results by kind of request, or by tag where there are no kinds. Undefined for too few. */
export function weakestTags(results: readonly Result[], metric: "success" | "spl"): WeakestTags | undefined {
  const values = caseValues(results, (result) => result[metric]);
  const tagsByCase = new Map(results.map((result) => [caseKey(result), result.tags]));
  const split = (tags: readonly string[]): [CaseValue[], CaseValue[]] => {
    const has = (value: CaseValue): boolean => tagsByCase.get(caseKey(value))!.some((tag) => tags.includes(tag));
    return [values.filter(has), values.filter((value) => !has(value))];
  };
  const kinds = new Set(results.flatMap(({ task, tags }) => traitsOf(task).kinds.filter((one) => tags.includes(one))));
  const areKinds = kinds.size > 1;
  const named = areKinds ? kinds : new Set(results.flatMap(({ tags }) => tags)).difference(new Set(SET_TAGS));
  const candidates = [...named].filter((tag) => split([tag]).every(({ length }) => length >= LEAST_CASES));
  // A kind that was too rare to judge might be the worst.
  if (candidates.length === 0 || (areKinds && candidates.length < kinds.size)) return undefined;
  const scores = candidates.map((tag) => meanOf(split([tag])[0]));
  const lowest = Math.min(...scores);
  const tags = candidates.filter((_, i) => scores[i] - lowest <= DEFAULT_MARGIN);
  const [own, others] = split(tags);
  const isClear = gapPValue(own, others, metric === "spl" ? "score" : "rate") * candidates.length < SIGNIFICANCE;
  const leastGap = isClear ? DEFAULT_MARGIN : LEAST_UNCLEAR_GAP;
  const isLower = others.length >= LEAST_CASES && meanOf(others) - meanOf(own) > leastGap;
  return {
    tags: isLower ? tags : [],
    areKinds,
    cases: own.length,
    score: meanOf(own),
    otherCases: others.length,
    otherScore: meanOf(others),
    isClear,
  };
}
