import { isDeepStrictEqual } from "node:util";
import { usesServer } from "../model/mod.ts";
import { type Arm, sharesConditions } from "../recording/mod.ts";
import type { Result } from "./metrics/episode_metrics.ts";
import { caseDifferences, caseValues } from "./statistics/cases.ts";
import { mean, present } from "./statistics/descriptive.ts";
import { judge, type Judgement, leadMetricOf, type Pairing } from "./statistics/verdict.ts";
import { type AskedArm, canCompareAgreement, withOwnAgreement } from "./twin_agreement.ts";

/**
 * Each of an arm's `comparisons` in `summary.json` is a judgement against another arm on the same episodes, with these
 * fields too:
 * @reference Comparisons
 */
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

/** The models against each baseline, and the models against their blind selves. Each is corrected as a family. */
function controlFamilies(arms: readonly Arm[]): Pair[][] {
  // An agent with a blind self brings a model of its own, if it uses no server.
  const hasBlindSelf = ({ name }: Arm): boolean => arms.some(({ blindOf }) => blindOf === name);
  const models = arms.filter((arm) => arm.isRequested && (usesServer(arm) || hasBlindSelf(arm)));
  const againstBlind = arms.flatMap((model) =>
    arms.filter(({ blindOf }) => blindOf === model.name).map((blind): Pair => [model, blind])
  );
  const againstBaselines = arms.filter(({ isBaseline }) => isBaseline).map((baseline) =>
    models.filter((model) => sharesConditions(model, baseline)).map((model): Pair => [model, baseline])
  );
  return [againstBlind, ...againstBaselines];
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
    arrivals: caseValues([...own, ...other], ({ success }) => success || null),
  };
}

/**
 * Each arm is compared with its twin, each baseline, its blind self and the other requested arms, or only the first of
 * those if there are more than {@link MOST_ARMS_FOR_ALL_PAIRS}. Across a sweep, it also meets itself at the first
 * value. Holm's correction is applied within each of these families: the requested arms against each other, the models
 * against one baseline, and the models against their blind selves. An agent that calls no server counts as a model if
 * it has a blind self.
 * @reference Statistics
 */
export function headToHead(
  arms: readonly AskedArm[],
  resultsOf: (arm: string) => readonly Result[],
  margin: number,
): Map<string, Comparison[]> {
  const byName = new Map(arms.map((arm) => [arm.name, arm]));
  const pairingOf = (a: string, b: string): Pairing =>
    pairing([byName.get(a)!, byName.get(b)!], resultsOf(a), resultsOf(b));
  const judgeFamilies = (families: readonly (readonly Pair[])[]): Map<string, Map<string, Judgement>> => {
    const judged = new Map<string, Map<string, Judgement>>();
    for (const family of families) {
      const pairs = family.map(([a, b]) => ({ own: a.name, other: b.name, paired: pairingOf(a.name, b.name) }))
        .filter(({ paired }) => paired.success.length > 0);
      judge(pairs.map(({ paired }) => paired), margin).forEach((judgement, i) =>
        judged.getOrInsert(pairs[i].own, new Map()).set(pairs[i].other, judgement)
      );
    }
    return judged;
  };
  const family = requestedPairs(arms);
  const requested = judgeFamilies([family.map(([a, b]): Pair => [b, a]), family]);
  const controlled = judgeFamilies(controlFamilies(arms));
  const comparisonsOf = (arm: Arm): Comparison[] => {
    if (arm.blindOf || (arm.isBaseline && !arm.isRequested)) return [];
    const rivals = requested.get(arm.name) ?? new Map<string, Judgement>();
    const controls = controlled.get(arm.name) ?? new Map<string, Judgement>();
    const baselines = arms.filter((other) => other.isBaseline && other !== arm && sharesConditions(arm, other));
    const others = new Set(
      present([arm.twin, ...baselines.map(({ name }) => name), ...controls.keys(), ...rivals.keys()]),
    );
    return [...others].filter((name) => byName.has(name)).flatMap((against) => {
      const paired = pairingOf(arm.name, against);
      if (paired.success.length === 0) return [];
      const agreement = mean(present(resultsOf(arm.name).map((result) => result.agreement[against])));
      const judgement = rivals.get(against) ?? controls.get(against) ?? judge([paired], margin)[0];
      return [{ against, isRequested: rivals.has(against), ...judgement, agreement }];
    });
  };
  return new Map(arms.map((arm) => [arm.name, comparisonsOf(arm)]));
}
