import { appliedStepOf } from "../../recording/mod.ts";
import { topSpeedMps } from "../../scene/mod.ts";
import type { Cause, Outcome } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";
import { drivenM, durationS, movesIn, sampleEvenly, secondHalf, type Span, type Symptom } from "./span.ts";
import { isMover, isPushingAtGoal, symptomIn } from "./symptoms.ts";

export interface Diagnosis {
  readonly cause: Cause | null;
  readonly causeDecision: number | null;
  /** For `pose_drift`, how far off the robot's position was. */
  readonly driftM?: number;
  /** Where the goal must be seen, whether it was ever in view. */
  readonly sawGoal?: boolean;
  /** For `stopped_at_wrong_thing`, the piece's id. */
  readonly stoppedAt?: string;
}

/** Each sample asks for a shortest path, so more of them place a stall more exactly but slow the grading. */
const SAMPLES = 48;
const MIN_PROGRESS_M = 0.2;
/** A stall must take this share of the time to be blamed for running out of it. */
export const STALL_SHARE = 0.25;
/** A shorter stall before a collision is only the swerve that led to it. */
const STALL_BEFORE_CRASH_S = 10;

/** The decision whose action led to a step. */
export function decisionForStep({ decisions }: Trajectory, step: number): number {
  return Math.max(0, decisions.findLastIndex((decision) => appliedStepOf(decision) < step));
}

/**
 * `skipped_a_leg` means that the agent finished before it had begun the last of several legs, which count only in
 * order. `vetoed` means that it did every leg, but ended in the goal region under the referee's veto, or was vetoed
 * whenever it was there and at the end. It dates from when that last veto began, unless it held from the start. Neither
 * applies after a collision.
 * @reference Causes of failure
 */
export function unmetDemand(trajectory: Trajectory, outcome: Outcome): Diagnosis | undefined {
  const { task, steps, decisions, legs, isSolvedAt } = trajectory;
  const last = steps.length - 1;
  const lastDecision = Math.max(0, decisions.length - 1);
  if (outcome === "false_stop" && legs[last] < task.lastLeg) {
    return { cause: "skipped_a_leg", causeDecision: lastDecision };
  }
  if (outcome === "collided" || !steps[last].isVetoed) return undefined;
  const isAtGoal = (step: number): boolean => task.isSolvedAt({ pose: steps[step].pose }, legs[step]);
  // One that has left the goal again is blamed for that only if it could have succeeded there.
  const isToBlame = isAtGoal(last) ||
    (steps.some((_, step) => isAtGoal(step)) && !steps.some((_, step) => isSolvedAt(step)));
  if (!isToBlame) return undefined;
  const began = steps.findLastIndex(({ isVetoed }) => !isVetoed) + 1;
  return { cause: "vetoed", causeDecision: began > 0 ? decisionForStep(trajectory, began) : lastDecision };
}

/**
 * A stall is a stretch in which the walkable distance, sampled {@link SAMPLES} times an episode, never fell
 * {@link MIN_PROGRESS_M} m below its best so far. The last stall is examined, and after a timeout the longest too. It
 * must have taken {@link STALL_SHARE} of an episode that timed out, or {@link STALL_BEFORE_CRASH_S} s before a
 * collision.
 * @returns The stalls, of which the last runs to the end, and may be empty.
 * @reference Causes of failure
 */
function stalls(trajectory: Trajectory): Span[] {
  const { steps, progress } = trajectory;
  const last = steps.length - 1;
  const spans: Span[] = [];
  let from = 0;
  let previous = 0;
  for (const step of sampleEvenly(movesIn({ from, to: last }), SAMPLES)) {
    // A robot that goes back and forth may have been this near between two samples, so require more progress.
    const minProgressM = Math.max(MIN_PROGRESS_M, 0.75 * drivenM(trajectory, { from: previous, to: step }));
    previous = step;
    if (!(progress.leftM(step) < progress.leftM(from) - minProgressM)) continue;
    spans.push({ from, to: step });
    from = step;
  }
  return [...spans, { from, to: last }];
}

/** Whether most of what it drove, however little, brought it nearer, with nothing holding it back. */
function isAdvancing(trajectory: Trajectory, span: Span): boolean {
  const gainM = trajectory.progress.leftM(span.from) - trajectory.progress.leftM(span.to);
  return gainM > 0.01 && gainM >= drivenM(trajectory, span) / 2;
}

/** The first step from which not even top speed would have arrived in time. Once true, that stays true. */
function pointOfNoReturn(trajectory: Trajectory): number {
  const last = trajectory.steps.length - 1;
  const speedMps = topSpeedMps(trajectory.scene.robot);
  let low = 0;
  let high = last;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (trajectory.progress.leftM(middle) > speedMps * durationS(trajectory, { from: middle, to: last })) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * A timeout with no pattern is `wandering` after a long stall, and dates from when the robot stopped getting nearer. It
 * is `too_slow` with no long stall, or if half of the travel brought it nearer, and dates from when top speed would no
 * longer have arrived in time.
 * @reference Causes of failure
 */
function diagnoseTimeout(trajectory: Trajectory): Symptom {
  const spans = stalls(trajectory);
  const final = spans.at(-1)!;
  const length = ({ from, to }: Span): number => to - from;
  const longest = spans.reduce((a, b) => length(b) > length(a) ? b : a);
  const long = [...new Set([final, longest])].filter((span) => length(span) >= STALL_SHARE * final.to);
  for (const span of long) {
    // An earlier stall ends with the move that broke it, which is no part of the pattern.
    const to = span === final ? span.to : Math.max(span.from, span.to - Math.ceil(final.to / SAMPLES));
    const symptom = symptomIn(trajectory, { from: span.from, to });
    if (symptom) return symptom;
  }
  const lost = long.find((span) =>
    !isAdvancing(trajectory, span === final ? secondHalf(span) : span) || endsFurtherAway(trajectory, span)
  );
  return lost ? { cause: "wandering", step: turningPoint(trajectory, lost) + 1 } : {
    cause: "too_slow",
    step: pointOfNoReturn(trajectory),
  };
}

function endsFurtherAway({ progress }: Trajectory, { from, to }: Span): boolean {
  return progress.leftM(to) > progress.leftM(from);
}

/** The step, near the start of a stall, after which the distance stopped falling. */
function turningPoint({ progress, steps }: Trajectory, { from, to }: Span): number {
  const stride = Math.ceil(steps.length / SAMPLES);
  const near = movesIn({ from: Math.max(-1, from - stride), to: Math.min(to, from + stride) });
  return sampleEvenly(near, SAMPLES).reduce((best, step) => progress.leftM(step) < progress.leftM(best) ? step : best);
}

/** The decision that should have been a finish: the first made in the goal region, or the one that drove through. */
export function missedFinish(trajectory: Trajectory): number | undefined {
  const { decisions, isSolvedAt: isInside, trail: { points } } = trajectory;
  const entry = points.findIndex((_, step) => isInside(step));
  if (entry < 0) return undefined;
  const missed = decisions.findIndex(({ step }) => step >= entry && isInside(step));
  if (missed >= 0) return missed;
  return isInside(points.length - 1) ? undefined : decisionForStep(trajectory, entry);
}

/**
 * A failure takes the first cause that fits. Unless its rule says otherwise, it dates from the last decision.
 *
 * - `agent_fault` follows that outcome, and `struck_by_mover` a collision with a mover.
 * - `skipped_a_leg` or `vetoed`.
 * - `finished_behind_wall` is a finish within the arrival band, but behind a wall.
 * - `finished_late` and `never_declared` were in the goal region, but finished beyond it, or never. They date from the
 *   first decision in the region, or the one that drove through.
 * - A pattern in a stall, or else `wandering` or `too_slow` after a timeout.
 * - `finished_early`, `gave_up` and `collided` follow their outcomes, but a collision while driving at the goal, with
 *   something on the straight line to it, is `blocked_on_straight_line`.
 * @reference Causes of failure
 */
export function diagnose(trajectory: Trajectory, outcome: Outcome): Diagnosis {
  if (outcome === "arrived" || outcome === "error") return { cause: null, causeDecision: null };
  const { steps, decisions, region, trail } = trajectory;
  const last = steps.length - 1;
  const end = trail.points[last];
  const crash = steps.findLastIndex(({ contact }) => contact !== undefined);
  // Only a recording from elsewhere can carry on after the contact that ended it.
  if (outcome === "collided" && crash >= 0 && crash < last) {
    return { cause: "collided", causeDecision: decisionForStep(trajectory, crash) };
  }
  const atEnd = (cause: Cause): Diagnosis => ({ cause, causeDecision: Math.max(0, decisions.length - 1) });
  const at = ({ cause, step }: Symptom): Diagnosis => ({ cause, causeDecision: decisionForStep(trajectory, step) });
  if (outcome === "agent_fault") return atEnd("agent_fault");
  if (outcome === "collided" && isMover(trajectory, steps[last].contact)) {
    return at({ cause: "struck_by_mover", step: last });
  }
  const unmet = unmetDemand(trajectory, outcome);
  if (unmet) return unmet;
  if (outcome === "false_stop" && region.rangeM(...end) < region.arrivalM) return atEnd("finished_behind_wall");
  const missed = missedFinish(trajectory);
  if (missed !== undefined) {
    return { cause: outcome === "false_stop" ? "finished_late" : "never_declared", causeDecision: missed };
  }
  if (outcome === "timed_out") return at(diagnoseTimeout(trajectory));
  const stall = stalls(trajectory).at(-1)!;
  const isSudden = outcome === "collided" && durationS(trajectory, stall) < STALL_BEFORE_CRASH_S;
  const symptom = isSudden ? undefined : symptomIn(trajectory, stall);
  if (symptom) return at(symptom);
  if (outcome === "collided") {
    return at({ cause: isPushingAtGoal(trajectory, last) ? "blocked_on_straight_line" : "collided", step: last });
  }
  return atEnd(outcome === "false_stop" ? "finished_early" : "gave_up");
}
