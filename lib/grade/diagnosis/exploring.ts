import { isNewView, Sight } from "../../camera/sight.ts";
import { cameraSpecOf } from "../../camera/spec.ts";
import { CollisionGeometry, type Pose, toPose } from "../../geometry/mod.ts";
import type { Obstacle } from "../../scene/mod.ts";
import type { Cause, Outcome } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";
import { decisionForStep, diagnose, type Diagnosis, missedFinish, unmetDemand } from "./diagnose.ts";
import { drivenM } from "./span.ts";

/** A stop this far outside the arrival band may still have been meant for the right piece. */
const JUST_SHORT_M = 0.5;
/** One that left the goal region longer ago than this did not overshoot: it came by while exploring. */
const OVERSHOT_M = 2;

/** The first step at which a fitting piece was in view, or -1. */
function firstSighting({ steps, task }: Trajectory, sight: Sight): number {
  let tried: Pose | undefined;
  return steps.findIndex((step, i) => {
    const pose = toPose(step.pose);
    if (!isNewView(tried, pose) && i < steps.length - 1) return false;
    tried = pose;
    return task.targets.some((piece) => sight.sees(pose, piece));
  });
}

/** The nearest other piece at which a stop would have counted. One that is in view comes first. */
function wrongPieceAt({ task, layout, testCase }: Trajectory, sight: Sight, pose: Pose): Obstacle | undefined {
  const near = layout.blocking
    .filter((piece) => piece.kind === "object" && piece.shape !== "grid" && !task.targets.includes(piece))
    .map((piece) => ({ piece, rangeM: new CollisionGeometry([piece]).clearanceM(pose.x, pose.y) }))
    .filter(({ rangeM }) => rangeM < testCase.arrivalM)
    .sort((a, b) => a.rangeM - b.rangeM)
    .map(({ piece }) => piece)
    .filter((piece) => layout.regionAround(piece, testCase.arrivalM).hasSight(pose.x, pose.y));
  return near.find((piece) => sight.sees(pose, piece)) ?? near[0];
}

function diagnoseStop(trajectory: Trajectory, sight: Sight): Pick<Diagnosis, "cause" | "stoppedAt"> {
  const { steps, task, isSolvedAt } = trajectory;
  const last = steps.length - 1;
  const pose = toPose(steps[last].pose);
  const wrong = wrongPieceAt(trajectory, sight, pose);
  const isMeant = task.regions.some((region) => {
    const isJustShort = region.rangeM(pose.x, pose.y) < region.arrivalM + JUST_SHORT_M &&
      region.hasSight(pose.x, pose.y);
    const isInView = sight.sees(pose, region.target as Obstacle);
    return wrong ? isJustShort && isInView : isJustShort || isInView;
  });
  if (wrong && !isMeant) return { cause: "stopped_at_wrong_thing", stoppedAt: wrong.id };
  const left = steps.findLastIndex((_, step) => isSolvedAt(step));
  if (left >= 0 && drivenM(trajectory, { from: left, to: last }) < OVERSHOT_M) return { cause: "finished_late" };
  if (isMeant) return { cause: "finished_early" };
  const isBehindWall = task.regions.some((region) => region.rangeM(pose.x, pose.y) < region.arrivalM);
  return { cause: isBehindWall ? "finished_behind_wall" : "finished_at_wrong_place" };
}

/**
 * Some tasks, such as `object_nav`, have one leg and pieces for targets, and hide `goal`, `map` and `places`. Their
 * robot cannot know whether it is getting nearer, so these causes take the place of stalls:
 *
 * - `never_saw_it` timed out or gave up, and no fitting piece was ever in view. `passed_it_by` did so after one was,
 *   and dates from the first sight. One that ends in the goal region is `never_declared`.
 * - `stopped_at_wrong_thing` finished within the arrival band of another piece, unless a fitting piece was in view and
 *   under {@link JUST_SHORT_M} m too far off.
 * - Any other finish is `finished_late` within {@link OVERSHOT_M} m of travel from the goal region, or else
 *   `finished_early` with a fitting piece in view or just too far off, or else `finished_behind_wall` or
 *   `finished_at_wrong_place`.
 *
 * A piece is in view if two of five points on it (its middle, and halfway to each corner) are in the frame, within
 * {@link SIGHT_M} m, and hidden by no other obstacle, each taken as a prism. Movers hide nothing. Nothing is rendered
 * for this, and it does not say that the agent read that frame.
 * @reference Causes of failure
 */
export function diagnoseExploring(trajectory: Trajectory, outcome: Outcome): Diagnosis {
  if (outcome === "arrived" || outcome === "error") return { cause: null, causeDecision: null };
  const { steps, decisions, scene, layout, isSolvedAt } = trajectory;
  const sight = new Sight(layout.map, cameraSpecOf(scene));
  const sighting = firstSighting(trajectory, sight);
  const sawGoal = sighting >= 0;
  const lastDecision = Math.max(0, decisions.length - 1);
  const at = (cause: Cause, causeDecision = lastDecision): Diagnosis => ({ cause, causeDecision, sawGoal });
  if (outcome === "agent_fault" || outcome === "collided") return { ...diagnose(trajectory, outcome), sawGoal };
  const unmet = unmetDemand(trajectory, outcome);
  if (unmet) return { ...unmet, sawGoal };
  if (outcome === "false_stop") return { ...diagnoseStop(trajectory, sight), causeDecision: lastDecision, sawGoal };
  if (isSolvedAt(steps.length - 1)) return at("never_declared", missedFinish(trajectory));
  return sawGoal ? at("passed_it_by", decisionForStep(trajectory, sighting + 1)) : at("never_saw_it");
}
