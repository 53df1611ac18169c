import type { Action, Context, Observation } from "../../agent/mod.ts";
import { LocalPlanner } from "../../planning/local_planner.ts";
import type { PlanningContext } from "../../control/costmap/planning_context.ts";
import type { PlannerObservation } from "../../planning/route_tracker.ts";
import type { Rollout } from "../../control/costmap/scorer.ts";
import type { HoldOptions } from "../../control/mod.ts";
import { AT_REST, type CollisionGeometry, hitPoints, type Pose, toBody } from "../../geometry/mod.ts";
import type { ChoiceAnswer } from "../../model/mod.ts";
import { layoutOfMap } from "../../scene/mod.ts";
import { isSafe, ORIGIN, surfacesFromHits } from "./safety.ts";
import { buildRequest } from "./state/mod.ts";

/** The options of `typesafe_costmap`. */
export interface CostmapOptions extends HoldOptions {
  /** What the model is shown. */
  readonly evidence: "grid" | "text" | "simulation" | "image";
  /** The gap that `simulation` and `image` must keep. */
  readonly clearanceM: number;
}

/**
 * Under measured latency, `typesafe_costmap` makes this many calls at rest to set its first adaptive hold, as JevNav
 * does.
 *
 * @reference Bundled agents
 */
const WARM_UP_CALLS = 3;

/** The chosen command first, then the rest by probability. */
function ranking({ choice, probabilities }: ChoiceAnswer, rollouts: readonly Rollout[]): Rollout[] {
  const rank = ({ command: { id } }: Rollout): number => id === choice ? 2 : probabilities[id];
  return rollouts.toSorted((a, b) => rank(b) - rank(a));
}

/** Asks for one of the 24 commands. With `simulation` and `image`, only a safe one is offered or run. */
export function costmapPolicy(context: Context<CostmapOptions>): (observation: PlannerObservation) => Promise<Action> {
  const { ask, note, robot: { radiusM }, options: { evidence, clearanceM } } = context;
  const planner = new LocalPlanner(context);
  const stop = (holdS: number): Action => {
    note("safety_stop");
    return planner.drive(AT_REST, holdS);
  };
  // The map covers what the lidar misses: outside its field, and between its beams.
  const isAllowed = (rollout: Rollout, from: Pose, seen: CollisionGeometry, mapped: CollisionGeometry): boolean =>
    isSafe(rollout, ORIGIN, seen, radiusM + clearanceM) && isSafe(rollout, from, mapped, radiusM + clearanceM);
  const firstSafe = (
    ranked: readonly Rollout[],
    holdS: number,
    mapped: CollisionGeometry,
    { pose, scan }: Observation,
  ): Action => {
    const from = planner.heading.toVirtualFrame(pose);
    const seen = surfacesFromHits(hitPoints(scan, pose).map((hit) => hit && toBody(from, hit)));
    // A measured latency may have changed how long the command will run.
    const fresh = new Map(planner.rollouts(holdS).map((rollout) => [rollout.command.id, rollout]));
    const safe = ranked.find(({ command }) => isAllowed(fresh.get(command.id)!, from, seen, mapped));
    if (safe && safe !== ranked[0]) note("fallback");
    return safe ? planner.drive(safe.command, holdS) : stop(holdS);
  };
  const choose = async (planning: PlanningContext, mapped: CollisionGeometry): Promise<Action> => {
    const seen = evidence === "simulation" || evidence === "image"
      ? surfacesFromHits(planning.costmap.hits)
      : undefined;
    const rollouts = planning.rollouts.filter((rollout) => !seen || isAllowed(rollout, planning.pose, seen, mapped));
    if (rollouts.length === 0) return stop(planning.holdS);
    const { answers, latencyS } = await ask(buildRequest(evidence, { ...planning, rollouts }, seen));
    const ranked = ranking(answers.command, rollouts);
    const { forwardMps, turnRadps } = ranked[0].command;
    planner.compensator.recordLatency(latencyS);
    const recheck = (now: Observation): Action =>
      seen ? firstSafe(ranked, planning.holdS, mapped, now) : planner.drive(ranked[0].command, planning.holdS);
    return { kind: "drive", forwardMps, turnRadps, holdS: planning.holdS, recheck };
  };
  return async (observation) => {
    const { solids } = layoutOfMap(observation.map);
    // The robot stands still for these, and their answers are not run.
    for (let left = planner.compensator.needsWarmUp ? WARM_UP_CALLS : 0; left > 0; left--) {
      const planning = planner.prepare(observation);
      if ("kind" in planning) return planning;
      await choose(planning, solids);
    }
    const planning = planner.prepare(observation);
    return "kind" in planning ? planning : await choose(planning, solids);
  };
}
