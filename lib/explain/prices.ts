import { round } from "../geometry/mod.ts";
import {
  caseDifferences,
  caseValues,
  cluster,
  type Clusters,
  difference,
  type Estimate,
  meanEstimate,
  pickOf,
  present,
  rateEstimate,
  type Result,
  sampleEvenly,
  type Scale,
} from "../grade/mod.ts";
import type { Twin } from "../model/mod.ts";
import { type Arm, type EpisodeKey, episodePath, type RunFolder } from "../recording/mod.ts";
import {
  countErrors,
  type CurvePoint,
  errorRateOf,
  type ExplainedArm,
  type Finding,
  findPatterns,
  type Pattern,
} from "./findings/mod.ts";
import { readSamples } from "./samples.ts";
import { doubtsOf, type Flaws, toFault, type TrialScore } from "./trial.ts";

/** Drives episodes with several flawed twins, and gives each twin's scores. */
export type TrialRunner = (episodes: readonly EpisodeKey[], twins: readonly Flaws[]) => Promise<TrialScore[][]>;
type Costs = ExplainedArm["gap"];

/** More than this would take minutes and narrow the intervals little. */
const MAX_EPISODES = 200;
const MAX_FINDINGS = 8;
const MAX_MISTAKES_LISTED = 6;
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

function toFinding({ question, when, twinPicks, samples }: Pattern, costs: Costs, own: readonly TrialScore[]): Finding {
  const wrong = samples.filter(({ isWrong }) => isWrong);
  const kinds = [...Map.groupBy(wrong, (sample) => JSON.stringify([sample.twinPick, pickOf(sample.own)])).values()]
    .sort((a, b) => b.length - a.length).slice(0, MAX_MISTAKES_LISTED);
  const failed = new Set(own.filter(({ success }) => !success).map(episodePath));
  const { key, decision } = kinds[0].find((sample) => failed.has(episodePath(sample.key))) ?? kinds[0][0];
  return {
    question,
    when,
    twinPicks,
    asked: samples.length,
    errorRate: wrong.length / samples.length,
    mistakes: kinds.map((same) => ({ twin: same[0].twinPick, model: pickOf(same[0].own), count: same.length })),
    ...costs,
    example: { scene: key.scene, case: key.case, seed: key.seed, decision },
  };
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
  const samples = readSamples(run, own, twin);
  const found = findPatterns(samples);
  const commonest = found.toSorted((a, b) => countErrors(b.samples).wrong - countErrors(a.samples).wrong).slice(
    0,
    MAX_FINDINGS,
  );
  const patterns = found.filter((pattern) => commonest.includes(pattern));
  const faults = patterns.map(toFault);
  const doubts = doubtsOf(samples);
  const errorRate = errorRateOf(countErrors([...samples.values()].flat()));
  const swept = present(run.manifest.arms.filter(({ agent }) => agent === arm.agent).map((other) => other.errorRate));
  const rates = [...new Set([0, round(errorRate, 3), ...swept.length > 1 ? swept : CURVE_RATES])].sort((a, b) => a - b);
  const scores = await drive(own, [
    ...rates.map((rate) => ({ errorRate: rate })),
    ...faults.map((fault) => ({ faults: [fault] })),
    ...doubts.length > 0 ? [{ faults: doubts }] : [],
    ...faults.length > 1 ? [{ faults }] : [],
  ]);
  const [flawless] = scores;
  const gap = costsOf(flawless, own);
  const joint = costsOf(flawless, faults.length > 1 ? scores.at(-1)! : scores[rates.length] ?? flawless);
  const shareOfGap = (cost: keyof Costs): number | null =>
    gap[cost].mean > 1e-9 ? joint[cost].mean / gap[cost].mean : null;
  return {
    name: arm.name,
    episodes: own.length,
    questions: [...samples.keys()],
    model: curvePoint(errorRate, own),
    gap,
    findings: patterns.map((pattern, i) => toFinding(pattern, costsOf(flawless, scores[rates.length + i]), own))
      .sort((a, b) => round(b.successCost.mean - a.successCost.mean, 9) || b.splCost.mean - a.splCost.mean),
    doubt: doubts.length > 0 ? costsOf(flawless, scores[rates.length + faults.length]) : null,
    together: faults.length > 0
      ? { ...joint, successShare: shareOfGap("successCost"), splShare: shareOfGap("splCost") }
      : null,
    curve: rates.map((rate, i) => curvePoint(rate, scores[i])),
  };
}
