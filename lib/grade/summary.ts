import { type Arm, canDifferFromTwin, type SceneEntry } from "../recording/mod.ts";
import type { GradedEpisode } from "./episode.ts";
import { type Comparison, headToHead } from "./head_to_head.ts";
import { type MeasureEstimate, measuresIn, summarizeMeasures } from "./measures.ts";
import { type AnswerTally, ignoresState } from "./metrics/answer_tally.ts";
import { type MetricSummaries, type Result, summarizeMetrics } from "./metrics/episode_metrics.ts";
import { favoursFirstOption } from "./metrics/first_option.ts";
import { type QuestionSummary, summarizeQuestions } from "./metrics/question_summary.ts";
import { type Cause, isNotRun, type Outcome } from "./outcome.ts";
import { type SceneKind, sceneKindOf } from "./scene_kind.ts";
import { splitsOf } from "./splits.ts";
import { binOf, type Calibration, calibrationOf } from "./statistics/calibration.ts";
import { caseValues } from "./statistics/cases.ts";
import { mean, present } from "./statistics/descriptive.ts";
import { DEFAULT_MARGIN, leadMetricOf } from "./statistics/verdict.ts";

/**
 * Each of `arms` is one row of the leaderboard. It has the arm's fields from `run.json`, and sums up fields of the
 * results under their own names. `success`, `cleanSuccess`, `spl`, `sct`, `searchScore` and `barnScore` are estimates,
 * or null where nothing was scored. Costs and counts of events are totals, and `latencyP50S` is the median of medians.
 * The three `firstOption` figures are weighted by `orderedChoices`. The rest, `collisions` and `turns` among them, are
 * means. It also has these:
 * @reference summary.json
 */
export interface ArmSummary extends Arm, MetricSummaries {
  /** The model versions that answered. */
  readonly answeredBy: readonly string[];
  /** Episodes in the plan. */
  readonly planned: number;
  /** Episodes with a score. */
  readonly scored: number;
  /** Episodes without one, because of an outage or because they have not been run. */
  readonly errored: number;
  /** Of those, the ones that have not been run. */
  readonly notRun: number;
  /** The instructions of its episodes in which the live page changed them; `none` where it withdrew them. */
  readonly liveInstructions: readonly string[];
  /** The share that arrived, with every error counted as a failure, and then as a success. */
  readonly successWithErrors: readonly [number, number];
  /** How many episodes ended each way. */
  readonly outcomes: Readonly<Partial<Record<Outcome, number>>>;
  /** How many failed for each cause, the most common first. */
  readonly causes: Readonly<Partial<Record<Cause, number>>>;
  /** Whether it picks the first-listed option far more often than chance or its twin does. */
  readonly favoursFirstOption: boolean;
  /** Whether its answers hardly change from one request to the next, while its twin's do. */
  readonly ignoresState: boolean;
  /** Its agreement with its twin on each question; empty for an arm with no twin to differ from. */
  readonly questions: readonly QuestionSummary[];
  /** The metric that it is ranked and judged by first: SPL if all its cases are of `search` or `object_nav`. */
  readonly leadMetric: "success" | "spl";
  /** In a search, `topPlaceChance` set against `topPlaceHit`. */
  readonly placeCalibration: Calibration | null;
  /**
   * Each of a task's own measures, as an estimate with `isRate`, which marks booleans; null where no episode has a
   * value.
   */
  readonly measures?: Readonly<Record<string, MeasureEstimate | null>>;
  /** Against its twin, then the baselines, its blind self and the other requested arms. */
  readonly comparisons: readonly Comparison[];
}

/** The part of an arm's summary that says how it drove and answered. */
export type Behaviour = Pick<
  ArmSummary,
  | "reverseShare"
  | "leftShare"
  | "rightShare"
  | "meanClearanceM"
  | "meanSpeedMps"
  | "overruns"
  | "safetyStops"
  | "fallbacks"
  | "replans"
  | "ignoredInstructions"
  | "unconfirmedImages"
  | "orderedChoices"
  | "firstOptionRate"
  | "firstOptionChance"
  | "firstOptionPull"
  | "favoursFirstOption"
  | "twinAgreement"
  | "confidentGainM"
  | "unsureGainM"
>;

/**
 * The file as a whole, and each of its `splits`, is a leaderboard with these fields:
 * @reference summary.json
 */
export interface Board {
  /** How many scenes. With fewer than 6, intervals cluster by case and hold for these scenes only. */
  readonly scenes: number;
  /** The bundled family that the scenes all belong to; `other` for your own, for one-off scenes and for a mixture. */
  readonly sceneKind?: SceneKind;
  /** The tasks of its cases. */
  readonly tasks: readonly string[];
  /** How many cases. */
  readonly cases: number;
  /** A summary of each arm, in the run's order. */
  readonly arms: readonly ArmSummary[];
}

/**
 * The contents of `summary.json`, beside those of a leaderboard:
 * @reference summary.json
 */
export interface Summary extends Board {
  /** The format and its version. */
  readonly format: "naveval-summary/1";
  /** The least difference in success or SPL that the verdicts take to matter. */
  readonly margin: number;
  /**
   * The leaderboards of `tuning`, `held_out`, each task and each kind of request, where the run has other cases too. A
   * task that is named like one of those tags has the key `task:NAME`.
   */
  readonly splits: Readonly<Record<string, Board>>;
}

function countBy<Key extends string>(keys: readonly Key[]): Partial<Record<Key, number>> {
  const counts = [...Map.groupBy(keys, (key) => key)].map(([key, { length }]) => [key, length] as const);
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1])) as Partial<Record<Key, number>>;
}

function placeCalibration(results: readonly Result[]): Calibration | null {
  const guessed = results.filter(({ topPlaceChance }) => topPlaceChance !== null);
  return calibrationOf(
    [...Map.groupBy(guessed, ({ topPlaceChance }) => binOf(topPlaceChance!)).values()].map((own) => ({
      count: own.length,
      confidence: mean(own.map(({ topPlaceChance }) => topPlaceChance!))!,
      accuracy: mean(own.map(({ topPlaceHit }) => topPlaceHit!))!,
    })),
  );
}

/** An arm as its calls show it. An agent that only chatted has used no readout, even if it never said that it chats. */
export function asAnswered(arm: Arm, results: readonly Result[]): Arm & Pick<ArmSummary, "answeredBy"> {
  const answered = results.filter(({ model }) => model !== null);
  const hasOnlyChatted = answered.length > 0 && answered.every(({ readout }) => readout === null);
  return {
    ...arm,
    ...arm.readout && hasOnlyChatted && { readout: undefined },
    answeredBy: [...new Set(answered.map(({ model }) => model!))],
  };
}

function summarizeArm(
  arm: Arm,
  byArm: ReadonlyMap<string, readonly GradedEpisode[]>,
): Omit<ArmSummary, "comparisons"> {
  const results = byArm.get(arm.name)!.map(({ result }) => result);
  const answersOf = (name = ""): AnswerTally => byArm.get(name)?.flatMap(({ answers = [] }) => answers) ?? [];
  const scored = results.filter(({ success }) => success !== null).length;
  const rateIfErrors = (succeed: boolean): number =>
    mean(caseValues(results, ({ success }) => success ?? succeed).map(({ value }) => value))!;
  const metrics = summarizeMetrics(results);
  const measureNames = measuresIn(results);
  return {
    ...asAnswered(arm, results),
    planned: results.length,
    scored,
    errored: results.length - scored,
    notRun: results.filter(isNotRun).length,
    liveInstructions: [
      ...new Set(results.filter((one) => one.hasLiveInstruction).map(({ instruction }) => instruction ?? "none")),
    ],
    ...metrics,
    successWithErrors: [rateIfErrors(false), rateIfErrors(true)],
    outcomes: countBy(results.map(({ outcome }) => outcome)),
    causes: countBy(present(results.map(({ cause }) => cause))),
    favoursFirstOption: favoursFirstOption(metrics.firstOptionRate, metrics.firstOptionChance, metrics.orderedChoices),
    ignoresState: ignoresState(answersOf(arm.name), answersOf(arm.twin)),
    questions: canDifferFromTwin(arm) ? summarizeQuestions(answersOf(arm.name)) : [],
    leadMetric: leadMetricOf(results),
    placeCalibration: placeCalibration(results),
    ...measureNames.length > 0 && { measures: summarizeMeasures(results, measureNames) },
  };
}

function board(
  arms: readonly Arm[],
  episodes: readonly GradedEpisode[],
  margin: number,
  scenes: readonly SceneEntry[],
): Board {
  const results = episodes.map(({ result }) => result);
  const byArm = Map.groupBy(episodes, ({ result }) => result.arm);
  const resultsOf = (arm: string): Result[] => byArm.get(arm)?.map(({ result }) => result) ?? [];
  const summaries = new Map(
    arms.filter(({ name }) => byArm.has(name)).map((arm) => [arm.name, summarizeArm(arm, byArm)]),
  );
  const comparisons = headToHead(arms.map((arm) => summaries.get(arm.name) ?? arm), resultsOf, margin);
  return {
    scenes: new Set(results.map(({ scene }) => scene)).size,
    sceneKind: sceneKindOf(scenes, results),
    tasks: [...new Set(results.map(({ task }) => task))],
    cases: caseValues(results, () => 0).length,
    arms: [...summaries.values()].map((arm) => ({ ...arm, comparisons: comparisons.get(arm.name)! })),
  };
}

export function summarize(
  arms: readonly Arm[],
  episodes: readonly GradedEpisode[],
  margin = DEFAULT_MARGIN,
  scenes: readonly SceneEntry[] = [],
): Summary {
  const splits = splitsOf(episodes.map(({ result }) => result))
    .map(([key, has]) => [key, episodes.filter(({ result }) => has(result))] as const)
    .filter(([, { length }]) => length > 0 && length < episodes.length)
    .map(([tag, tagged]) => [tag, board(arms, tagged, margin, scenes)]);
  return {
    format: "naveval-summary/1",
    margin,
    ...board(arms, episodes, margin, scenes),
    splits: Object.fromEntries(splits),
  };
}
