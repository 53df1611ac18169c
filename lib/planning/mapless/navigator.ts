import type { Action, Context, Goal, Observation } from "../../agent/mod.ts";
import { between, CollisionGeometry, distanceM, hitPoints, Path, type Point } from "../../geometry/mod.ts";
import { outerRadiusM } from "../../scene/mod.ts";
import { DynamicWindow } from "../dynamic_window.ts";
import { NOISY_DEPTH_M } from "../../control/arrival.ts";
import { type HoldOptions, LatencyCompensator } from "../../control/latency_compensator.ts";
import { LidarMap } from "./lidar_map.ts";
import { planThroughUnknown } from "./plan_through_unknown.ts";

type MaplessObservation = Observation<"pose" | "goal" | "scan">;

const PERIOD_S = 0.2;
/** Further off its path than this, it plans again. */
const MAX_DRIFT_M = 0.4;
/** How much of the path ahead is checked against the map at each decision. */
const CHECKED_M = 5;
/** Planning more often takes a newly seen shortcut sooner, but searches more. */
const REPLAN_EVERY_S = 3;
const BEHIND_WALL_M = 0.35;
/** A robot that stays within `STALL_M` for this long has stalled, and the way ahead then costs `STALL_COST` more. */
const STALL_S = 4;
const STALL_M = 0.15;
const STALL_COST = 12;
/** It goes this far into the arrival band before it finishes, or as far as it can, since its odometry may be off. */
const DEPTH_M = { exact: 0.02, noisy: NOISY_DEPTH_M };

/**
 * `dwa` builds an occupancy map from the lidar, and plans on it with A*, taking the unknown to be free. Every
 * {@link PERIOD_S} s it simulates some 40 commands (70 if the robot can move sideways), each with the braking that
 * follows, under the real footprint and acceleration limits. It takes the one that gets furthest without a touch. It
 * cruises at up to 1 m/s, and takes movers to stand still.
 *
 * @reference Bundled agents
 */
export class MaplessNavigator {
  readonly #context: Context<HoldOptions>;
  readonly #compensator: LatencyCompensator;
  readonly #window: DynamicWindow;
  #map: LidarMap | undefined;
  #plan: { readonly path: Path; readonly timeS: number; readonly costs: readonly number[]; alongM: number } | undefined;
  /** Places in the arrival band from which a wall hid the target. */
  #behindWall: Point[] = [];
  #moved = { at: [Infinity, Infinity] as Point, timeS: 0 };
  #legsAfter: number | undefined;

  constructor(context: Context<HoldOptions>) {
    this.#context = context;
    this.#compensator = new LatencyCompensator(context, PERIOD_S);
    this.#window = new DynamicWindow(context.robot, context.stepS);
  }

  decide({ pose: scannedAt, goal, scan, timeS }: MaplessObservation): Action {
    const { robot } = this.#context;
    const compensator = this.#compensator;
    const pose = compensator.predict(scannedAt);
    const position: Point = [pose.x, pose.y];
    if (distanceM(position, this.#moved.at) > Math.min(STALL_M, robot.maxSpeedMps / 2)) {
      this.#moved = { at: position, timeS };
    }
    const hasStalled = timeS - this.#moved.timeS > STALL_S + 2 * compensator.periodS;
    const depthM = Math.min(DEPTH_M[robot.noise ? "noisy" : "exact"], goal.arrivalM / 2);
    const hasArrived = (now: Goal): boolean =>
      !now.legsAfter && now.rangeM < now.arrivalM - (hasStalled ? 0 : depthM) && !now.wallBetween;
    if (hasArrived(goal)) {
      return {
        kind: "finish",
        recheck: (now) => hasArrived(now.goal) ? { kind: "finish" } : compensator.issueNoting("arriving"),
      };
    }

    if (goal.legsAfter !== this.#legsAfter) {
      this.#legsAfter = goal.legsAfter;
      this.#plan = undefined;
      this.#behindWall = [];
    }
    if (!this.#map || this.#map.cellAt(position) < 0 || this.#map.cellAt(goal.center) < 0) {
      [this.#map, this.#plan] = [new LidarMap(robot, [position, goal.center]), undefined];
    }
    const map = this.#map;
    const hits = hitPoints(scan, scannedAt).filter((hit) => hit !== undefined);
    map.update(scan, scannedAt, hits);
    if (hasStalled) {
      map.penalize(this.#plan?.path.at(this.#plan.alongM + outerRadiusM(robot)) ?? position, 0.2, STALL_COST);
      this.#moved = { at: position, timeS };
      this.#plan = undefined;
    }
    const isBehindWall = goal.wallBetween && goal.rangeM < goal.arrivalM + BEHIND_WALL_M / 2;
    if (isBehindWall) this.#behindWall.push([scannedAt.x, scannedAt.y]);
    if (isBehindWall || !this.#isPlanGood(map, position, timeS)) {
      this.#replan(map, position, goal, depthM, timeS);
    }
    const { path, alongM } = this.#plan!;
    const { velocity, periodS } = compensator;
    // The map stands in for what the lidar does not cover just now.
    const obstacles = [...hits, ...map.returnsNear(pose, outerRadiusM(robot) + 0.4)];
    return compensator.issueNoting("no_better_move", {
      kind: "drive",
      ...this.#window.choose({ pose, velocity, periodS, path, alongM, obstacles }),
    });
  }

  #isPlanGood(map: LidarMap, [x, y]: Point, timeS: number): boolean {
    const plan = this.#plan;
    if (!plan || timeS - plan.timeS > REPLAN_EVERY_S) return false;
    const { path, costs } = plan;
    const { alongM, offsetM } = path.project(x, y, plan.alongM - 0.5, plan.alongM + this.#window.reachM + 1);
    plan.alongM = alongM;
    const isWorse = (point: Point, i: number): boolean =>
      path.marksM[i] > alongM && path.marksM[i] < alongM + CHECKED_M &&
      map.costAt(map.cellAt(point)) > Math.max(costs[i], 2);
    return offsetM <= MAX_DRIFT_M && !path.points.some(isWorse);
  }

  #replan(map: LidarMap, position: Point, { target, arrivalM, center }: Goal, depthM: number, timeS: number): void {
    const outline = new CollisionGeometry([target]);
    const leftM = (point: Point): number => outline.outlineDistanceM(point[0], point[1]) - arrivalM + depthM;
    const isBehindWall = (point: Point): boolean =>
      this.#behindWall.some((other) => distanceM(point, other) < BEHIND_WALL_M);
    const isReached = (point: Point, ownLeftM: number): boolean =>
      ownLeftM < Math.max(0, map.cellM - arrivalM + depthM) && !isBehindWall(point);
    const found = planThroughUnknown(map, position, { leftM, isReached });
    // What blocks the way may have moved on, or may be noise, so the map starts afresh.
    if (!found) [this.#map, this.#behindWall] = [undefined, []];
    const points = found?.points ?? [position];
    const end = points.at(-1)!;
    const path = new Path([...points, between(end, outline.nearest(...end)?.point ?? center, found ? 0.7 : 1)]);
    this.#context.note("replan");
    this.#plan = { path, timeS, costs: path.points.map((point) => map.costAt(map.cellAt(point))), alongM: 0 };
  }
}
