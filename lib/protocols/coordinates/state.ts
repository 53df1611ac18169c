import type { Observation } from "../../agent/mod.ts";
import { moversInRange } from "../../control/mod.ts";
import {
  between,
  borderOf,
  type Bounds,
  boundsOf,
  boundsOfAll,
  boundsOfPoints,
  CollisionGeometry,
  distanceM,
  forEachEdge,
  gapToBoundsM,
  grow,
  isWithin,
  type Point,
  RAD_PER_DEG,
  round,
} from "../../geometry/mod.ts";
import { blocksBody, BOUNDS_ID, labelOf, type Obstacle, type Robot } from "../../scene/mod.ts";

export interface BoxXY {
  readonly min_xy: Point;
  readonly max_xy: Point;
}

export interface LabelledBox extends BoxXY {
  readonly label: string;
  readonly kind: Obstacle["kind"];
}

export interface CoordinateFacts {
  readonly goal_direction: string;
  readonly goal_distance_m: number;
  readonly within_arrival_distance: boolean;
  readonly wall_between: boolean;
  readonly steps: Readonly<Record<string, { readonly clear_m: number; readonly way: "open" | "blocked" }>>;
}

/** The world as the first dimos policy gave it, with upstream's field names. */
export interface CoordinateState {
  readonly frame_id: "world";
  readonly robot_xy: Point;
  readonly robot_yaw_deg: number;
  readonly robot_radius_m: number;
  readonly step_m: number;
  readonly goal_label: string;
  readonly goal_xy: Point;
  readonly goal_box: BoxXY;
  readonly arrival_m: number;
  readonly room_bounds: Bounds;
  readonly obstacles: readonly LabelledBox[];
  readonly movers?: readonly { readonly xy: Point; readonly radius_m: number; readonly velocity_mps: Point }[];
  readonly facts?: CoordinateFacts;
}

/** The moves, by their keys. */
export const STEPS: Readonly<Record<string, Point>> = {
  "0,1": [0, 1],
  "1,0": [1, 0],
  "0,-1": [0, -1],
  "-1,0": [-1, 0],
};

/** Listing more tells the model of further things, but costs tokens at every decision. */
const MAX_BOXES = 80;
const MAX_MOVERS = 8;
/** A slanting edge becomes boxes no thicker than this. */
const PIECE_M = 0.3;
/** An item this near to lying inside a larger one's footprint adds nothing. */
const INSIDE_SLACK_M = 0.1;
/** An item that starts this high stands on something, or hangs. */
const RAISED_M = 0.5;
const CLEARANCE_CAP_M = 5;
const COMPASS = ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];

const boxLists = new WeakMap<readonly Obstacle[], LabelledBox[]>();

function toBox(bounds: Bounds): BoxXY {
  const [minX, minY, maxX, maxY] = bounds.map((edgeM) => round(edgeM, 2));
  return { min_xy: [minX, minY], max_xy: [maxX, maxY] };
}

function boundsOfBox({ min_xy, max_xy }: BoxXY): Bounds {
  return [...min_xy, ...max_xy];
}

/** One box for a compact thing; a row of small ones for a wall or outline that a single box would misstate. */
function footprints(obstacle: Obstacle): Bounds[] {
  const isSquare = obstacle.shape === "box" && Math.abs(Math.sin(2 * (obstacle.yawRad ?? 0))) < 0.02;
  const isCompact = obstacle.shape === "circle" || (obstacle.shape === "box" && obstacle.kind !== "wall");
  if (isSquare || isCompact) return [boundsOf(obstacle)];
  const pieces: Bounds[] = [];
  forEachEdge(obstacle, (ax, ay, bx, by) => {
    const count = Math.max(1, Math.ceil(Math.min(Math.abs(bx - ax), Math.abs(by - ay)) / PIECE_M));
    const at = (i: number): Point => between([ax, ay], [bx, by], i / count);
    for (let i = 0; i < count; i++) pieces.push(boundsOfPoints([at(i), at(i + 1)]));
  });
  return pieces;
}

/** The boxes on the floor: nothing overhead, and nothing that lies on or in a larger piece of furniture. */
function floorBoxes(map: readonly Obstacle[]): LabelledBox[] {
  const items = map.filter((obstacle) => blocksBody(obstacle) && obstacle.id !== BOUNDS_ID)
    .map((obstacle) => ({ obstacle, parts: footprints(obstacle) }));
  const areaM2 = ([minX, minY, maxX, maxY]: Bounds): number => (maxX - minX) * (maxY - minY);
  const hosts = items.filter(({ obstacle, parts }) => obstacle.kind !== "wall" && parts.length === 1);
  const isOnLargerItem = ({ obstacle, parts: [own] }: typeof items[number]): boolean => {
    const slackM = (obstacle.z?.[0] ?? 0) >= RAISED_M ? INSIDE_SLACK_M : 0;
    return hosts.some(({ parts: [host] }) => {
      const around = grow(host, slackM);
      return areaM2(host) > areaM2(own) && isWithin(around, own[0], own[1]) && isWithin(around, own[2], own[3]);
    });
  };
  const onLargerItems = new Set(hosts.filter(isOnLargerItem));
  return items.filter((item) => !onLargerItems.has(item)).flatMap(({ obstacle, parts }) =>
    parts.map((part) => ({ label: labelOf(obstacle), kind: obstacle.kind, ...toBox(part) }))
  );
}

/** What the state's own numbers imply. The model is weak at comparing numbers, so `facts=true` spells it out. */
export function deriveFacts(state: CoordinateState): CoordinateFacts {
  const [x, y] = state.robot_xy;
  const goal = boundsOfBox(state.goal_box);
  const rangeM = gapToBoundsM(goal, x, y);
  const outline = (box: BoxXY): ReturnType<typeof borderOf> => borderOf(boundsOfBox(box));
  const within = (boxes: readonly BoxXY[], reachM: number): BoxXY[] =>
    boxes.filter((box) => gapToBoundsM(boundsOfBox(box), x, y) <= reachM);
  const near = within(state.obstacles, Math.SQRT2 * CLEARANCE_CAP_M + state.robot_radius_m);
  const solids = new CollisionGeometry([borderOf(state.room_bounds), ...near.map(outline)]);
  const walls = new CollisionGeometry(
    within(state.obstacles.filter(({ kind }) => kind === "wall"), rangeM).map(outline),
  );
  const edge: Point = [Math.min(Math.max(x, goal[0]), goal[2]), Math.min(Math.max(y, goal[1]), goal[3])];
  const towardRad = Math.atan2(state.goal_xy[1] - y, state.goal_xy[0] - x);
  const steps = Object.entries(STEPS).map(([key, [dx, dy]]) => {
    // Rounding to centimetres can put a robot that touches a box slightly inside it.
    const touch = solids.sweep(x, y, dx * CLEARANCE_CAP_M, dy * CLEARANCE_CAP_M, state.robot_radius_m - 0.01);
    const clearM = round(CLEARANCE_CAP_M * (touch?.share ?? 1), 2);
    return [key, { clear_m: clearM, way: clearM < state.step_m / 2 ? "blocked" : "open" }];
  });
  return {
    goal_direction: COMPASS[(Math.round(towardRad / (Math.PI / 4)) + 8) % 8],
    goal_distance_m: round(rangeM, 2),
    within_arrival_distance: rangeM < state.arrival_m - 0.01,
    wall_between: rangeM > 0 && !walls.isClear(x, y, ...between([x, y], edge, 1 - 1e-6 / distanceM([x, y], edge)), 0),
    steps: Object.fromEntries(steps),
  };
}

/**
 * `typesafe_policy` lists the {@link MAX_BOXES} nearest obstacles as labelled, axis-aligned boxes, and the
 * {@link MAX_MOVERS} nearest movers within the lidar's range. What is overhead or on furniture is left out, and a
 * slanting wall becomes a row of small boxes.
 *
 * @reference Bundled agents
 */
export function buildState(
  { pose, goal, map, movers }: Observation<"pose" | "goal" | "map" | "movers">,
  robot: Robot,
  stepM: number,
  withFacts: boolean,
): CoordinateState {
  const boxes = boxLists.getOrInsertComputed(map, floorBoxes);
  const gapM = (box: BoxXY): number => gapToBoundsM(boundsOfBox(box), pose.x, pose.y);
  const here = { shape: "circle", center: [pose.x, pose.y], radiusM: 0 } as const;
  const border = map.find(({ id }) => id === BOUNDS_ID);
  const room = toBox(border ? boundsOf(border) : grow(boundsOfAll([...map, goal.target, here]), CLEARANCE_CAP_M));
  const toCm = ([x, y]: Point): Point => [round(x, 2), round(y, 2)];
  const moving = moversInRange(movers, pose, robot.lidar.rangeM, MAX_MOVERS)
    .map(({ x, y, radiusM, velocityMps }) => ({
      xy: toCm([x, y]),
      radius_m: radiusM,
      velocity_mps: toCm(velocityMps),
    }));
  const state: CoordinateState = {
    frame_id: "world",
    robot_xy: [round(pose.x, 2), round(pose.y, 2)],
    robot_yaw_deg: round(pose.yawRad / RAD_PER_DEG),
    robot_radius_m: robot.radiusM,
    step_m: round(stepM, 2),
    goal_label: goal.label,
    goal_xy: [round(goal.center[0], 2), round(goal.center[1], 2)],
    goal_box: toBox(boundsOf(goal.target)),
    // A leg that is still current has not been reached, however near it seems.
    arrival_m: goal.legsAfter ? 0 : goal.arrivalM,
    room_bounds: boundsOfBox(room),
    obstacles: boxes.length > MAX_BOXES ? boxes.toSorted((a, b) => gapM(a) - gapM(b)).slice(0, MAX_BOXES) : boxes,
    movers: moving.length > 0 ? moving : undefined,
  };
  return withFacts ? { ...state, facts: deriveFacts(state) } : state;
}
