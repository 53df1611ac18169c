import { boundsOfPoints, centerOf, distanceM, forEachEdge, type Point } from "../../../geometry/mod.ts";
import { moversOf, positionOf, type Step } from "../../../recording/mod.ts";
import { blocksBody, labelOf, layoutOf, type Obstacle, type Scene } from "../../../scene/mod.ts";
import type { Task } from "../../../task/mod.ts";
import { goalOutline, requestToShow, searchPlan } from "../../pictures/plan_data.ts";
import {
  arrow,
  cube,
  cylinder,
  entity,
  type Heights,
  label,
  line,
  type Parts,
  type Rgba,
  ROBOT_FRAME,
  sceneUpdate,
  stampOf,
} from "./primitives.ts";

const COLORS = {
  wall: [0.55, 0.55, 0.58, 1],
  object: [0.75, 0.62, 0.45, 1],
  overhead: [0.75, 0.75, 0.75, 0.25],
  goal: [0.1, 0.7, 0.35, 1],
  robot: [0.15, 0.45, 0.9, 1],
  wholeTrail: [0.15, 0.45, 0.9, 0.3],
  mover: [0.9, 0.45, 0.1, 1],
} as const satisfies Record<string, Rgba>;
const OBSTACLE_HEIGHTS: Heights = [0, 1];
const BODY_HEIGHTS: Heights = [0, 0.4];
const ABOVE_M = 0.02;
const LABEL_ABOVE_M = 0.15;
const ITEM_ABOVE_M = 0.5;
const LEG_ABOVE_M = 0.8;
const CAPTION_BEYOND_M = 0.5;
const MIN_RADIUS_M = 0.04;
const REGION_CELLS_ACROSS = 48;

function shapeParts(obstacle: Obstacle, heights: Heights, color: Rgba): Parts {
  if (obstacle.shape === "box") {
    return { cubes: [cube(obstacle.center, obstacle.size, obstacle.yawRad ?? 0, heights, color)] };
  }
  if (obstacle.shape === "circle") {
    return { cylinders: [cylinder(obstacle.center, obstacle.radiusM || MIN_RADIUS_M, heights, color)] };
  }
  const ends: Point[] = [];
  forEachEdge(obstacle, (ax, ay, bx, by) => ends.push([ax, ay], [bx, by]));
  return { lines: heights.map((z) => line("list", ends, z, color)) };
}

function obstacleParts(obstacle: Obstacle, isTarget: boolean): Parts {
  const heights = obstacle.z ?? OBSTACLE_HEIGHTS;
  const color = COLORS[isTarget ? "goal" : blocksBody(obstacle) ? obstacle.kind : "overhead"];
  const isNamed = isTarget || (obstacle.kind !== "wall" && obstacle.label);
  const texts = isNamed ? [label(labelOf(obstacle), centerOf(obstacle), heights[1] + LABEL_ABOVE_M)] : [];
  return { ...shapeParts(obstacle, heights, color), texts };
}

/** The request along the far edge of the floor, and each leg's number over its targets. */
function taskTexts(task: Task): object[] {
  const request = requestToShow(task);
  if (!request) return [];
  const [minX, , maxX, maxY] = task.scene.bounds;
  const numbered = task.legCount > 1 ? task.legs.flatMap(({ targets }, i) => targets.map((one) => ({ one, i }))) : [];
  return [
    label(request, [(minX + maxX) / 2, maxY + CAPTION_BEYOND_M], OBSTACLE_HEIGHTS[1]),
    ...searchTexts(task),
    ...[...Map.groupBy(numbered, ({ one }) => String(centerOf(one))).values()].map((legs) =>
      label(`leg ${legs.map(({ i }) => i + 1).join(", ")}`, centerOf(legs[0].one), OBSTACLE_HEIGHTS[1] + LEG_ABOVE_M)
    ),
  ];
}

/** Each room's name, and each fitting item's over its piece. */
function searchTexts(task: Task): object[] {
  const search = searchPlan(task);
  if (!search) return [];
  const { rooms = [], obstacles } = task.scene;
  const topM = (at: Point): number =>
    (obstacles.find((one) => distanceM(centerOf(one), at) < 0.01)?.z ?? OBSTACLE_HEIGHTS)[1];
  return [
    ...rooms.map((room) => {
      const [left, bottom, right, top] = boundsOfPoints(room.points);
      return label(room.label, [(left + right) / 2, (bottom + top) / 2], ABOVE_M);
    }),
    ...search.items.map((item) => label(item.label, item.at, topM(item.at) + ITEM_ABOVE_M)),
  ];
}

/** Everything that stands still. The shortest path begins where the robot did, which need not be the case's start. */
export function staticScene(task: Task, start: Step): object {
  const { map } = layoutOf(task.scene);
  const at = stampOf(start.timeS);
  const outline = task.legs.flatMap((leg) => goalOutline(task.scene, leg, REGION_CELLS_ACROSS));
  const targets = task.legs.flatMap((leg) => leg.targets);
  const texts = taskTexts(task);
  const shortest = task.shortestPath(...positionOf(start));
  return sceneUpdate([
    ...[...new Set([...map, ...targets])].map((one) =>
      entity(`obstacle/${one.id}`, at, obstacleParts(one, targets.includes(one)))
    ),
    entity("goal_region", at, { lines: [line("list", outline.flat(), ABOVE_M, COLORS.goal)] }),
    entity("shortest_path", at, { lines: shortest ? [line("strip", shortest.points, ABOVE_M, COLORS.goal)] : [] }),
    ...texts.length > 0 ? [entity("task", at, { texts })] : [],
  ]);
}

/** Drawn once, in the robot's own frame, which carries it along. */
export function robotBody({ robot: { radiusM, footprint } }: Scene, start: Step): object {
  const parts = {
    cylinders: [cylinder([0, 0], radiusM, BODY_HEIGHTS, COLORS.robot)],
    lines: footprint ? BODY_HEIGHTS.map((z) => line("strip", [...footprint, footprint[0]], z, COLORS.robot)) : [],
    arrows: [arrow(1.5 * radiusM, BODY_HEIGHTS[1] + ABOVE_M, COLORS.goal)],
  };
  return sceneUpdate([entity("robot", stampOf(start.timeS), parts, ROBOT_FRAME)]);
}

export function moversAt({ movers }: Scene, step: Step): object {
  const positions = moversOf(step);
  return sceneUpdate(movers.flatMap(({ id, radiusM }, i) => {
    const at = positions.at(i);
    return at
      ? entity(id, stampOf(step.timeS), { cylinders: [cylinder(at, radiusM, BODY_HEIGHTS, COLORS.mover)] })
      : [];
  }));
}

/** Only the stretch that ends at this step, so that the trail's size is linear in the steps. */
export function trailPiece(steps: readonly Step[], index: number): object {
  const lines = [line("strip", steps.slice(index - 1, index + 1).map(positionOf), 2 * ABOVE_M, COLORS.robot)];
  return sceneUpdate([entity(String(index), stampOf(steps[index].timeS), { lines })]);
}

export function wholeTrail(steps: readonly Step[]): object {
  const lines = [line("strip", steps.map(positionOf), ABOVE_M, COLORS.wholeTrail)];
  return sceneUpdate([entity("trail", stampOf(steps[0].timeS), { lines })]);
}
