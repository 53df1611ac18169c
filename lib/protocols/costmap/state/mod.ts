/** Builds the costmap request, as a grid, as text, as simulated outcomes or with an image. */

import { CELL_M, centerOfCell, HIT, NEAR_M, SIDE_CELLS } from "../../../control/costmap/costmap.ts";
import type { PlanningContext } from "../../../control/costmap/planning_context.ts";
import type { Rollout } from "../../../control/costmap/scorer.ts";
import {
  type CollisionGeometry,
  distanceM,
  norm,
  type Point,
  RAD_PER_DEG,
  round,
  toBody,
  toWorld,
} from "../../../geometry/mod.ts";
import type { ModelRequest } from "../../../model/mod.ts";
import {
  COLOUR_KEY,
  commandText,
  type EvidenceKind,
  GRID_LEGEND,
  IMAGE_NAME,
  question,
  SIMULATION_RULES,
} from "../questions.ts";
import { symbolRows } from "./grid.ts";
import { picture } from "./picture.ts";

/** Only one in this many of the route's points is listed, to save tokens. */
const ROUTE_EVERY = 4;
/** Being off the route counts against progress, or the robot would run beside it into what the route avoids. */
const OFFSET_WEIGHT = 0.5;

function formatPoints(points: readonly Point[]): string {
  return points.map(([x, y]) => `(${round(x, 1)}, ${round(y, 1)})`).join(" ") || "none";
}

/** A line on the movers, or none where there are none. */
function moverLines({ pose, movers }: PlanningContext): string[] {
  const texts = movers.map(({ x, y, velocityMps }) => {
    const position = toBody(pose, [x, y]);
    const velocity = toBody({ ...pose, x: 0, y: 0 }, velocityMps);
    return `${formatPoints([position])} going at ${formatPoints([velocity])} m/s`;
  });
  return texts.length > 0 ? [`Moving, as (ahead, to the left) of the robot in metres: ${texts.join("; ")}`] : [];
}

function gridState(planning: PlanningContext): string {
  return [
    `A map of ${SIDE_CELLS} by ${SIDE_CELLS} cells of ${CELL_M} m, seen from above. The robot, of radius ${planning.radiusM} m, ` +
    "is in the middle and faces the top row; its left is the map's left.",
    ...moverLines(planning),
    GRID_LEGEND,
    ...symbolRows(planning),
  ].join("\n");
}

function textState(planning: PlanningContext): string {
  const { pose, radiusM, goal, costmap: { cells, route } } = planning;
  const hits = [...cells.keys()].filter((cell) => cells[cell] === HIT).map(centerOfCell).sort((a, b) =>
    norm(...a) - norm(...b)
  );
  const position = formatPoints([[pose.x, pose.y]]);
  const headingDeg = round(pose.yawRad / RAD_PER_DEG);
  return [
    `The robot, of radius ${radiusM} m, is at ${position} in the world, heading ${headingDeg} degrees.`,
    "All points below are (metres ahead, metres to the left) of the robot.",
    `Goal: ${formatPoints([goal])}, ${round(norm(...goal), 1)} m away`,
    `Route, in order: ${formatPoints(route.filter((_, i) => i % ROUTE_EVERY === 0 || i === route.length - 1))}`,
    `Obstacles, nearest first: ${formatPoints(hits)}`,
    ...moverLines(planning),
  ].join("\n");
}

/** Describes only a rollout's end: minimum values along it would always favour turning on the spot. */
function outcomeText(
  { pose, route, alongM, goal, radiusM }: PlanningContext,
  { poses }: Rollout,
  seen: CollisionGeometry,
): string {
  const { x, y } = poses.at(-1)!;
  const reachM = norm(x, y) + 1;
  const gapM = seen.outlineDistanceM(x, y) - radiusM;
  const end = route.project(...toWorld(pose, [x, y]), alongM - reachM, alongM + reachM);
  const toGoM = route.lengthM - end.alongM + OFFSET_WEIGHT * end.offsetM;
  const goalM = distanceM([x, y], goal);
  const gap = gapM < Infinity ? `gap ${gapM.toFixed(2)} m` : "no obstacle in range";
  return `Ends with: to go ${toGoM.toFixed(2)} m, off route ${end.offsetM.toFixed(2)} m, ` +
    `goal ${goalM.toFixed(2)} m, ${gap}.`;
}

/** `seen` is given where the commands on offer have been checked against it. */
export function buildRequest(
  evidence: EvidenceKind,
  planning: PlanningContext,
  seen: CollisionGeometry | undefined,
): ModelRequest<ReturnType<typeof question>> {
  const criteria = Object.fromEntries(planning.rollouts.map((rollout) => [
    rollout.command.id,
    seen ? `${commandText(rollout.command)} ${outcomeText(planning, rollout, seen)}` : commandText(rollout.command),
  ]));
  const questions = question(evidence, { ...planning, nearM: NEAR_M }, criteria);
  if (evidence === "grid" || evidence === "text") {
    return { state: (evidence === "grid" ? gridState : textState)(planning), questions };
  }
  const state = [
    `The robot, of radius ${planning.radiusM} m, follows a route to a goal. ${SIMULATION_RULES}`,
    ...moverLines(planning),
  ].join("\n");
  if (evidence === "simulation") return { state, questions };
  return { state: `${state}\n${COLOUR_KEY}`, questions, images: { [IMAGE_NAME]: picture(symbolRows(planning)) } };
}
