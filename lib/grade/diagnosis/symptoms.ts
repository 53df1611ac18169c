import {
  bearingRad,
  between,
  distanceM,
  norm,
  type Point,
  toPose,
  TURN_RAD,
  type Velocity,
  wrapRad,
} from "../../geometry/mod.ts";
import { outerRadiusM } from "../../scene/mod.ts";
import { sum } from "../statistics/descriptive.ts";
import type { Trajectory } from "../trajectory.ts";
import { detectShuttling } from "./doorways.ts";
import {
  commandsIn,
  displacementM,
  drivenM,
  durationS,
  dwellBox,
  movesIn,
  sampleEvenly,
  secondHalf,
  type Span,
  type Symptom,
  turnRad,
} from "./span.ts";

/** Less than this, in metres or radians, is no movement. */
const MOTION_EPSILON = 1e-4;
/** Within this angle of the goal's direction, the robot is taken to be pushing toward it. */
const ALIGNED_RAD = Math.PI / 3;
const TOUCHING_M = 0.1;
/** A robot that stands with an obstacle this near on its line to the goal is taken to be blocked by it. */
const HALTED_BEFORE_M = 0.75;
/** Touches no further apart than this are one contact. */
const CONTACT_GAP_S = 2;
const MIN_CONTACT_S = 0.5;
const MIN_STILL_S = 3;
const MIN_REPEATS = 3;
const SAME_PLACE_M = 1.5;
/** A wider loop is not called circling. */
const WIDEST_CIRCLE_M = 4.5;
/** The floor is counted in cells of this size, to tell retracing from covering new ground. */
const CELL_M = 0.5;

export function isMover({ scene }: Trajectory, contact: string | undefined): boolean {
  return scene.movers.some(({ id }) => id === contact);
}

/** Whether something other than the target stops the robot within `reachM` on the straight line to it. */
function isLineBlocked({ trail, region, layout, scene }: Trajectory, step: number, reachM: number): boolean {
  const at = trail.points[step];
  const [x, y] = between(
    at,
    region.center,
    Math.min(1, (reachM + outerRadiusM(scene.robot) - scene.robot.radiusM) / distanceM(at, region.center)),
  );
  const touch = layout.solids.sweep(...at, x - at[0], y - at[1], scene.robot.radiusM * 0.99);
  return touch !== undefined && layout.blocking[touch.owner] !== region.target;
}

/** Whether the robot was driving at the goal, into something that stands between. */
export function isPushingAtGoal(trajectory: Trajectory, step: number): boolean {
  const { pose, command: [forwardMps, leftMps] } = trajectory.steps[step];
  const offRad = wrapRad(Math.atan2(leftMps, forwardMps) - bearingRad(toPose(pose), trajectory.region.center));
  return Math.abs(offRad) <= ALIGNED_RAD && isLineBlocked(trajectory, step, TOUCHING_M);
}

/** In contact for half of the time, or running into things again and again at one spot. */
function detectPushing(trajectory: Trajectory, span: Span): Symptom | undefined {
  const { steps, scene, trail } = trajectory;
  const late = secondHalf(span);
  const isTouch = (step: number): boolean => steps[step].contact !== undefined;
  const touches = movesIn(late).filter(isTouch);
  const last = touches.at(-1);
  if (last === undefined) return undefined;
  const isAtSpot = (step: number): boolean => distanceM(trail.points[step], trail.points[last]) <= SAME_PLACE_M;
  const isHeld = touches.length >= (late.to - late.from) / 2 && touches.length * scene.stepS >= MIN_CONTACT_S / 2;
  const impacts = movesIn(span).filter((step) => isTouch(step) && !isTouch(step - 1) && isAtSpot(step));
  if (!isHeld && (impacts.length < MIN_REPEATS || dwellBox(trajectory, late).sizeM > SAME_PLACE_M)) return undefined;
  let first = touches[0];
  for (let step = first - 1; step > 0; step--) {
    const isSameContact = durationS(trajectory, { from: step, to: first }) <= CONTACT_GAP_S;
    if (!isSameContact && !isAtSpot(step)) break;
    if (isTouch(step) && (isSameContact || steps[step].contact === steps[first].contact)) first = step;
  }
  const sample = sampleEvenly(isHeld ? touches : impacts, 15);
  const isMostly = (test: (step: number) => boolean): boolean => sample.filter(test).length > sample.length / 2;
  if (isMostly((step) => isMover(trajectory, steps[step].contact))) return { cause: "struck_by_mover", step: first };
  const isBlocked = isMostly((step) =>
    isHeld ? isPushingAtGoal(trajectory, step) : isLineBlocked(trajectory, step, TOUCHING_M)
  );
  return { cause: isBlocked ? "blocked_on_straight_line" : "stuck_in_contact", step: first };
}

/** A full turn or more to one side, on the spot or in tight circles. */
function detectSpinning(trajectory: Trajectory, span: Span): Symptom | undefined {
  const late = secondHalf(span);
  const turnsRad = commandsIn(trajectory, late).map(({ turnRadps }) => turnRadps * trajectory.scene.stepS);
  const netRad = sum(turnsRad);
  if (Math.abs(netRad) <= 0.7 * sum(turnsRad.map(Math.abs)) || Math.abs(netRad) < 1) return undefined;
  const isTurning = (step: number): boolean => turnRad(trajectory, step) * Math.sign(netRad) > MOTION_EPSILON;
  const { sizeM, since } = dwellBox(trajectory, late);
  const moves = movesIn({ from: since, to: span.to });
  // Driving back and forth also adds up to full turns, but has straight legs between them.
  const straightM = sum(movesIn(late).map((step) => isTurning(step) ? 0 : norm(...displacementM(trajectory, step))));
  if (sizeM > WIDEST_CIRCLE_M || straightM > Math.max(0.25 * drivenM(trajectory, late), 0.1 * Math.abs(netRad))) {
    return undefined;
  }
  if (Math.abs(sum(moves.map((step) => turnRad(trajectory, step)))) < TURN_RAD - MOTION_EPSILON) return undefined;
  return { cause: "spinning", step: moves.find(isTurning)! };
}

/** The steps at which the command turned or drove the other way. */
function reversals(trajectory: Trajectory, span: Span): number[] {
  let lastRadps = 0;
  let lastMps: Point = [0, 0];
  const commanded = commandsIn(trajectory, span);
  return movesIn(span).filter((_, i) => {
    const { forwardMps, leftMps, turnRadps: nowRadps } = commanded[i];
    const nowMps: Point = [forwardMps, leftMps];
    const isTurning = Math.abs(nowRadps) > MOTION_EPSILON;
    const isMoving = norm(...nowMps) > MOTION_EPSILON;
    const isReversal = (isTurning && nowRadps * lastRadps < 0) ||
      (isMoving && nowMps[0] * lastMps[0] + nowMps[1] * lastMps[1] < 0);
    if (isTurning) lastRadps = nowRadps;
    if (isMoving) lastMps = nowMps;
    return isReversal;
  });
}

/** Undoing its own moves at one spot, or going over the same ground again and again. */
function detectDithering(trajectory: Trajectory, span: Span): Symptom | undefined {
  const late = secondHalf(span);
  const { sizeM, since } = dwellBox(trajectory, late);
  const stay = { from: since, to: span.to };
  const turnsBack = reversals(trajectory, stay);
  const cells = new Set(
    movesIn(stay).map((step) => trajectory.trail.points[step].map((m) => Math.floor(m / CELL_M)).join()),
  );
  const isRetracing = drivenM(trajectory, stay) >= 4 * Math.max(cells.size * CELL_M, sizeM) && sizeM > CELL_M;
  const isOscillating = sizeM <= SAME_PLACE_M && turnsBack.length >= MIN_REPEATS && turnsBack.at(-1)! > late.from;
  if (!isOscillating && !isRetracing) return undefined;
  return { cause: "dithering", step: turnsBack[0] ?? span.from + 1 };
}

/** Not moving: either stopped at an obstacle on the straight line to the goal, or for no visible reason. */
function detectStandstill(trajectory: Trajectory, span: Span): Symptom | undefined {
  const late = secondHalf(span);
  const turnedRad = sum(movesIn(late).map((step) => Math.abs(turnRad(trajectory, step))));
  if (drivenM(trajectory, late) > 0.02 || turnedRad > 0.1) return undefined;
  const isMove = (commanded: Velocity): boolean =>
    norm(commanded.forwardMps, commanded.leftMps) + Math.abs(commanded.turnRadps) > MOTION_EPSILON;
  const first = commandsIn(trajectory, { from: 0, to: late.from }).findLastIndex(isMove) + 2;
  if (durationS(trajectory, { from: first - 1, to: span.to }) < MIN_STILL_S) return undefined;
  const isBlocked = trajectory.trail.marksM[span.to] > 0 && isLineBlocked(trajectory, span.to, HALTED_BEFORE_M);
  return { cause: isBlocked ? "blocked_on_straight_line" : "stood_still", step: first };
}

/**
 * A pattern is sought in a stall's later half, in this order, and dates from its first touch, stop, turn or reversal.
 *
 * - The robot was in contact half of the time, or touched {@link MIN_REPEATS} times at one spot. That is
 *   `struck_by_mover` for a mover, and `blocked_on_straight_line` for something on the straight line to the goal, if in
 *   lasting contact it drove within 60° of the goal. Otherwise it is `stuck_in_contact`.
 * - `stood_still` was at rest for {@link MIN_STILL_S} s. Within {@link HALTED_BEFORE_M} m of something on that line, it
 *   is `blocked_on_straight_line`.
 * - `spinning` made a full turn, on the spot or in circles up to about 3 m across.
 * - `shuttling_through_doorway`.
 * - `dithering` reversed its turn or travel {@link MIN_REPEATS} times within {@link SAME_PLACE_M} m, or went over the
 *   same ground 4 times.
 * @reference Causes of failure
 */
export function symptomIn(trajectory: Trajectory, span: Span): Symptom | undefined {
  if (span.to <= span.from) return undefined;
  return detectPushing(trajectory, span) ?? detectStandstill(trajectory, span) ?? detectSpinning(trajectory, span) ??
    detectShuttling(trajectory, span) ??
    detectDithering(trajectory, span);
}
