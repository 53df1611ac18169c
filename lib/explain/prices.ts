import { round } from "../geometry/mod.ts";
import {
  caseDifferences,
  caseValues,
  cluster,
  type Clusters,
  difference,
  type Estimate,
  leadMetricOf,
  meanEstimate,
  present,
  rateEstimate,
  type Result,
  sampleEvenly,
  type Scale,
} from "../grade/mod.ts";
import type { Twin } from "../model/mod.ts";
import type { Arm, EpisodeKey, RunFolder } from "../recording/mod.ts";
import { doubtsOf, faultOf, heldAnswersOf, partsOf } from "./faults.ts";
import {
  addsUp,
  type Costs,
  countErrors,
  type CurvePoint,
  errorRateOf,
  type ExplainedArm,
  findPatterns,
  groupPatterns,
  type Mistake,
} from "./findings/mod.ts";
import { readSamples } from "./samples.ts";
import { describeMistake, worstEpisodes } from "./describe.ts";
import type { Flaws, TrialScore } from "./trial.ts";

/** Drives episodes with several flawed twins, and gives each twin's scores. */
export type TrialRunner = (episodes: readonly EpisodeKey[], twins: readonly Flaws[]) => Promise<TrialScore[][]>;

/**
 * Of a larger run, this many evenly spaced episodes are used. More would take minutes and narrow the intervals little.
 * @reference explain
 */
const MAX_EPISODES = 200;
/**
 * This many of the commonest mistakes are priced.
 * @reference explain
 */
const MAX_FINDINGS = 8;
const CURVE_RATES = [0.05, 0.1, 0.2, 0.4];

function costsOf(twin: readonly TrialScore[], flawed: readonly TrialScore[]): Costs {
  const cost = (metric: "success" | "spl", scale: Scale): Estimate => {
    const { mean, low, high } = difference(caseDifferences(twin, flawed, (score) => score[metric]), scale);
    return { mean, low, high };
  };
  return { successCost: cost("success", "rate"), splCost: cost("spl", "score") };
}

function curvePoint(errorRate: number, scores: readonly TrialScore[]): CurvePoint {
  const clusters = (metric: "success" | "spl"): Clusters => cluster(caseValues(scores, (score) => score[metric]));
  return { errorRate, success: rateEstimate(clusters("success")), spl: meanEstimate(clusters("spl")) };
}

function bySplCost(a: Costs, b: Costs): number {
  return round(b.splCost.mean - a.splCost.mean, 9) || b.successCost.mean - a.successCost.mean;
}

/** Finds an arm's mistakes, and prices each by having its twin make it. */
export async function explainArm(
  run: RunFolder,
  arm: Arm,
  twin: Twin,
  scored: readonly Result[],
  drive: TrialRunner,
): Promise<ExplainedArm> {
  const own = sampleEvenly(scored, MAX_EPISODES).map(({ scene, case: id, seed, success, spl }): TrialScore => ({
    arm: arm.name,
    scene,
    case: id,
    seed,
    success: success!,
    spl: spl!,
  }));
  const swept = present(run.manifest.arms.filter(({ agent }) => agent === arm.agent).map((other) => other.errorRate));
  const fixedRates = [...new Set([0, ...swept.length > 1 ? swept : CURVE_RATES])];
  const earlyTwins = fixedRates.map((errorRate) => ({ errorRate }));
  // Other threads drive the twins that do not depend on the model, while this one looks for its mistakes.
  const drivingEarly = drive(own, earlyTwins);
  const samples = readSamples(run, own, twin);
  const mistakes = groupPatterns(findPatterns(samples), samples).slice(0, MAX_FINDINGS);
  const errorRate = errorRateOf(countErrors([...samples.values()].flat()));
  const earlyScores = await drivingEarly;
  const [flawless] = earlyScores;

  const atOwnRate = fixedRates.includes(round(errorRate, 3)) ? [] : [{ errorRate: round(errorRate, 3) }];
  const atRandom = [...earlyTwins.slice(1), ...atOwnRate].sort((a, b) => a.errorRate - b.errorRate);
  const held = heldAnswersOf(flawless).map((one) => ({ held: one }));
  const parts = new Map(mistakes.map((mistake) => [mistake, partsOf(mistake)]));
  const acting = new Map(
    [...mistakes, ...parts.values()].flat().map((mistake) => [mistake, { faults: [faultOf(mistake, samples)] }]),
  );
  const doubting = { faults: doubtsOf(samples) };
  const all = { faults: mistakes.flatMap((mistake) => acting.get(mistake)!.faults) };
  const twins: Flaws[] = [...atOwnRate, ...held, ...acting.values()];
  if (doubting.faults.length > 0) twins.push(doubting);
  if (mistakes.length > 1) twins.push(all);
  const scores = [...earlyScores, ...await drive(own, twins)];
  const scoresWith = (flaws: Flaws): TrialScore[] => scores[[...earlyTwins, ...twins].indexOf(flaws)];
  const priceOf = (mistake: Mistake): Costs => costsOf(flawless, scoresWith(acting.get(mistake)!));

  const findings = [...parts].flatMap(([whole, apart]) =>
    apart.length > 0 && addsUp(apart.map(priceOf), priceOf(whole)) ? apart : [whole]
  ).map((mistake) => ({ ...describeMistake(mistake, samples, own), ...priceOf(mistake) }));
  const gap = costsOf(flawless, own);
  const joint = mistakes.length > 1 ? costsOf(flawless, scoresWith(all)) : mistakes.map(priceOf)[0];
  const shareOfGap = (cost: keyof Costs): number | null =>
    gap[cost].mean > 1e-9 ? joint[cost].mean / gap[cost].mean : null;
  return {
    name: arm.name,
    episodes: own.length,
    questions: [...samples.keys()],
    isSearch: leadMetricOf(scored) === "spl",
    inheritsTwin: arm.inheritsTwin ?? false,
    model: curvePoint(errorRate, own),
    gap,
    findings: findings.sort(bySplCost),
    worst: worstEpisodes(own, flawless),
    worth: held.map((flaws) => ({
      question: flaws.held.question,
      constant: flaws.held.picks[0],
      ...costsOf(flawless, scoresWith(flaws)),
    })).sort(bySplCost),
    doubt: doubting.faults.length > 0 ? costsOf(flawless, scoresWith(doubting)) : null,
    together: joint ? { ...joint, successShare: shareOfGap("successCost"), splShare: shareOfGap("splCost") } : null,
    curve: [curvePoint(0, flawless), ...atRandom.map((flaws) => curvePoint(flaws.errorRate, scoresWith(flaws)))],
  };
}
