import { clamp, cornersOf, footprintOf, TURN_RAD, wrapRad } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import type { ImportLog } from "./import_log.ts";
import type { PlacedObject } from "./objects.ts";
import { type BodyShape, discRadiusM } from "./shapes.ts";

/** Scenes hold finite, positive rates, so these stand for "no limit" and "none". */
const UNLIMITED = 1e6;
const NEAR_ZERO = 1e-9;
/** A full circle, as users round it up. */
const ROUNDED_TURN_RAD = 6.3;
const LIDARS = ["lidar2d", "fmcw_lidar2d"];

/** Scene fields, which `parseScene` checks. */
type Fields = Record<string, unknown>;

export function startOf({ state: [x, y, yawRad] }: PlacedObject): number[] {
  return [x, y, wrapRad(yawRad)];
}

function bodyOf(object: PlacedObject, log: ImportLog): Fields {
  const { kinematics, vel_min, vel_max, acce, velocity, where } = object;
  const span = (axis: number, least = 0): number[] => [
    Math.max(vel_min[axis] ?? -1, -UNLIMITED),
    clamp(vel_max[axis] ?? 1, least, UNLIMITED),
  ];
  const accel = (axis: number): number | undefined => acce[axis] < UNLIMITED ? acce[axis] : undefined;
  if (kinematics?.noise) log.warn(where, "motion noise is left out");
  if (velocity.some((rate, axis) => rate !== 0 && accel(axis))) {
    log.warn(where, 'the initial "velocity" is ignored, and it starts at rest');
  }
  const common = { maxAccelMps2: accel(0) };
  const forwardMps = span(0, NEAR_ZERO);
  if (kinematics?.name === "diff" || kinematics?.name === "acker") {
    return {
      ...common,
      drive: "differential",
      maxTurnAccelRadps2: accel(1),
      limits: { forwardMps, turnRadps: span(1) },
    };
  }
  const turns = kinematics?.name === "omni_angular";
  const leftMps2 = accel(1) ?? (accel(0) && UNLIMITED);
  return {
    ...common,
    drive: "holonomic",
    maxTurnAccelRadps2: turns ? accel(2) : undefined,
    limits: { forwardMps, leftMps: span(1), turnRadps: turns ? span(2) : [0, 0], leftMps2 },
  };
}

/**
 * The robot's lidar, or the default one if it has none. A lidar's `noise` and `std` become the robot's range noise.
 *
 * @reference Importing ir-sim worlds
 */
function sensesOf({ sensors, where }: PlacedObject, log: ImportLog): Fields {
  const kindOf = ({ name, type }: PlacedObject["sensors"][number]): string => name ?? type ?? "lidar2d";
  const lidar = sensors.find((sensor) => LIDARS.includes(kindOf(sensor)));
  for (const other of sensors.filter((sensor) => sensor !== lidar)) {
    log.warn(where, `only the first lidar is kept, so a ${quote(kindOf(other))} sensor is left out`);
  }
  if (!lidar) return {};
  if (kindOf(lidar) === "fmcw_lidar2d") log.warn(where, "fmcw_lidar2d becomes a plain lidar, with ranges only");
  const givenRad = lidar.angle_range;
  if (givenRad < 0 || givenRad > ROUNDED_TURN_RAD) {
    throw log.importError(`the lidar's "angle_range" must be from 0 to 2 pi radians: got ${givenRad}`);
  }
  if (givenRad >= TURN_RAD) {
    log.warn(where, `an "angle_range" of ${givenRad} is a full circle here, where ir-sim takes it modulo 2 pi`);
  }
  const fieldRad = clamp(givenRad, NEAR_ZERO, TURN_RAD);
  return {
    lidar: { beams: lidar.number, fieldRad, rangeM: lidar.range_max, mount: lidar.offset },
    ...lidar.noise && { noise: { rangeM: lidar.std } },
  };
}

/** A single outline round the robot's origin is its footprint. Any other body becomes a disc. */
function shapeOf(outlines: readonly BodyShape[], log: ImportLog): Fields {
  const [outline] = outlines;
  const corners = outlines.length === 1 && (outline.shape === "box" || outline.shape === "polygon")
    ? cornersOf(outline)
    : [];
  const isFootprint = corners.length >= 3 && corners.length <= 100 && footprintOf(corners).innerRadiusM >= 0.001;
  return isFootprint ? { footprint: corners } : { radiusM: discRadiusM(outlines, "robot", log) };
}

export function robotOf(robot: PlacedObject, outlines: readonly BodyShape[], log: ImportLog): Fields {
  const { kinematics, where } = robot;
  if (kinematics?.name === "acker") {
    throw log.importError('the robot must be "diff" or "omni": Ackermann steering ("acker") cannot be run');
  }
  if (!kinematics || kinematics.name === "static") {
    throw log.importError(
      `the robot's "kinematics" must be "diff" or "omni": ${kinematics ? "it is static" : "it has none"}`,
    );
  }
  if (robot.vel_max[0] === 0) throw log.importError(`the robot's "vel_max" must allow some forward speed: got 0`);
  if (robot.static) log.warn(where, '"static" is ignored, so that an agent can drive it');
  if (robot.unobstructed) log.warn(where, '"unobstructed" is ignored, so it can be hit');
  return { ...shapeOf(outlines, log), ...bodyOf(robot, log), ...sensesOf(robot, log) };
}

/**
 * The robot's start and goal become a case named `goal`. Its episode ends within `goal_threshold`, or on contact if
 * `collision_mode` says so.
 *
 * @reference Importing ir-sim worlds
 */
export function caseOf(robot: PlacedObject, collisionMode: string, log: ImportLog): Fields {
  const { goal, behavior, where } = robot;
  const freezes = ["stop", "unobstructed_obstacles"].includes(collisionMode);
  if (goal.length > 1) log.warn(where, `of ${goal.length} waypoints only the last is kept, as the goal`);
  if (behavior?.wander || behavior?.loop) log.warn(where, 'it does not wander or loop, but drives once to "goal"');
  if (robot.arrive_mode === "state") log.warn(where, '"arrive_mode" state is read as position, at any heading');
  if (!freezes) {
    log.warn(
      "world",
      `with "collision_mode" ${quote(collisionMode)} the robot slides along obstacles, not through them`,
    );
  }
  return {
    id: "goal",
    start: startOf(robot),
    goal: { point: goal.at(-1)!.slice(0, 2) },
    arrivalM: robot.goal_threshold,
    arrival: "entered",
    contact: freezes ? "end" : "slide",
  };
}

/** What drives an obstacle, if anything does. */
export function behaviorOf(object: PlacedObject): PlacedObject["behavior"] {
  if (object.static || !object.kinematics || object.kinematics.name === "static") return undefined;
  return [object.group_behavior, object.behavior].find((behavior) => behavior?.name);
}

export function moverOf(object: PlacedObject, radiusM: number, collisionMode: string, log: ImportLog): Fields {
  const { where, kinematics } = object;
  const behavior = behaviorOf(object)!;
  const avoids = behavior.name !== "dash";
  const { range_low: [x0, y0], range_high: [x1, y1], wander } = behavior;
  const usesOrca = ["rvo", "orca"].includes(behavior.name!);
  if (behavior.name === "rvo") {
    log.warn(where, "RVO avoidance is approximated by ORCA, which slides along static obstacles");
  } else if (avoids && !usesOrca) {
    log.warn(
      where,
      `the behavior ${quote(behavior.name)} is approximated by heading for the goal and sliding along obstacles`,
    );
  }
  if (kinematics?.name === "acker") log.warn(where, "Ackermann steering is approximated by a differential drive");
  if (kinematics?.name === "omni_angular") log.warn(where, "an omni_angular mover keeps its heading");
  if (object.arrive_mode === "state") log.warn(where, '"arrive_mode" state is read as position, at any heading');
  return {
    radiusM,
    ...bodyOf(object, log),
    start: startOf(object),
    goals: wander ? [] : object.goal.map(([x, y]) => [x, y]),
    loop: behavior.loop && !wander,
    wanderWithin: wander ? [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)] : undefined,
    arrivalM: object.goal_threshold,
    aimRad: behavior.angle_tolerance,
    contact: contactRule(avoids, collisionMode),
    ...usesOrca && { avoidance: "orca", seesRobot: true },
  };
}

function contactRule(avoids: boolean, collisionMode: string): "slide" | "stop" | "pass" {
  if (avoids) return "slide";
  return collisionMode === "stop" ? "stop" : "pass";
}
