import type { MovingDisc, Path, Point, Pose } from "../../geometry/mod.ts";
import type { Costmap } from "./costmap.ts";
import type { Rollout } from "./scorer.ts";

/** All that one decision is made from. */
export interface PlanningContext {
  /** Where the chosen command will start. */
  readonly pose: Pose;
  readonly radiusM: number;
  readonly holdS: number;
  /** How long the command will really run: its hold, or the latency where that is longer. */
  readonly durationS: number;
  /** The target's centre, as `[ahead, left]`. */
  readonly goal: Point;
  /** In the world frame, with the length of it that is behind the robot. */
  readonly route: Path;
  readonly alongM: number;
  readonly costmap: Costmap;
  /** The nearest within the lidar's range, in the world frame, for an agent that needs them. */
  readonly movers: readonly MovingDisc[];
  /** The commands on offer, in a fresh seeded order. */
  readonly rollouts: readonly Rollout[];
}
