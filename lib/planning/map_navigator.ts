import type { Action, Context, Drive, Observation } from "../agent/mod.ts";
import { doubtsPose } from "../control/arrival.ts";
import { LatencyCompensator } from "../control/latency_compensator.ts";
import { PathFollower } from "../control/path_follower.ts";
import { standStill } from "../control/steering.ts";
import {
  advance,
  AT_REST,
  between,
  type CollisionGeometry,
  distanceM,
  EDGE_STRIDE,
  norm,
  Path,
  type Point,
  type Pose,
  stepsIn,
  TURN_RAD,
  type Velocity,
} from "../geometry/mod.ts";
import { addPathClearance, distanceField, extendIntoGoal } from "../route/mod.ts";
import { layoutOfMap, nextVelocity, outerRadiusM } from "../scene/mod.ts";
import { Destination, type NavigationGoal } from "./destination.ts";
import { DynamicWindow } from "./dynamic_window.ts";
import { Recovery } from "./recovery.ts";

/**
 * The room that `planner` keeps beside the body where there is that much, since it does not follow a path exactly.
 *
 * @reference Bundled agents
 */
const MARGIN_M = 0.04;
/** A noisy robot keeps more, for the error in its pose. */
const NOISY_MARGIN_M = 0.12;
/** Further off its path than this, it plans again. The dynamic window swerves on purpose, so it may stray further. */
const MAX_DRIFT_M = 0.2;
const MAX_WINDOW_DRIFT_M = 0.6;
/** Movers that could come this near within this time are steered round. */
const MOVER_GAP_M = 1;
const MOVER_WARNING_S = 4;
const OUTLINE_SPACING_M = 0.04;

function isAtRest({ forwardMps, leftMps, turnRadps }: Velocity): boolean {
  return norm(forwardMps, leftMps) + Math.abs(turnRadps) < 1e-4;
}

/** Points along the outlines near a pose. */
function outlinePoints({ edges, index }: CollisionGeometry, { x, y }: Pose, reachM: number): Point[] {
  const points: Point[] = [];
  for (let i = index.around(x, y, reachM) - 1; i >= 0; i--) {
    const [ax, ay, bx, by, radiusM] = edges.subarray(index.found[i] * EDGE_STRIDE);
    const lengthM = radiusM > 0 ? TURN_RAD * radiusM : norm(bx - ax, by - ay);
    const pieces = Math.ceil(lengthM / OUTLINE_SPACING_M) || 1;
    for (let piece = 0; piece <= pieces; piece++) {
      const share = piece / pieces;
      const point: Point = radiusM > 0
        ? [ax + radiusM * Math.cos(TURN_RAD * share), ay + radiusM * Math.sin(TURN_RAD * share)]
        : between([ax, ay], [bx, by], share);
      if (distanceM(point, [x, y]) < reachM) points.push(point);
    }
  }
  return points;
}

/**
 * Drives the shortest path on the full map. A dynamic window takes over among movers, and where a footprint has to pass
 * a gap that is too narrow for it to turn in.
 *
 * ```ts
 * export default defineAgent({
 *   needs: ["pose", "goal", "map", "movers"],
 *   start(context) {
 *     const navigator = new MapNavigator(context);
 *     return (observation) => navigator.decide(observation, observation.goal);
 *   },
 * });
 * ```
 */
export class MapNavigator {
  readonly #context: Context<object>;
  readonly #compensator: LatencyCompensator;
  readonly #window: DynamicWindow;
  #recovery: Recovery | undefined;
  #destination: Destination | undefined;
  #follower: PathFollower | undefined;
  #route: { readonly path: Path; alongM: number } | undefined;

  /** Make one for each episode, in `start`. It allows for the latency of the context. */
  constructor(context: Context<object>) {
    this.#context = context;
    this.#compensator = new LatencyCompensator(context, context.stepS);
    this.#window = new DynamicWindow(context.robot, context.stepS);
  }

  /** Heads for the band round a target. It finishes there, and gives up if there is no way. */
  decide(
    { pose: now, map, movers, timeS }: Observation<"pose" | "map" | "movers">,
    goal: NavigationGoal,
  ): Action {
    const { robot, stepS } = this.#context;
    const compensator = this.#compensator;
    const layout = layoutOfMap(map);
    const { solids } = layout;
    if (!this.#destination?.isFor(layout, goal)) {
      this.#destination = new Destination(robot, layout, goal, now);
      this.#follower = undefined;
      this.#route = undefined;
      this.#recovery = undefined;
    }
    const pose = compensator.predict(now);
    const lastAim = this.#destination.aim;
    const arrival = this.#destination.arrive(now, pose, timeS, compensator);
    const region = this.#destination.aim;
    if (region !== lastAim) [this.#follower, this.#route] = [undefined, undefined];
    if (arrival) return arrival;

    const outerM = outerRadiusM(robot);
    const marginM = doubtsPose(robot) ? NOISY_MARGIN_M : MARGIN_M;
    const pathFor = (radiusM: number): Path | undefined => {
      const field = distanceField(solids, radiusM, region);
      const path = field.pathFrom(pose.x, pose.y) ?? field.pathFrom(now.x, now.y);
      return path && addPathClearance(extendIntoGoal(path, region, solids, radiusM), solids, outerM + marginM);
    };
    const near = movers.filter(({ x, y, radiusM, velocityMps }) =>
      norm(x - pose.x, y - pose.y) - radiusM - outerM <
        MOVER_GAP_M + MOVER_WARNING_S * (norm(...velocityMps) + robot.maxSpeedMps / 2)
    );
    // Among movers it may be standing on purpose, and in the last band it has got far enough.
    const mayBeCaught = doubtsPose(robot) && near.length === 0 && !this.#destination.isFinalAt(pose);
    this.#recovery = mayBeCaught ? this.#recovery ?? new Recovery() : undefined;
    const escape = this.#recovery?.drive(now, timeS, compensator.periodS);
    if (escape) return compensator.issue(escape);

    const hasRoomToTurn = !robot.footprint || solids.outlineDistanceM(pose.x, pose.y, outerM) >= outerM;
    if (near.length > 0 || !hasRoomToTurn) this.#follower = undefined;
    else if (!this.#follower || this.#follower.track(pose) > MAX_DRIFT_M || isAtRest(compensator.velocity)) {
      const path = pathFor(outerM);
      this.#follower = path &&
        new PathFollower({ ...robot, radiusM: outerM }, stepS, compensator.periodS, solids, path);
    }
    if (this.#follower) {
      this.#route = undefined;
      return compensator.issueNoting("slowing", this.#ableToStop(this.#follower.steer(pose), pose, solids));
    }

    const tracked = this.#route?.path.project(pose.x, pose.y, this.#route.alongM - 1, this.#route.alongM + 2);
    if (tracked && tracked.offsetM <= MAX_WINDOW_DRIFT_M) this.#route!.alongM = tracked.alongM;
    else {
      const path = pathFor(outerM) ?? pathFor(Math.min(outerM, robot.radiusM + MARGIN_M)) ?? pathFor(robot.radiusM);
      if (!path) return { kind: "give_up" };
      const end = path.at(Infinity);
      this.#route = { path: new Path([...path.points, between(end, region.nearestPoint(...end), 0.7)]), alongM: 0 };
    }
    const { velocity, periodS } = compensator;
    const obstacles = outlinePoints(solids, pose, this.#window.reachM);
    return compensator.issueNoting(near.length > 0 ? "giving_way" : "no_better_move", {
      kind: "drive",
      ...this.#window.choose({ pose, velocity, periodS, obstacles, movers: near, ...this.#route! }),
    });
  }

  /** A robot with limited braking takes a command only if it could still stop after it. Otherwise it brakes now. */
  #ableToStop(drive: Drive, from: Pose, solids: CollisionGeometry): Drive {
    const { robot, stepS } = this.#context;
    if (robot.maxAccelMps2 === undefined) return drive;
    const canStopAfter = (command: Velocity): boolean => {
      let { velocity } = this.#compensator;
      let pose = from;
      for (
        let left = stepsIn(this.#compensator.periodS, stepS);
        left > 0 || norm(velocity.forwardMps, velocity.leftMps) > 0;
        left--
      ) {
        velocity = nextVelocity(robot, velocity, left > 0 ? command : AT_REST, stepS);
        const next = advance(pose, velocity, stepS);
        if (!solids.isClear(pose.x, pose.y, next.x, next.y, outerRadiusM(robot) + 1e-5)) return false;
        pose = next;
      }
      return true;
    };
    const wanted = { ...drive, leftMps: drive.leftMps ?? 0 };
    return [wanted, { ...wanted, forwardMps: 0, leftMps: 0 }].find(canStopAfter) ?? standStill();
  }
}
