import { distanceM } from "../../geometry/mod.ts";
import { isTwin, usesServer } from "../../model/mod.ts";
import { episodePath, latencyOfArm, robotNameOf, scheduleText } from "../../recording/mod.ts";
import { traitsOf } from "../../task/mod.ts";
import { timesNoted } from "../diagnosis/tools.ts";
import { NOT_RUN, type Outcome, outcomeOf } from "../outcome.ts";
import { roundForOutput } from "../rounding.ts";
import { mean, percentile, present, sumIfKnown } from "../statistics/descriptive.ts";
import { MEAN, meanWeightedBy, MEDIAN, RATE, SCORE, SUM, SUM_IF_KNOWN } from "../statistics/summarizers.ts";
import { agreement } from "./agreement.ts";
import { meanGainM, twinAgreement } from "./answers.ts";
import { commandShare } from "./commands.ts";
import type { PlannedEpisode, ScoredEpisode } from "./episode_facts.ts";
import { always, type Compared, type Metric, scored } from "./metric.ts";
import { collisions, turnReversals } from "./motion.ts";
import { closerRate } from "./progress.ts";
import { barnScore, gradeV1, gradeV2, sct, shareClosed, softSpl, spl } from "./scores.ts";

export const SET_TAGS = ["tuning", "held_out"];

/** The least that `gradeV2` gives an arrival. */
const FAILURE_WEIGHT = 0.4;
const NO_AGREEMENT: Readonly<Record<string, number>> = Object.freeze({});

function answeringModel({ arm, calls }: PlannedEpisode): string | null {
  if (calls.length === 0) return isTwin(arm) ? arm.model : null;
  // A server's error over a call that it could not read names no version.
  const named = calls.filter(({ chat }) => !chat?.message.unread_call);
  return named.length > 0 ? [...new Set(named.map(({ model }) => model))].join(", ") : null;
}

function latencyPercentile(share: number): (episode: PlannedEpisode) => number | null {
  return ({ calls }) => percentile(calls.filter(usesServer).map(({ latencyS }) => latencyS), share);
}

function routeProgress({ shortestM, minDistanceM }: ScoredEpisode): number {
  return shareClosed(shortestM, minDistanceM);
}

/** BARN's clock starts once the robot has moved 0.1 m, and a touch is a failure. */
function barnScoreOf(
  { testCase: { barnReferenceM }, success, steps, trail: { points }, durationS }: ScoredEpisode,
): number | null {
  if (barnReferenceM === undefined) return null;
  const waitedS = steps[points.findIndex((point) => distanceM(point, points[0]) >= 0.1)]?.timeS ?? 0;
  return barnScore(success && collisions(steps) === 0, durationS - waitedS, barnReferenceM);
}

function eventCount(event: string): Metric<number> & { summary: typeof SUM } {
  return scored(0, ({ decisions }) => decisions.filter(({ events }) => events?.includes(event)).length, {
    summary: SUM,
  });
}

/**
 * The columns of `results.jsonl` and `results.csv`, and the fields of a `Result`. There is a row for each planned
 * episode, ordered by arm, scene, case and seed. A measure with no value is null, and numbers have 12 significant
 * digits. A task's own measures come last. In the formulas, `S` is 1 for a success and 0 for a failure, `l` is
 * `shortestM`, `d` is `finalDistanceM` and `p` is `pathM`. The two grades, and the fields from `facing` to
 * `turnReversals`, come from [dimos](https://github.com/dimensionalOS/dimos).
 * @reference results.jsonl
 */
const METRICS = {
  /** The name of its arm, which is its row of the leaderboard. */
  arm: always(({ key }) => key.arm),
  /** The agent's name. */
  agent: always(({ arm }) => arm.agent),
  /** The model version that answered, `scripted` for a twin, or null. */
  model: always(answeringModel),
  /** The scene's id. */
  scene: always(({ key }) => key.scene),
  /** The case's id. */
  case: always(({ key }) => key.case),
  /** The seed. */
  seed: always(({ key }) => key.seed),
  /** `arrived`, `false_stop`, `collided`, `gave_up`, `timed_out`, `agent_fault` or `error`. */
  outcome: always(({ trajectory }): Outcome => trajectory ? outcomeOf(trajectory) : "error"),
  /** Whether it arrived; null for an `error`. */
  success: scored(null, ({ success }) => success, {
    summary: RATE,
    compare: { label: "success", isShare: true, scale: "rate" },
  }),
  /** Success weighted by path length, `S · l / max(l, p)` (Anderson et al., 2018). */
  spl: scored(null, spl, { summary: SCORE, compare: { label: "SPL", scale: "score" } }),
  /** SPL with part credit for progress, `max(0, 1 − d/l) · l / max(l, p)`, as in Habitat. */
  softSpl: scored(null, softSpl),
  /** The walkable distance from the start to the goal region. */
  shortestM: always(({ trajectory }) => trajectory?.progress.leftM(0) ?? null),
  /** The distance driven. */
  pathM: scored(null, ({ pathM }) => pathM),
  /** The walkable distance left to the goal region. */
  finalDistanceM: scored(null, ({ finalDistanceM }) => finalDistanceM),
  /** `[x, y, yawRad]` at the end. */
  finalPose: scored(null, ({ finalPose }) => finalPose),
  /** Simulated time from start to end. */
  durationS: scored(null, ({ durationS }) => durationS),
  /** Unbroken spells of contact. */
  collisions: scored(null, ({ steps }) => collisions(steps), { summary: MEAN }),
  /** How often the agent decided. */
  decisions: always(({ trajectory }) => trajectory?.decisions.length ?? 0),
  /** Requests sent to the model, failed ones included. */
  requestAttempts: always(({ trajectory }) => trajectory?.end.attempts ?? 0, { summary: SUM }),
  /** The tokens that the model read; null if a reply did not say. */
  inputTokens: always(({ calls }) => sumIfKnown(calls.map(({ inputTokens }) => inputTokens)), {
    summary: SUM_IF_KNOWN,
  }),
  /** What the server reported, or else the tokens at the model's prices; null for a chat model with none. */
  costUsd: always(({ calls }) => sumIfKnown(calls.map(({ costUsd }) => costUsd)), { summary: SUM_IF_KNOWN }),
  /** Its folder, relative to the run. */
  episode: always(({ key }) => episodePath(key)),
  /** The case's tags and its scene's. */
  tags: always(({ tags }) => tags),
  /**
   * What it drove: `simulator`; `ros`, `lcm` or `dimsim` for an external robot; or `recorded` for an imported drive.
   */
  world: always(({ arm }) => arm.world ?? "simulator"),
  /** What went wrong, for `agent_fault` and `error`. */
  message: always(({ trajectory }) => trajectory ? trajectory.end.message ?? null : NOT_RUN),
  /** Why it failed; null unless it is a scored failure. */
  cause: scored(null, ({ diagnosis }) => diagnosis.cause),
  /** The decision at which it went wrong, counted from 0. */
  causeDecision: scored(null, ({ diagnosis }) => diagnosis.causeDecision),
  /** When it first stood in the goal region. */
  timeToGoalS: scored(
    null,
    ({ steps, isSolvedAt }) => steps.find((_, step) => isSolvedAt(step))?.timeS ?? null,
  ),
  /**
   * Success weighted by completion time, `S · T / max(durationS, T)`, where `T` is `l` over the top speed (Yokoyama et
   * al., 2021). It is a lower bound, as `T` ignores turning.
   */
  sct: scored(null, sct, { summary: SCORE }),
  /** The shortest walk to the target's edge over the straight line to it; null for several legs. */
  detourRatio: scored(
    null,
    ({ task, shortestM, firstRegion, trail }) =>
      task.legCount > 1 ? null : (shortestM + firstRegion.arrivalM) / firstRegion.rangeM(...trail.points[0]),
  ),
  /** The least walkable distance to the goal region. */
  minDistanceM: scored(null, ({ minDistanceM }) => minDistanceM),
  /** The straight distance from the end to the target's edge. */
  finalRangeM: scored(null, ({ region, finalPose: [x, y] }) => region.rangeM(x, y)),
  /** The least gap between the robot's edge and anything else. */
  minClearanceM: scored(null, ({ clearancesM }) => clearancesM.reduce((a, b) => Math.min(a, b))),
  /** Whether it ended within 45° of facing the target's centre. */
  facing: scored(null, ({ dimos }) => dimos.facing),
  /** Spells of 0.5 s or more in which at least 0.1 m/s was commanded, and under a fifth of that achieved. */
  bumps: scored(null, ({ dimos }) => dimos.bumps),
  /** The straight distance to the target's edge at the start over `p`, at most 1; 0 if it did not move. */
  straightness: scored(null, ({ dimos }) => dimos.straightness),
  /** Changes in the direction of turn, after a 5° counter-swing. */
  turnReversals: scored(null, ({ steps }) => turnReversals(steps)),
  /** The median time that a reply took. */
  latencyP50S: always(latencyPercentile(0.5), { summary: MEDIAN }),
  /** The 95th percentile of the time that a reply took. */
  latencyP95S: always(latencyPercentile(0.95)),
  /**
   * 0 outside the arrival band; else `0.5 + 0.2 facing + 0.15 straightness + 0.15 max(0, 1 − bumps/5)`. It needs no
   * finish, and counts an arrival through a wall.
   */
  gradeV1: scored(null, ({ dimos }) => gradeV1(dimos)),
  /**
   * 0 outside the goal region; else `0.4 + 0.1 facing + 0.25 min(1, l/p) + 0.15 smoothness + 0.1 max(0, 1 − bumps/5)`.
   * It needs no finish. Smoothness is the shortest path's turning per metre over the robot's, at most 1, and 1 if that
   * path is straight.
   */
  gradeV2: scored(null, ({ dimos }) => gradeV2(dimos)),
  /** The best progress that it made, `1 − minDistanceM / l`. */
  routeProgress: scored(null, routeProgress),
  /** `gradeV2` on arrival, otherwise 0.4 × `routeProgress`, so that failures can be ranked too. */
  searchScore: scored(
    null,
    (episode) => episode.success ? gradeV2(episode.dimos) : FAILURE_WEIGHT * routeProgress(episode),
    { summary: SCORE },
  ),
  /** The share of drive decisions that shortened the walkable distance. */
  closerRate: scored(null, ({ decisions, gainsM }) => closerRate(decisions, gainsM), { summary: MEAN }),
  /** The share of drive commands that go backward. */
  reverseShare: scored(null, ({ decisions }) => commandShare(decisions, "backward"), {
    summary: MEAN,
    compare: { label: "reverse commands", isShare: true, scale: "score" },
  }),
  /** The share that curve, turn or strafe to the left. */
  leftShare: scored(null, ({ decisions }) => commandShare(decisions, "left"), {
    summary: MEAN,
    compare: { label: "left commands", isShare: true, scale: "score" },
  }),
  /** The share that curve, turn or strafe to the right. */
  rightShare: scored(null, ({ decisions }) => commandShare(decisions, "right"), {
    summary: MEAN,
    compare: { label: "right commands", isShare: true, scale: "score" },
  }),
  /** The mean gap between the robot's edge and anything else. */
  meanClearanceM: scored(null, ({ clearancesM }) => mean(clearancesM), {
    summary: MEAN,
    compare: { label: "mean clearance, m" },
  }),
  /** The distance driven over the time taken. */
  meanSpeedMps: scored(null, ({ pathM, durationS }) => durationS > 0 ? pathM / durationS : 0, {
    summary: MEAN,
    compare: { label: "mean speed, m/s" },
  }),
  /** Answers that came after the running command's hold was over. */
  overruns: eventCount("overrun"),
  /** Decisions at which no command was safe. */
  safetyStops: eventCount("safety_stop"),
  /** Decisions at which the chosen command was no longer safe, and another ran. */
  fallbacks: eventCount("fallback"),
  /** How often the route was planned again. */
  replans: eventCount("replan"),
  /** Decisions at which a twin could not follow the operator's instruction. */
  ignoredInstructions: eventCount("instruction_ignored"),
  /** Decisions whose bill did not show that the server had read the image. */
  unconfirmedImages: eventCount("image_unconfirmed"),
  /** Choices for which it is known how often the first option should win. */
  orderedChoices: scored(0, ({ orderedChoices }) => orderedChoices.length, { summary: SUM }),
  /** The share of `orderedChoices` in which the first option won. */
  firstOptionRate: scored(null, ({ orderedChoices }) => mean(orderedChoices.map(({ isFirst }) => Number(isFirst))), {
    summary: meanWeightedBy("orderedChoices"),
  }),
  /** The share expected: 1/n where n options are shuffled, and the twin's where their order is fixed. */
  firstOptionChance: scored(null, ({ orderedChoices }) => mean(orderedChoices.map(({ chance }) => chance)), {
    summary: meanWeightedBy("orderedChoices"),
  }),
  /** The first option's mean probability, less that share. */
  firstOptionPull: scored(null, ({ orderedChoices }) => mean(present(orderedChoices.map(({ pull }) => pull))), {
    summary: meanWeightedBy("orderedChoices"),
  }),
  /** The share of answers that the twin also gives to the same requests. */
  twinAgreement: scored(null, ({ decisions, shadows }) => twinAgreement(decisions, shadows), { summary: MEAN }),
  /** The mean walkable distance gained after a pick with a confidence of 0.5 or more. */
  confidentGainM: scored(null, ({ decisions, gainsM }) => meanGainM(decisions, gainsM, "confident"), { summary: MEAN }),
  /** The same after a less confident pick. */
  unsureGainM: scored(null, ({ decisions, gainsM }) => meanGainM(decisions, gainsM, "unsure"), { summary: MEAN }),
  /**
   * For each baseline and the twin, the share of decisions at which it would have moved the same way: within 45°,
   * turning on the spot to the same side, or with the same stop. A turn on the spot heads where it would leave the
   * robot facing.
   */
  agreement: scored(NO_AGREEMENT, ({ decisions, shadows, scene }) => agreement(decisions, shadows, scene.stepS)),
  /** How the server was asked; null for an arm with no server. */
  api: always(({ arm }) => arm.api ?? (usesServer(arm) ? "systemone" : null)),
  /** How a chat model's answers were read; null for any other arm, and where the agent only chatted. */
  readout: always(({ arm, calls }) => calls.length > 0 && calls.every(({ chat }) => chat) ? null : arm.readout ?? null),
  /**
   * Decisions at which the server counted too few tokens to have read the whole request. Only runs of earlier releases
   * have any, as such an episode now has no score.
   */
  truncatedRequests: eventCount("request_truncated"),
  /** Turns whose request left out the oldest turns, as the conversation had outgrown the server's context. */
  trimmedHistories: eventCount("history_trimmed"),
  /** Whether it arrived without touching anything. */
  cleanSuccess: scored(null, ({ success, steps }) => success && collisions(steps) === 0, {
    summary: RATE,
    compare: { label: "clean success", isShare: true, scale: "rate" },
  }),
  /** The simulated seconds that each answer took: 0 where the world waited, and `measured` for the real time. */
  latency: always(({ arm, options }) => latencyOfArm(arm, options)),
  /** The operator's instruction, with the time of each change; null for none. */
  instruction: always(({ options, liveInstructions }) => scheduleText(liveInstructions ?? options.instructions)),
  /** Whether the live page changed its instruction. */
  hasLiveInstruction: always(({ liveInstructions }) => liveInstructions !== undefined),
  /** For a twin, the chance with which it was made to get each answer wrong; null for any other arm. */
  errorRate: always(({ arm }) => isTwin(arm) ? arm.errorRate ?? 0 : null),
  /** For a mix, the questions that the twin answered in the model's place; null for any other arm. */
  twinAnswers: always(({ arm }) => arm.twinAnswers ?? null),
  /** The robot that `--robot` gave it; null for the scene's own. */
  robot: always(({ arm, options }) => robotNameOf(arm, options) ?? null),
  /**
   * The BARN Challenge's score, `S · OT / clip(AT, 2 OT, 8 OT)`, and 0 after any touch. `OT` is the case's
   * `barnReferenceM` at 2 m/s, and `AT` the time since the robot had moved 0.1 m. Null for a case with no reference
   * path.
   */
  barnScore: scored(null, barnScoreOf, { summary: SCORE }),
  /** `reach`, `search`, `object_nav`, `tour` or the name of your own task. */
  task: always(({ taskName }) => taskName),
  /** In a search, how many pieces of furniture it searched. */
  placesSearched: scored(null, ({ searched }) => searched?.size ?? null, { summary: MEAN }),
  /**
   * In a search, the rank from 1 that its first chances gave the best piece that holds a fitting item; among ties, what
   * a random order would give. Null if it stated no probabilities.
   */
  placeRank: scored(null, ({ guess }) => guess?.rank ?? null, { summary: MEAN }),
  /** The chance that it first gave its likeliest piece. */
  topPlaceChance: scored(null, ({ guess }) => guess?.topChance ?? null, { summary: MEAN }),
  /** Whether that piece held a fitting item; among ties, the share that did. */
  topPlaceHit: scored(null, ({ guess }) => guess?.topHit ?? null, { summary: MEAN }),
  /** The replies that a tool loop took; null for any other agent. */
  turns: scored(null, ({ decisions }) => timesNoted(decisions, "turn") || null, { summary: MEAN }),
  /** The tool calls in those replies, bad ones included. */
  toolCalls: scored(0, ({ decisions }) => timesNoted(decisions, "tool_call") + timesNoted(decisions, "bad_call"), {
    summary: SUM,
  }),
  /** Calls of an unknown tool, or with bad arguments. */
  badCalls: scored(0, ({ decisions }) => timesNoted(decisions, "bad_call"), { summary: SUM }),
  /** Replies that called no tool. */
  turnsWithoutCall: eventCount("no_call"),
  /** Where the cause is `pose_drift`, how far off the robot's position was. */
  driftM: scored(null, ({ diagnosis }) => diagnosis.driftM ?? null, { summary: MEAN }),
  /**
   * In `search` and `object_nav`, the scene's first case with the same start. Such cases count as one in intervals and
   * verdicts.
   */
  startGroup: always(({ startGroup }) => startGroup),
  /** For a failure whose goal had to be seen, whether a fitting piece was ever in the camera's view. */
  sawGoal: scored(null, ({ diagnosis }) => diagnosis.sawGoal ?? null),
  /** Where the cause is `stopped_at_wrong_thing`, that piece's id. */
  stoppedAt: scored(null, ({ diagnosis }) => diagnosis.stoppedAt ?? null),
  /** The words of its case's request, even for a blind control that was not told them. */
  request: always(({ request }) => request),
  /** `tuning` or `held_out`; null for a case with neither tag. */
  split: always(({ tags }) => SET_TAGS.find((tag) => tags.includes(tag)) ?? null),
  /** The kind of request, such as `named`; null for a case with none of its task's. */
  requestKind: always(({ taskName, tags }) => traitsOf(taskName).kinds.find((kind) => tags.includes(kind)) ?? null),
  // Add a new metric here, at the end, since users' scripts may count columns.
};

/** @internal */
export type Metrics = typeof METRICS;

/** One episode, graded. A measure is null where it has no value, as every score is for an `error`. */
export type Result = { readonly [Name in keyof Metrics]: ReturnType<Metrics[Name]["valueFor"]> };

/** Each metric that has a summary, over an arm's episodes. */
export type MetricSummaries = {
  readonly [Name in keyof Metrics as Metrics[Name] extends { summary: unknown } ? Name : never]: Metrics[Name] extends
    { summary: (...args: never[]) => infer Figure } ? Figure : never;
};

export type ComparedMetric = {
  [Name in keyof Metrics]: Metrics[Name] extends { compare: Compared } ? Name : never;
}[keyof Metrics];

const ENTRIES: readonly [string, Metric][] = Object.entries(METRICS);

export const METRIC_NAMES = Object.keys(METRICS) as readonly (keyof Result)[];

export const COMPARED_METRICS = ENTRIES.flatMap(([name, { compare }]) =>
  compare ? [{ name: name as ComparedMetric, ...compare }] : []
);

export function resultOf(episode: PlannedEpisode): Result {
  return roundForOutput(
    Object.fromEntries(ENTRIES.map(([name, metric]) => [name, metric.valueFor(episode)])) as Result,
  );
}

export function summarizeMetrics(results: readonly Result[]): MetricSummaries {
  const figures = ENTRIES.flatMap(([name, { summary }]) => summary ? [[name, summary(results, name)]] : []);
  return Object.fromEntries(figures) as MetricSummaries;
}
