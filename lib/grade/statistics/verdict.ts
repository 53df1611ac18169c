import { traitsOf } from "../../task/mod.ts";
import { type CaseValue, cluster, clusteredBy, unitsOf } from "./cases.ts";
import { clusteredMean, LEAST_UNITS } from "./intervals.ts";
import { type Difference, difference, differenceError, type Scale } from "./paired.ts";
import { tQuantile } from "./student_t.ts";

/** `same` means that the whole interval lies within the margin. */
export type Verdict = "better" | "worse" | "same" | "undecided";

/**
 * A difference in success, SPL or `twinAgreement` also says what it shows:
 * @reference Comparisons
 */
export interface JudgedDifference extends Difference {
  /**
   * `better` or `worse` if `p` is below {@link SIGNIFICANCE} and the mean is beyond the margin; `same` if the whole
   * interval lies within the margin; otherwise `undecided`.
   */
  readonly verdict: Verdict;
  /** If it is undecided, roughly how many more scenes would settle it; null if over 1,000 would be needed, or it has no interval. */
  readonly moreScenes: number | null;
}

/**
 * A judgement sets one arm against another on success and SPL.
 * @reference Comparisons
 */
export interface Judgement {
  /** That of success where it shows a difference, and otherwise that of SPL; in a search, SPL comes first. `same` needs both to be the same. */
  readonly verdict: Verdict;
  /** The metric behind the verdict; if that is undecided, the one that more scenes would settle. */
  readonly verdictOn: "success" | "spl";
  /** The difference in success. */
  readonly success: JudgedDifference;
  /** The difference in SPL. */
  readonly spl: JudgedDifference;
  /**
   * The difference in the share of answers that are the twin's. It has its own verdict, and no part in the one above.
   * Null unless both arms answer the same questions, and one of them can differ from its twin.
   */
  readonly twinAgreement?: JudgedDifference | null;
  /**
   * Whether success shows no difference and is at least {@link SATURATED_SUCCESS} for both arms, over
   * {@link LEAST_UNITS} units or more.
   */
  readonly isSaturated?: boolean;
}

/** The per-case differences between two arms. */
export interface Pairing {
  /** The metric that is judged first; by default, success. */
  readonly lead?: Judgement["verdictOn"];
  readonly success: readonly CaseValue[];
  readonly spl: readonly CaseValue[];
  readonly twinAgreement?: readonly CaseValue[];
  /** The lower of the two arms' success rates. */
  readonly leastSuccess?: number;
  /** The cases in which either arm arrived; by default, all. */
  readonly arrivals?: readonly CaseValue[];
}

export const DEFAULT_MARGIN = 0.02;
/** The size of the suite `fresh_homes`, and the cases in each of its scenes. */
const MAX_MORE_SCENES = 1000;
const CASES_PER_FRESH_HOME = 7;
/** Success is saturated where both arms reach this rate, over enough cases to show it. */
export const SATURATED_SUCCESS = 0.95;
export const SIGNIFICANCE = 0.05;
/** With this many standard errors to spare, a larger run gives a verdict four times in five. */
const POWER_Z = 0.84;

/** Nearly every search ends in success, so there it is SPL that tells arms apart. */
export function leadMetricOf(results: readonly { readonly task: string }[]): Judgement["verdictOn"] {
  return results.length > 0 && results.every(({ task }) => traitsOf(task).leadMetric === "spl") ? "spl" : "success";
}

/** Holm's correction for several comparisons. */
export function holm(ps: readonly number[]): number[] {
  const sorted = ps.toSorted((a, b) => a - b);
  const adjusted = (p: number): number =>
    Math.max(...sorted.map((other, rank) => other <= p ? other * (ps.length - rank) : 0));
  return ps.map((p) => Math.min(1, adjusted(p)));
}

function verdictOf({ mean, low, high, p }: Difference, margin: number): Verdict {
  if (low === null || high === null) return "undecided";
  if (p < SIGNIFICANCE && Math.abs(mean) > margin) return mean > 0 ? "better" : "worse";
  return low >= -margin && high <= margin ? "same" : "undecided";
}

/** Grows the run, with the same mean and spread, until the interval clears 0 or fits within the margin. */
function scenesToSettle(values: readonly CaseValue[], scale: Scale, margin: number): number | null {
  const clusters = cluster(values);
  if (clusters.length < LEAST_UNITS) return null;
  const size = Math.abs(clusteredMean(clusters).average);
  const widestHalf = size > margin ? size : margin - size;
  const casesPerScene = values.length / new Set(values.map(({ scene }) => scene)).size;
  const clustersPerScene = clusteredBy(values) === "scene"
    ? 1
    : Math.min(Math.round(casesPerScene), CASES_PER_FRESH_HOME);
  const errorWith = differenceError(values, scale);
  for (let more = 1; more <= MAX_MORE_SCENES; more = Math.ceil(more * 1.1)) {
    const grown = clusters.length + more * clustersPerScene;
    const error = errorWith(grown / clusters.length);
    if ((tQuantile(grown - 1) + POWER_Z) * error <= widestHalf) return Number(more.toPrecision(2));
  }
  return null;
}

/** Failures all score 0, so without some arrivals SPL shows no spread, and is as unsure as success. */
function splScale({ spl, arrivals = spl }: Pairing): Scale {
  return unitsOf(arrivals).length < LEAST_UNITS ? "rate" : "score";
}

function judgeMetric(family: readonly (readonly [readonly CaseValue[], Scale])[], margin: number): JudgedDifference[] {
  const differences = family.map(([values, scale]) => difference(values, scale));
  return holm(differences.map(({ p }) => p)).map((p, i) => {
    const corrected = { ...differences[i], p };
    const verdict = verdictOf(corrected, margin);
    const moreScenes = verdict === "undecided" ? scenesToSettle(...family[i], margin) : null;
    return { ...corrected, verdict, moreScenes };
  });
}

export function isDifferent({ verdict }: { readonly verdict?: Verdict }): boolean {
  return verdict === "better" || verdict === "worse";
}

function decidingMetric(
  both: Pick<Judgement, "success" | "spl">,
  margin: number,
  lead: Pairing["lead"] = "success",
): Judgement["verdictOn"] {
  if (both[lead].low === null) return lead;
  const metrics = lead === "spl" ? ["spl", "success"] as const : ["success", "spl"] as const;
  const differing = metrics.find((metric) => isDifferent(both[metric]));
  const open = metrics.filter((metric) => both[metric].verdict === "undecided")
    .sort((a, b) => (both[a].moreScenes ?? MAX_MORE_SCENES) - (both[b].moreScenes ?? MAX_MORE_SCENES));
  // One difference is enough for a verdict, while `same` has to wait for both metrics.
  return differing ?? open.find((metric) => Math.abs(both[metric].mean) > margin) ?? open.at(-1) ?? lead;
}

/** Judges a family of comparisons, with Holm's correction across it. Each must have a case. */
export function judge(family: readonly Pairing[], margin: number): Judgement[] {
  const successes = judgeMetric(family.map(({ success }) => [success, "rate"]), margin);
  const spls = judgeMetric(family.map((pairing) => [pairing.spl, splScale(pairing)]), margin);
  const answering = family.filter(({ twinAgreement }) => twinAgreement?.length);
  const agreements = judgeMetric(answering.map(({ twinAgreement }) => [twinAgreement!, "score"]), margin);
  return family.map((pairing, i) => {
    const { lead, success, leastSuccess = 0 } = pairing;
    const both = { success: successes[i], spl: spls[i] };
    const verdictOn = decidingMetric(both, margin, lead);
    const twinAgreement = agreements[answering.indexOf(pairing)] ?? null;
    const isSaturated = leastSuccess >= SATURATED_SUCCESS && unitsOf(success).length >= LEAST_UNITS &&
      !isDifferent(both.success);
    return { verdict: both[verdictOn].verdict, verdictOn, ...both, twinAgreement, isSaturated };
  });
}
