import {
  between,
  distanceM,
  type Footprint,
  footprintOf,
  type Point,
  sweepAgainstDisc,
  toPose,
} from "../geometry/mod.ts";
import { moversOf, positionOf, type Step } from "../recording/mod.ts";
import { type Layout, layoutOf, type Scene, topSpeedMps } from "../scene/mod.ts";

/** The simulator leaves a robot a hair short of what it ran into, so a move is tested a little past its end. */
const OVERSHOOT_M = 1e-5;
/** A robot that slides along a wall stays within rounding error of it. */
const TOLERANCE_M = 1e-7;

function obstacleTouched(
  layout: Layout,
  radiusM: number,
  from: Point,
  to: Point,
  mayOverlap: boolean,
): string | undefined {
  const { solids, blocking } = layout;
  const [x, y] = between(from, to, 1 + OVERSHOOT_M / (distanceM(from, to) || 1));
  const hit = solids.sweep(...from, x - from[0], y - from[1], radiusM - TOLERANCE_M);
  if (hit || !mayOverlap) return hit && blocking[hit.owner].id;
  return blocking[solids.nearest(...to, radiusM - TOLERANCE_M)?.owner ?? solids.ownerAt(...to)]?.id;
}

/** Within one step the robot moves and then turns, as in the simulator. Over a longer time it does both evenly. */
function footprintTouched(scene: Scene, footprint: Footprint, before: Step, after: Step): string | undefined {
  const { solids, blocking } = layoutOf(scene);
  const [from, to] = [toPose(before.pose), toPose(after.pose)];
  const middle = after.timeS - before.timeS <= scene.stepS + 1e-9 ? { ...to, yawRad: from.yawRad } : from;
  const owner = (footprint.sweep(solids, from, middle) ?? footprint.sweep(solids, middle, to))?.owner;
  return owner === undefined ? undefined : blocking[owner].id;
}

function moverTouched({ movers, robot }: Scene, before: Step, after: Step): string | undefined {
  const starts = moversOf(before);
  const ends = moversOf(after);
  return movers.find(({ radiusM }, i) => {
    const from = starts.at(i);
    const to = ends.at(i);
    if (!from || !to) return false;
    if (robot.footprint) {
      const disc = { x: from[0], y: from[1], radiusM: radiusM - OVERSHOOT_M };
      return footprintOf(robot.footprint).sweepAgainstDisc(toPose(before.pose), toPose(after.pose), disc, to) <= 1;
    }
    const x = before.pose[0] - from[0];
    const y = before.pose[1] - from[1];
    const reachM = robot.radiusM + radiusM - OVERSHOOT_M;
    return sweepAgainstDisc(x, y, after.pose[0] - to[0] - x, after.pose[1] - to[1] - y, reachM) <= 1;
  })?.id;
}

/** The steps with every contact that their poses show, beside those that the recording reports. */
export function withContacts(scene: Scene, steps: readonly Step[]): Step[] {
  const layout = layoutOf(scene);
  const { radiusM, footprint } = scene.robot;
  /** How far the robot can surely go before it touches an obstacle. */
  let roomM = 0;
  let mayOverlap = true;
  return steps.map((step, i) => {
    if (i === 0) return step;
    const from = positionOf(steps[i - 1]);
    const to = positionOf(step);
    let touched: string | undefined;
    roomM -= distanceM(from, to);
    if (roomM <= OVERSHOOT_M) {
      touched = obstacleTouched(layout, radiusM, from, to, mayOverlap);
      roomM = touched === undefined ? layout.solids.outlineDistanceM(...to) - radiusM : 0;
    }
    mayOverlap = touched !== undefined;
    if (footprint && step.contact === undefined) {
      touched ??= footprintTouched(scene, footprintOf(footprint), steps[i - 1], step);
    }
    const contact = step.contact ?? touched ?? moverTouched(scene, steps[i - 1], step);
    return contact === step.contact ? step : { ...step, contact };
  });
}

/** Whether the robot's centre went into or through an obstacle between two steps, which no real drive can do. */
export function passesThrough(scene: Scene, before: Step, after: Step): boolean {
  const { solids } = layoutOf(scene);
  const ends = [before, after].map(positionOf);
  if (solids.isClear(...ends[0], ...ends[1], 0) && solids.ownerAt(...ends[1]) < 0) return false;
  // Within one step a fast robot can slide round a thin post, and the straight line between its poses cuts it.
  const isOneStep = after.timeS - before.timeS <= scene.stepS + 1e-9;
  const isInReach = distanceM(ends[0], ends[1]) <= topSpeedMps(scene.robot) * scene.stepS + 1e-9;
  return !(isOneStep && isInReach && ends.every((end) => solids.fits(...end, scene.robot.radiusM - TOLERANCE_M)));
}
