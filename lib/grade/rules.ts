import { appliedStepOf, type Recording } from "../recording/mod.ts";
import type { Task } from "../task/mod.ts";
import { passesThrough, withContacts } from "./contact.ts";

/** A step's time may be off by rounding. */
const TOLERANCE_S = 1e-6;

/** Drops what follows the step at which the task was over because the robot had entered a goal region. */
function cutAtEntry(task: Task, recording: Recording): Recording {
  const { steps, decisions, end } = recording;
  if (task.testCase.arrival !== "entered") return recording;
  const legs = task.legsAlong(steps);
  const entry = steps.findIndex((step, i) => task.isSolvedAt(step, legs[i]));
  if (entry < 0) return recording;
  return {
    steps: steps.slice(0, entry + 1),
    decisions: decisions.filter((decision) => appliedStepOf(decision) <= entry),
    end: { ...end, reason: "entered" },
  };
}

/**
 * The grader believes a recording's poses and times, and works out the rest from the scene. It finds contact by
 * sweeping the robot from each pose to the next. The first rule that was broken decides the outcome, and a drive whose
 * centre passes through an obstacle is always `collided`.
 * @reference Grading
 */
export function applyRules(task: Task, given: Recording): Recording {
  if (given.end.reason === "error") return given;
  const { scene } = task;
  const recording = cutAtEntry(task, given);
  const { end } = recording;
  const steps = withContacts(scene, recording.steps);
  // The simulator's last step may begin before the limit and end after it.
  const graceS = end.reason === "finish" ? TOLERANCE_S : scene.stepS + TOLERANCE_S;
  const limitS = task.timeLimitS(steps[0].pose) + (end.excusedS ?? 0) + graceS;
  const legs = task.legsAlong(steps);
  const isFatalContact = (i: number): boolean =>
    steps[i].contact !== undefined &&
    (task.endingAt(steps[i], legs[i]) === "contact" || passesThrough(scene, steps[i - 1], steps[i]));
  const broken = steps.findIndex(({ timeS }, i) => i > 0 && (timeS > limitS || isFatalContact(i)));
  if (broken < 0) return { ...recording, steps };
  return { ...recording, steps, end: { ...end, reason: isFatalContact(broken) ? "contact" : "time_limit" } };
}
