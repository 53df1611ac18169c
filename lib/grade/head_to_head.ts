import { isDeepStrictEqual } from "node:util";
import { type Arm, sharesConditions } from "../recording/mod.ts";
import type { Result } from "./metrics/episode_metrics.ts";
import { caseDifferences, caseValues } from "./statistics/cases.ts";
import { mean, present } from "./statistics/descriptive.ts";
import { judge, type Judgement, leadMetricOf, type Pairing } from "./statistics/verdict.ts";
import { type AskedArm, canCompareAgreement, withOwnAgreement } from "./twin_agreement.ts";

/** An arm set against its twin, a baseline or another requested arm, on the same episodes. */
export interface Comparison extends Judgement {
  /** The other arm. */
  readonly against: string;
  /** Whether the user asked for both arms. The p-values of these comparisons have Holm's correction across them. */
  readonly isRequested: boolean;
  /** The share of the arm's decisions at which the other would have moved the same way. */
  readonly agreement: number | null;
}

type Pair = readonly [Arm, Arm];

/** With more requested arms than this, each is compared with the first alone. */
const MOST_ARMS_FOR_ALL_PAIRS = 4;

function isSameDriver(a: Arm, b: Arm): boolean {
  return a.agent === b.agent && a.model === b.model && a.errorRate === b.errorRate &&
    isDeepStrictEqual(a.options, b.options);
}

/** The requested arms that meet, the earlier one first. Across a sweep, an arm meets itself at the first value. */
function requestedPairs(arms: readonly Arm[]): Pair[] {
  const requested = arms.filter(({ isRequested }) => isRequested);
  return requested.flatMap((arm) => {
    const peers = requested.filter((other) => sharesConditions(arm, other));
    const earlier = peers.slice(0, peers.indexOf(arm));
    const rivals = peers.length > MOST_ARMS_FOR_ALL_PAIRS ? earlier.slice(0, 1) : earlier;
    const origin = requested.find((other) => isSameDriver(arm, other))!;
    return [...rivals, ...peers.includes(origin) ? [] : [origin]].map((other): Pair => [other, arm]);
  });
}

function pairing([a, b]: readonly AskedArm[], own: readonly Result[], other: readonly Result[]): Pairing {
  const successRate = (results: readonly Result[]): number =>
    mean(caseValues(results, ({ success }) => success).map(({ value }) => value)) ?? 0;
  return {
    lead: [own, other].some((results) => leadMetricOf(results) === "spl") ? "spl" : "success",
    success: caseDifferences(own, other, ({ success }) => success),
    spl: caseDifferences(own, other, ({ spl }) => spl),
    twinAgreement: canCompareAgreement(a, b)
      ? caseDifferences(withOwnAgreement(a, own), withOwnAgreement(b, other), ({ twinAgreement }) => twinAgreement)
      : [],
    leastSuccess: Math.min(successRate(own), successRate(other)),
  };
}

/** Each arm's comparisons, by its name: its twin first, then the baselines, then the other requested arms. */
export function headToHead(
  arms: readonly AskedArm[],
  resultsOf: (arm: string) => readonly Result[],
  margin: number,
): Map<string, Comparison[]> {
  const byName = new Map(arms.map((arm) => [arm.name, arm]));
  const pairingOf = (a: string, b: string): Pairing =>
    pairing([byName.get(a)!, byName.get(b)!], resultsOf(a), resultsOf(b));
  const family = requestedPairs(arms).map(([a, b]) => [a.name, b.name])
    .filter(([a, b]) => pairingOf(a, b).success.length > 0);
  const requested = new Map<string, Map<string, Judgement>>();
  for (const pairs of [family.map((pair) => pair.toReversed()), family]) {
    judge(pairs.map(([a, b]) => pairingOf(a, b)), margin).forEach((judgement, i) =>
      requested.getOrInsert(pairs[i][0], new Map()).set(pairs[i][1], judgement)
    );
  }
  const comparisonsOf = (arm: Arm): Comparison[] => {
    if (arm.isBaseline && !arm.isRequested) return [];
    const rivals = requested.get(arm.name) ?? new Map<string, Judgement>();
    const baselines = arms.filter((other) => other.isBaseline && other !== arm && sharesConditions(arm, other));
    const others = new Set(present([arm.twin, ...baselines.map(({ name }) => name), ...rivals.keys()]));
    return [...others].filter((name) => byName.has(name)).flatMap((against) => {
      const paired = pairingOf(arm.name, against);
      if (paired.success.length === 0) return [];
      const agreement = mean(present(resultsOf(arm.name).map((result) => result.agreement[against])));
      const judgement = rivals.get(against) ?? judge([paired], margin)[0];
      return [{ against, isRequested: rivals.has(against), ...judgement, agreement }];
    });
  };
  return new Map(arms.map((arm) => [arm.name, comparisonsOf(arm)]));
}
