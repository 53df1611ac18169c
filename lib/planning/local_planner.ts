import type { Action, Context, Drive } from "../agent/mod.ts";
import { commandsFor, nominalHoldS } from "../control/costmap/commands.ts";
import { buildCostmap } from "../control/costmap/costmap.ts";
import type { PlanningContext } from "../control/costmap/planning_context.ts";
import type { Rollout } from "../control/costmap/scorer.ts";
import { type HoldOptions, LatencyCompensator } from "../control/latency_compensator.ts";
import { moversInRange } from "../control/steering.ts";
import { VirtualHeading } from "../control/virtual_heading.ts";
import { toBody, type Velocity } from "../geometry/mod.ts";
import { shuffled } from "../random/mod.ts";
import { layoutOfMap } from "../scene/mod.ts";
import { type PlannerObservation, RouteTracker } from "./route_tracker.ts";

/**
 * If the latency is longer than the hold, `typesafe_costmap` and `heuristic` predict for the latency, and slow each
 * command to cover the ground of at most this many holds.
 *
 * @reference Bundled agents
 */
const MAX_OVERRUN = 2;
const MAX_MOVERS = 5;

/** The route, latency compensation, costmap and commands that `heuristic` and the model both choose with. */
export class LocalPlanner {
  readonly compensator: LatencyCompensator;
  readonly heading: VirtualHeading;
  readonly #context: Context<HoldOptions>;
  readonly #rollouts = new Map<string, Rollout[]>();
  #routeTracker: RouteTracker | undefined;

  constructor(context: Context<HoldOptions>) {
    this.#context = context;
    this.compensator = new LatencyCompensator(context, nominalHoldS(context.robot));
    this.heading = new VirtualHeading(context.robot, context.stepS);
  }

  /** Builds the planning context at the predicted pose, or says what to do instead if that is in the goal region. */
  prepare(observation: PlannerObservation): PlanningContext | Action {
    const { robot, random } = this.#context;
    const { holdS } = this.compensator;
    if (!this.#routeTracker?.destination.isFor(layoutOfMap(observation.map), observation.goal)) {
      this.#routeTracker = new RouteTracker(this.#context, observation);
    }
    const routeTracker = this.#routeTracker;
    const pose = this.heading.toVirtualFrame(this.compensator.predict(observation.pose));
    const arrival = routeTracker.destination.arrive(observation.pose, pose, observation.timeS, this.compensator);
    if (arrival) return arrival;
    routeTracker.update(observation, pose);
    const { route, alongM } = routeTracker;
    return {
      pose,
      radiusM: robot.radiusM,
      holdS,
      durationS: this.compensator.durationS(holdS),
      goal: toBody(pose, observation.goal.center),
      route,
      alongM,
      costmap: buildCostmap(observation.scan, observation.pose, pose, robot.radiusM, route, alongM),
      movers: moversInRange(observation.movers ?? [], pose, observation.scan.maxRangeM, MAX_MOVERS),
      rollouts: shuffled(random, this.rollouts(holdS)),
    };
  }

  /** Each command, rolled out for as long as it would run with this hold. */
  rollouts(holdS: number): readonly Rollout[] {
    const durationS = this.compensator.durationS(holdS);
    // A command that runs on while the answer is late is slowed, or it would overshoot every gap.
    const share = Math.min(1, MAX_OVERRUN * holdS / durationS);
    return this.#rollouts.getOrInsertComputed(
      `${durationS} ${share}`,
      () =>
        commandsFor(this.#context.robot).map((full) => {
          const command = { ...full, forwardMps: full.forwardMps * share, turnRadps: full.turnRadps * share };
          // A step moves along the old heading, so a turn shows only from the second step on.
          return { command, poses: this.heading.rollOut(command, Math.max(durationS, 2 * this.#context.stepS)) };
        }),
    );
  }

  drive({ forwardMps, turnRadps }: Velocity, holdS: number): Drive {
    return this.compensator.issueNoting(
      "stop_chosen",
      this.heading.drive({ forwardMps, leftMps: 0, turnRadps }, this.compensator.durationS(holdS)),
      holdS,
    );
  }
}
