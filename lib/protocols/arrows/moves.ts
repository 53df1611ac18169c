import { clamp, footprintOf, type Point, RAD_PER_DEG, toBody, wrapRad } from "../../geometry/mod.ts";
import { canTurn, type Robot } from "../../scene/mod.ts";
import type { FreeFloor, Spot } from "./free_floor.ts";
import type { Leg, Move } from "./types.ts";

const SHORTEST_LEG_M = 0.3;
/** A leg ends this far short of what it points at: near enough to have arrived, and far enough to see a low piece. */
const STAND_OFF_M = 0.75;
/** A leg as short as this may go nearer, or tight places would have none. */
const NUDGE_M = 0.45;
/** Shares of the camera's field: that which has arrows, the least between two of them, and a turn. */
const ARROWS_SHARE = 0.9;
const SPACING_SHARE = 0.14;
const TURN_SHARE = 0.85;
/** Shorter legs end close together, so their arrows are twice as far apart. */
const SHORT_LEG_M = 1;
/** Legs whose lengths differ by less than this are as good as each other. */
const LENGTH_STEP_M = 0.1;
const STEP_M = 0.6;
const SWEEP_STEP_RAD = 0.1;
const SWEEP_GAP_M = 0.01;

/** The spots about a bearing, the furthest first, and of those the straightest. */
function spotsAbout(floor: FreeFloor, middleRad: number, withinRad: number): Spot[] {
  const offRad = (spot: Spot): number => Math.abs(wrapRad(spot.bearingRad - middleRad));
  const steps = (spot: Spot): number => Math.ceil(spot.rangeM / LENGTH_STEP_M);
  return floor.spots.filter((spot) =>
    offRad(spot) <= withinRad && spot.rangeM >= SHORTEST_LEG_M &&
    spot.rangeM <= Math.max(NUDGE_M, floor.sightM(spot.bearingRad) - STAND_OFF_M)
  ).sort((a, b) => steps(b) - steps(a) || offRad(a) - offRad(b));
}

function legTo(floor: FreeFloor, spot: Spot, name: string, arrow?: number): Leg {
  const { rangeM, bearingRad } = spot;
  return { name, arrow, way: floor.wayTo(spot), rangeM, bearingRad, beyondM: floor.sightM(bearingRad) - rangeM };
}

/** The longest legs go first, so that a door gets an arrow however narrow it looks. They are numbered from the left. */
function arrowsOn(floor: FreeFloor, fieldRad: number): Leg[] {
  const ends: Spot[] = [];
  for (const spot of spotsAbout(floor, 0, ARROWS_SHARE * fieldRad / 2)) {
    const spacingRad = SPACING_SHARE * fieldRad * (spot.rangeM < SHORT_LEG_M ? 2 : 1);
    if (ends.every((end) => Math.abs(end.bearingRad - spot.bearingRad) >= spacingRad)) ends.push(spot);
  }
  ends.sort((a, b) => b.bearingRad - a.bearingRad);
  return ends.map((end, i) => legTo(floor, end, `follow arrow ${i + 1}`, i + 1));
}

function hasRoomToTurn(robot: Robot, obstacles: readonly Point[], turnRad: number): boolean {
  if (!canTurn(robot)) return false;
  if (!robot.footprint) return true;
  const footprint = footprintOf(robot.footprint);
  const near = obstacles.filter((point) => Math.hypot(...point) < footprint.outerRadiusM + SWEEP_GAP_M);
  for (let sweptRad = SWEEP_STEP_RAD; sweptRad < Math.abs(turnRad) + SWEEP_STEP_RAD; sweptRad += SWEEP_STEP_RAD) {
    const pose = { x: 0, y: 0, yawRad: Math.sign(turnRad) * sweptRad };
    if (near.some((point) => footprint.distanceM(...toBody(pose, point)) < SWEEP_GAP_M)) return false;
  }
  return true;
}

/**
 * The moves of `typesafe_arrows`: up to seven arrows, and turns to the left, to the right and round. In place of a turn
 * that the robot cannot make, it may drive that way. Code drives a leg round what is in the way, and prefers no
 * direction.
 *
 * @reference ObjectNav
 */
export function movesOn(floor: FreeFloor, robot: Robot, fieldRad: number): Move[] {
  const sideRad = clamp(TURN_SHARE * fieldRad, 20 * RAD_PER_DEG, Math.PI / 2);
  const turns = [
    { name: "turn left", turnRad: sideRad, side: "left", towardRad: Math.PI / 2 },
    { name: "turn right", turnRad: -sideRad, side: "right", towardRad: -Math.PI / 2 },
    { name: "turn round", turnRad: Math.PI, side: "back", towardRad: Math.PI },
  ].flatMap(({ name, turnRad, side, towardRad }): Move[] => {
    if (hasRoomToTurn(robot, floor.obstacles, turnRad)) return [{ name, turnRad }];
    const spots = spotsAbout(floor, towardRad, Math.PI / 4);
    const far = spots.find(({ rangeM }) => rangeM >= SHORT_LEG_M);
    // Long moves alone would pass a door by.
    const near = spots.find(({ rangeM }) => rangeM <= STEP_M);
    return [far && legTo(floor, far, `move ${side}`), near && legTo(floor, near, `step ${side}`)]
      .filter((leg) => leg !== undefined);
  });
  return [...arrowsOn(floor, fieldRad), ...turns];
}
