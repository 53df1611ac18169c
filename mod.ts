/**
 * Tests whether a System One model can drive a robot to a goal, beside baselines on the same episodes.
 *
 * ```ts
 * import { evaluate } from "naveval";
 *
 * const { results } = await evaluate({ agents: ["planner"], cases: ["couch"] });
 * for (const { arm, outcome, spl } of results) console.log(arm, outcome, spl);
 * ```
 *
 * @module
 */

import type { Agent } from "./lib/agent/mod.ts";
import costmap from "./agents/typesafe_costmap.ts";
import drive from "./agents/typesafe_drive.ts";
import policy from "./agents/typesafe_policy.ts";
import search from "./agents/typesafe_search.ts";
import type { StateOf } from "./lib/control/mod.ts";
import type { RelativeState } from "./lib/protocols/relative/mod.ts";

/** The agent `typesafe_drive`, with its twin, to build a variant on. */
export const typesafeDrive: Agent<"pose" | "goal" | "scan"> & StateOf<RelativeState> = drive as never;
/** The agent `typesafe_policy`, with its twin, to build a variant on. */
export const typesafePolicy: Agent<"pose" | "goal" | "map"> & StateOf<Readonly<Record<string, unknown>>> =
  policy as never;
/** The agent `typesafe_costmap`, with its twin, to build a variant on. */
export const typesafeCostmap: Agent<"pose" | "goal" | "scan" | "map"> & StateOf<string> = costmap as never;
/** The agent `typesafe_search`, with its twin, to build a variant on. */
export const typesafeSearch: Agent<"pose" | "map" | "request" | "places"> & StateOf<string> = search as never;

export type { StateOf, Variation } from "./lib/control/mod.ts";
export type * from "./lib/protocols/relative/state/types.ts";
export { estimate, evaluate, grade, gradeRecording, readEpisodes } from "./lib/evaluate/mod.ts";
export type { Episode, EvaluateOptions, Evaluation, PoseSample, RunProgress } from "./lib/evaluate/mod.ts";
export type {
  ArmSummary,
  Behaviour,
  Board,
  Calibration,
  Cause,
  Comparison,
  Difference,
  Estimate,
  JudgedDifference,
  Judgement,
  MetricSummaries,
  Outcome,
  QuestionSummary,
  Result,
  Summary,
  Verdict,
} from "./lib/grade/mod.ts";
export type { Answerer, Arm, Conditions, InWorld, Latency, Shard } from "./lib/recording/mod.ts";

export { defineAgent } from "./lib/agent/mod.ts";
export { headAlong, moveAlong, variantOf } from "./lib/control/mod.ts";
export type {
  Action,
  Agent,
  Channel,
  Channels,
  ChatContext,
  Context,
  Drive,
  Goal,
  Observation,
  OptionsSchema,
  Place,
  Policy,
  ReachChannel,
  TaskName,
} from "./lib/agent/mod.ts";
export type { Api, Readout } from "./lib/model/mod.ts";
export type * from "./lib/model/types.ts";

export { defineTask } from "./lib/task/mod.ts";
export type { CasePlan, Measure, PreparedCase, Referee, TaskCase, TaskDefinition, TaskStep } from "./lib/task/mod.ts";

export { generateHome } from "./lib/generators/mod.ts";
export { defineSuite } from "./lib/scene/mod.ts";
export type {
  AxisLimits,
  Body,
  Case,
  Item,
  Mover,
  Noise,
  Obstacle,
  ObstacleFacts,
  Range,
  Robot,
  Room,
  Scene,
  SceneSource,
  SearchGoal,
  Suite,
  Target,
  TaskGoal,
} from "./lib/scene/mod.ts";
export type { Random } from "./lib/random/mod.ts";
export type { DimsimOptions, LcmOptions, RosOptions } from "./lib/world/settings/mod.ts";
export type {
  Bounds,
  Box,
  Chain,
  Circle,
  Disc,
  Grid,
  LidarSpec,
  MovingDisc,
  Point,
  Pose,
  PoseTuple,
  Scan,
  Shape,
  Velocity,
} from "./lib/geometry/mod.ts";
