import { distanceM, footprintOf, norm, type Point, toPose, toWorld } from "../../geometry/mod.ts";
import { positionOf, type Step } from "../../recording/mod.ts";
import { marksOf } from "../../scene/mod.ts";
import type { Cause, Outcome } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";
import type { Diagnosis } from "./diagnose.ts";
import { sampleEvenly } from "./span.ts";
import { isMover } from "./symptoms.ts";

const CONTACT_CAUSES: readonly Cause[] = ["stuck_in_contact", "blocked_on_straight_line", "collided"];
/** The way must have seemed clear for this far beyond the pose's error, or the robot would have hit it anyway. */
const CLEAR_AHEAD_M = 0.1;
/** A smaller error is not blamed. */
const LEAST_DRIFT_M = 0.005;

function believedPosition({ pose, sensedPose = pose }: Step): Point {
  return [sensedPose[0], sensedPose[1]];
}

function errorM(step: Step): number {
  return distanceM(believedPosition(step), positionOf(step));
}

/** Whether the robot's body would have been free to carry out a step's command, had it been where it believed. */
function seemedClear({ scene: { robot }, layout: { solids } }: Trajectory, step: Step): boolean {
  const from = toPose(step.sensedPose!);
  const [forwardMps, leftMps, turnRadps] = step.command;
  // A footprint's corners move as it turns, even on the spot.
  const swingMps = robot.footprint ? Math.abs(turnRadps) * robot.radiusM : 0;
  const timeS = (errorM(step) + CLEAR_AHEAD_M) / (Math.max(norm(forwardMps, leftMps), swingMps) || 1);
  const [x, y] = toWorld(from, [forwardMps * timeS, leftMps * timeS]);
  if (!solids.fits(from.x, from.y, robot.radiusM) || !solids.isClear(from.x, from.y, x, y, robot.radiusM)) return false;
  const yawRad = from.yawRad + turnRadps * timeS;
  return !robot.footprint || !footprintOf(robot.footprint).sweep(solids, from, { x, y, yawRad });
}

/** The step at which the robot's wrong pose decided the episode, if it did. */
function misledStep(trajectory: Trajectory, outcome: Outcome, { cause, causeDecision }: Diagnosis): Step | undefined {
  const { steps, decisions, task, scene, layout } = trajectory;
  const last = steps.at(-1)!;
  const seemsAtGoal = (step: Step): boolean => task.legs[task.lastLeg].contains(...believedPosition(step));
  if (outcome === "false_stop") {
    // The finish must have been a success, had the robot been where it believed all along.
    const believed = steps.map(({ pose, sensedPose = pose, isVetoed }) => ({ pose: sensedPose, isVetoed }));
    return task.isSolvedAt(believed.at(-1)!, task.legsAlong(believed).at(-1)!) ? last : undefined;
  }
  const since = steps.slice(decisions[causeDecision!]?.step);
  if (cause === "never_declared") return steps.some(seemsAtGoal) ? undefined : since[0];
  if (cause === "gave_up" || cause === "stood_still") {
    return layout.solids.fits(...believedPosition(last), scene.robot.radiusM - LEAST_DRIFT_M) ? undefined : last;
  }
  if (!CONTACT_CAUSES.includes(cause!)) return undefined;
  const touches = since.filter(({ contact }) => contact !== undefined && !isMover(trajectory, contact));
  const sample = sampleEvenly(touches, 15);
  const misled = sample.filter((step) => seemedClear(trajectory, step));
  return misled.length > sample.length / 2 ? misled.at(-1) : undefined;
}

/**
 * On a noisy robot, `pose_drift` replaces the cause where its wrong pose explains the failure in one of these ways:
 *
 * - It finished, and the poses that it believed would have made that a success.
 * - It was in the goal region and never declared, but never believed that it was there.
 * - It hit an obstacle, or was held by one, where the way was clear from the pose that it believed.
 * - It gave up or stood still, and believed that it overlapped an obstacle.
 * @reference Causes of failure
 */
export function diagnoseDrift(trajectory: Trajectory, outcome: Outcome, byDrive: Diagnosis): Diagnosis {
  const { steps, decisions, scene } = trajectory;
  if (byDrive.cause === null || !steps[0].sensedPose || marksOf(scene.robot).isLegacy) return byDrive;
  const step = misledStep(trajectory, outcome, byDrive);
  if (!step || errorM(step) < LEAST_DRIFT_M) return byDrive;
  const causeDecision = outcome === "false_stop" ? Math.max(0, decisions.length - 1) : byDrive.causeDecision;
  return { cause: "pose_drift", causeDecision, driftM: errorM(step) };
}
