import type { Context, Observation } from "../agent/mod.ts";
import { between, distanceM, type GoalRegion, hitPoints, Path, type Point, type Pose } from "../geometry/mod.ts";
import { ClearancePlanner, distanceField } from "../route/mod.ts";
import { type Layout, layoutOfMap } from "../scene/mod.ts";
import { Destination } from "./destination.ts";

export type PlannerObservation = Observation<"pose" | "goal" | "scan" | "map"> & Partial<Observation<"movers">>;

/** It plans again when this far off the route, or when it gains too little in the stall window. */
const MAX_DRIFT_M = 1;
const STALL_WINDOW_S = 6;
const STALL_PROGRESS_M = 0.3;
/** The robot is looked for only this far back, so that it is not matched to an earlier leg nearby. */
const TRACK_BACK_M = 1;
const GOAL_EXTENSION_M = 0.5;

const planners = new WeakMap<GoalRegion, ClearancePlanner>();

/**
 * The route of `heuristic` and `typesafe_costmap` comes from A* on a grid, or is the exact shortest path if the grid
 * has none. It ends in the goal region, and goes on {@link GOAL_EXTENSION_M} m toward the target. It is planned again
 * when the robot is {@link MAX_DRIFT_M} m off it, or has gained under {@link STALL_PROGRESS_M} m in
 * {@link STALL_WINDOW_S} s.
 *
 * @reference Bundled agents
 */
export class RouteTracker {
  route: Path;
  /** The length of route behind the robot. */
  alongM = 0;
  readonly destination: Destination;
  readonly #context: Pick<Context, "robot" | "note">;
  readonly #layout: Layout;
  #plannedTo: GoalRegion | undefined;
  #progressSamples: { timeS: number; alongM: number }[] = [];

  constructor(context: Pick<Context, "robot" | "note">, { pose, goal, map }: PlannerObservation) {
    this.#context = context;
    this.#layout = layoutOfMap(map);
    this.destination = new Destination(context.robot, this.#layout, goal, pose);
    this.route = this.#plan(pose, []) ?? new Path([[pose.x, pose.y], goal.center]);
  }

  /** `pose` is where the next command will start from. */
  update({ pose: scannedAt, scan, timeS }: PlannerObservation, pose: Pose): void {
    const sinceS = timeS - (this.#progressSamples.at(-1)?.timeS ?? timeS);
    const reachM = this.#context.robot.maxSpeedMps * sinceS + 1;
    const { alongM, offsetM } = this.route.project(pose.x, pose.y, this.alongM - TRACK_BACK_M, this.alongM + reachM);
    this.alongM = alongM;
    while (this.#progressSamples.length > 1 && timeS - this.#progressSamples[1].timeS >= STALL_WINDOW_S) {
      this.#progressSamples.shift();
    }
    const [oldest] = this.#progressSamples;
    const hasStalled = oldest && timeS - oldest.timeS >= STALL_WINDOW_S && alongM - oldest.alongM < STALL_PROGRESS_M;
    if (offsetM > MAX_DRIFT_M || hasStalled || this.#plannedTo !== this.destination.aim) {
      this.#context.note("replan");
      const route = this.#plan(pose, hitPoints(scan, scannedAt).filter((hit) => hit !== undefined));
      if (route) {
        this.route = route;
        this.alongM = 0;
      }
      this.#progressSamples = [];
    }
    this.#progressSamples.push({ timeS, alongM: this.alongM });
  }

  #plan({ x, y }: Pose, hits: readonly Point[]): Path | undefined {
    const { solids } = this.#layout;
    const { radiusM } = this.#context.robot;
    const region = this.destination.aim;
    this.#plannedTo = region;
    const planner = planners.getOrInsertComputed(region, () => new ClearancePlanner(solids, radiusM, region.bounds));
    const aroundHits = hits.length > 0 ? planner.plan([x, y], region, hits) : undefined;
    // The raster can miss a gap that the robot only just fits, and the case is still one that it must try.
    const route = aroundHits ?? planner.plan([x, y], region) ?? distanceField(solids, radiusM, region).pathFrom(x, y);
    if (!route) return undefined;
    // Extend the route past the region's edge, or the last fixed-length command would score as a detour.
    const end = route.at(Infinity);
    const target = region.nearestPoint(...end);
    return new Path([...route.points, between(end, target, Math.min(1, GOAL_EXTENSION_M / distanceM(end, target)))]);
  }
}
