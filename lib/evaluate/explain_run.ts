import { agentScope, loadConfiguredAgent, runsInProcess } from "../agent_host/mod.ts";
import {
  countErrors,
  type CurvePoint,
  errorRateOf,
  type ExplainedArm,
  type Explanation,
  EXPLANATION_FILE,
  type Finding,
  findPatterns,
  type Pattern,
  resultsHash,
} from "../explain/findings/mod.ts";
import { readSamples } from "../explain/samples.ts";
import { doubtsOf, type Flaws, toFault, type TrialScore } from "../explain/trial.ts";
import { round } from "../geometry/mod.ts";
import {
  caseDifferences,
  caseValues,
  cluster,
  type Clusters,
  difference,
  type Estimate,
  gradeRun,
  meanEstimate,
  pickOf,
  present,
  rateEstimate,
  type Result,
  roundForOutput,
  sampleEvenly,
  type Scale,
  sum,
} from "../grade/mod.ts";
import { badInput, quote } from "../input/mod.ts";
import { usesServer } from "../model/mod.ts";
import { type Arm, type EpisodeKey, episodePath, mayErr, RunFolder } from "../recording/mod.ts";
import { count, writeReports } from "../report/mod.ts";
import { MAX_DEFAULT_THREADS, packWith } from "./execute/execute.ts";
import { RunStop } from "./execute/stop.ts";
import { WorkerPool } from "./execute/worker_pool.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { parseOptions } from "./options/settings.ts";
import { changedAgents } from "./resume.ts";

/** Drives episodes with several flawed twins, and gives each twin's scores. */
type TrialRunner = (episodes: readonly EpisodeKey[], twins: readonly Flaws[]) => Promise<TrialScore[][]>;
type Costs = ExplainedArm["gap"];

const LEAST_DECISIONS = 30;
const LEAST_EPISODES = 2;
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

/** Why an arm cannot be explained, if it cannot. */
async function obstacleTo(
  run: RunFolder,
  arm: Arm,
  scored: readonly Result[],
  agentTimeoutS: number,
): Promise<string | undefined> {
  if (runsInProcess(arm)) return "its agent runs in another process, where it can have no twin";
  const [change] = await changedAgents(run, [arm], agentTimeoutS);
  const decisions = sum(scored.map(({ decisions }) => decisions));
  if (change) {
    return `${change}, so its twin may not be the one that the model was set against: restore it, or run it again`;
  }
  if (!(await loadConfiguredAgent(arm)).agent.twin) {
    return "its agent has no twin to say which answers are right: give it one";
  }
  if (!run.manifest.options.trace) return "its requests were not saved: run it again without --no-trace";
  if (decisions >= LEAST_DECISIONS && scored.length >= LEAST_EPISODES) return undefined;
  return `it has too few decisions: ${decisions} in ${count(scored.length, "scored episode")}, where at least ` +
    `${LEAST_DECISIONS} in ${LEAST_EPISODES} are needed. Run more cases`;
}

async function explainArm(
  run: RunFolder,
  arm: Arm,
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
  const samples = readSamples(run, own, (await loadConfiguredAgent(arm)).agent.twin!);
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
  const [twin] = scores;
  const gap = costsOf(twin, own);
  const joint = costsOf(twin, faults.length > 1 ? scores.at(-1)! : scores[rates.length] ?? twin);
  const shareOfGap = (cost: keyof Costs): number | null =>
    gap[cost].mean > 1e-9 ? joint[cost].mean / gap[cost].mean : null;
  return {
    name: arm.name,
    episodes: own.length,
    questions: [...samples.keys()],
    model: curvePoint(errorRate, own),
    gap,
    findings: patterns.map((pattern, i) => toFinding(pattern, costsOf(twin, scores[rates.length + i]), own))
      .sort((a, b) => round(b.successCost.mean - a.successCost.mean, 9) || b.splCost.mean - a.splCost.mean),
    doubt: doubts.length > 0 ? costsOf(twin, scores[rates.length + faults.length]) : null,
    together: faults.length > 0
      ? { ...joint, successShare: shareOfGap("successCost"), splShare: shareOfGap("splCost") }
      : null,
    curve: rates.map((rate, i) => curvePoint(rate, scores[i])),
  };
}

/** Finds where each model of a run goes wrong and what that costs, and adds it to the report. No model is called. */
export async function explainRun(dir: string, options: Pick<EvaluateOptions, "onProgress">): Promise<Explanation> {
  const refuse = (problem: string): never => {
    throw badInput(new RangeError(`Cannot explain ${quote(dir)} as ${problem}`));
  };
  await using _agents = agentScope();
  const settings = parseOptions(options);
  using run = RunFolder.open(dir).claim();
  const models = run.manifest.arms.filter((arm) => usesServer(arm));
  const subjects = models.length > 0 ? models : run.manifest.arms.filter(mayErr);
  if (subjects.length === 0) refuse("it has no model whose answers could be set beside a twin's");

  using stop = new RunStop();
  using pool = new WorkerPool({ run, settings, stop }, Math.min(MAX_DEFAULT_THREADS, navigator.hardwareConcurrency));
  const drive: TrialRunner = async (episodes, twins) => {
    let done = 0;
    const trials = episodes.map((key) => ({ key, twins }));
    const outputs = await pool.map(
      "trial",
      trials,
      () => settings.onProgress?.({ done: done += twins.length, planned: trials.length * twins.length }),
    );
    return twins.map((_, i) => outputs.map((scores) => scores[i]));
  };
  const grades = gradeRun(run);
  const arms: ExplainedArm[] = [];
  const skipped: Explanation["skipped"] = [];
  for (const arm of subjects) {
    const scored = grades.results.filter((result) => result.arm === arm.name && result.success !== null);
    const reason = await obstacleTo(run, arm, scored, settings.agentTimeoutS);
    if (reason) skipped.push({ name: arm.name, reason });
    else arms.push(await explainArm(run, arm, scored, drive));
  }
  if (arms.length === 0) refuse(skipped.map(({ name, reason }) => `for ${name}, ${reason}`).join("; "));

  const explanation = roundForOutput<Explanation>({
    format: "naveval-explanation/1",
    resultsHash: resultsHash(run, grades.results),
    arms,
    skipped,
  });
  run.write(EXPLANATION_FILE, `${JSON.stringify(explanation, null, 2)}\n`);
  await writeReports(run, grades, (orders) => packWith(pool, orders));
  return explanation;
}
