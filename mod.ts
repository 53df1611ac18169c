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
import type { HoldOptions, StateOf } from "./lib/control/mod.ts";
import type { CoordinateOptions } from "./lib/protocols/coordinates/mod.ts";
import type { CostmapOptions } from "./lib/protocols/costmap/mod.ts";
import type { RelativeOptions, RelativeState } from "./lib/protocols/relative/mod.ts";
import type { SearchOptions } from "./lib/protocols/search/mod.ts";

/** The agent `typesafe_drive`, with its twin, to build a variant on. */
export const typesafeDrive:
  & Agent<"pose" | "goal" | "scan" | "movers" | "map" | "seen", RelativeOptions>
  & StateOf<RelativeState> = drive;
/** The agent `typesafe_policy`, with its twin, to build a variant on. */
export const typesafePolicy:
  & Agent<"pose" | "goal" | "map" | "movers", CoordinateOptions>
  & StateOf<Readonly<Record<string, unknown>>> = policy;
/** The agent `typesafe_costmap`, with its twin, to build a variant on. */
export const typesafeCostmap: Agent<"pose" | "goal" | "scan" | "map" | "movers", CostmapOptions> & StateOf<string> =
  costmap;
/** The agent `typesafe_search`, with its twin, to build a variant on. */
export const typesafeSearch: Agent<"pose" | "map" | "movers" | "request" | "places", SearchOptions> & StateOf<string> =
  search;

export type { CoordinateOptions, CostmapOptions, HoldOptions, RelativeOptions, SearchOptions, StateOf };
export type { ControllerOptions, Variation } from "./lib/control/mod.ts";
export { MapNavigator, type NavigationGoal } from "./lib/planning/mod.ts";
export { SEARCH_NEEDS, searchPolicy, tableWeights, usualWeight } from "./lib/protocols/search/mod.ts";
export type { Knowledge, SearchView } from "./lib/protocols/search/mod.ts";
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
  MeasureEstimate,
  MetricSummaries,
  Outcome,
  QuestionSummary,
  Result,
  SceneKind,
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
  Context,
  Drive,
  Goal,
  Observation,
  OptionsSchema,
  Place,
  Policy,
  TaskName,
} from "./lib/agent/mod.ts";
export type { Api, Readout } from "./lib/model/mod.ts";
export type * from "./lib/model/types.ts";

export { type Crop, toPicture, toPicturePart } from "./lib/control/mod.ts";
export type { CameraSpec, ColorName, Thing } from "./lib/camera/mod.ts";
export type { Frame, Segments } from "./lib/agent/mod.ts";
export { cropOf, type Judge, LOOK_NEEDS, lookPolicy, type LookView, type Opinion } from "./lib/protocols/look/mod.ts";
export type { Proposal } from "./lib/planning/mod.ts";

export { defineTask } from "./lib/task/mod.ts";
export type { CasePlan, Measure, PreparedCase, Referee, TaskCase, TaskDefinition, TaskStep } from "./lib/task/mod.ts";

export { generateHome } from "./lib/generators/mod.ts";
export { defineSuite, roomAt } from "./lib/scene/mod.ts";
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
