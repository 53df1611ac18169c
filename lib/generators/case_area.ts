import { type Bounds, boundsOf, boundsOfAll, centerOf, type Grid, insideTest, isWithin } from "../geometry/mod.ts";
import { blocksBody, isFurniture, type Obstacle, type Scene } from "../scene/mod.ts";
import { type CaseArea, enclosedArea, type Enclosure, gridOf } from "./enclosure.ts";

export type { CaseArea };

/** A wider gap in a wall is no doorway, and the outdoors goes on through it. */
const WIDEST_DOOR_M = 2.4;
/** Smaller enclosed places are nooks in the outer wall. */
const LEAST_ROOM_M2 = 8;
/** A map whose edge has less free floor than this was cropped to its building. */
const OPEN_EDGE_SHARE = 0.25;
/** An enclosed place that takes up this much of a scene is no nook, however small. */
const LEAST_ARENA_SHARE = 0.25;
const LEAST_OUTDOORS_M2 = 1;
/** The gaps that are tried for a hall: a doorway, a gate, and an open end. */
const HALL_GAPS_M = [WIDEST_DOOR_M, 6, 15];
/** Things that close less of the way round some floor are only scattered about it. */
const LEAST_CLOSED_SHARE = 2 / 3;
/** A small room with this many things for each one outside it is the building, and the rest is bare ground. */
const NEARLY_ALL_RATIO = 9;
const LEAST_PANEL_LENGTH_M = 2;
const MOST_PANEL_THICKNESS_M = 0.35;

function areaOf(bounds: Bounds, contains: CaseArea["contains"]): CaseArea {
  return { bounds, contains, holdsTarget: contains };
}

export function rectangleArea(bounds: Bounds): CaseArea {
  return areaOf(bounds, (x, y) => isWithin(bounds, x, y));
}

function hasOpenEdge({ rows }: Grid): boolean {
  const edge = [...rows[0], ...rows.at(-1)!, ...rows.flatMap((row) => [row[0], row.at(-1)])];
  return edge.filter((cell) => cell === ".").length >= OPEN_EDGE_SHARE * edge.length;
}

function mappedArea(unmapped: Grid): CaseArea {
  const isUnmapped = insideTest(unmapped);
  return areaOf(boundsOf(unmapped), (x, y) => !isUnmapped(x, y));
}

/** Whether a thing stands as a wall does, whatever it is called: a fence, a shutter, a pane of glass. */
function isPanel(obstacle: Obstacle): boolean {
  if (obstacle.shape === "polyline") return true;
  if (obstacle.shape === "circle") return false;
  const [minX, minY, maxX, maxY] = boundsOf(obstacle);
  const sidesM = obstacle.shape === "box" ? obstacle.size : [maxX - minX, maxY - minY];
  return Math.max(...sidesM) >= LEAST_PANEL_LENGTH_M && Math.min(...sidesM) <= MOST_PANEL_THICKNESS_M;
}

/**
 * Among shapes, cases keep to the first of these that holds at least half of the furniture:
 *
 * - The furnished places within walls and panels, with doorways of up to {@link WIDEST_DOOR_M} m. A panel is any shape
 *   that is at least {@link LEAST_PANEL_LENGTH_M} m long and at most {@link MOST_PANEL_THICKNESS_M} m thick.
 * - The floor within a ring of any obstacles that has no gap.
 * - A hall that any obstacles close two thirds of the way round, with the gaps {@link HALL_GAPS_M} m
 *   tried in turn.
 *
 * A place under {@link LEAST_ROOM_M2} m² counts if it is {@link LEAST_ARENA_SHARE} of the obstacles' extent. Within
 * solid bounds, a place with a doorway must also be that share of the floor, or hold over {@link NEARLY_ALL_RATIO}
 * pieces for each one outside. A scene with no such place is used whole, unless its bounds are open and it has a walled
 * place that is furnished or large.
 *
 * @reference Generated cases
 */
function walledArea(scene: Scene): CaseArea | undefined {
  const solids = scene.obstacles.filter((one) => one.shape !== "grid" && blocksBody(one));
  if (solids.length === 0) return undefined;
  const [minX, minY, maxX, maxY] = boundsOfAll(solids);
  const leastM2 = Math.min(LEAST_ROOM_M2, LEAST_ARENA_SHARE * (maxX - minX) * (maxY - minY));
  const walls = solids.filter((one) => one.kind === "wall" || isPanel(one));
  const furniture = solids.filter((one) => isFurniture(one) && !isPanel(one));
  const countOn = (side: "inside" | "outside", area: Enclosure): number =>
    furniture.filter((one) => area.sideOf(boundsOf(one)) === side).length;
  const holdsMost = (area: Enclosure): boolean => countOn("inside", area) >= countOn("outside", area);
  const isLarge = (area: Enclosure): boolean => area.floorM2 >= LEAST_ARENA_SHARE * area.freeM2;
  // Solid bounds are an outer wall, within which a small room with a door is only one of the rooms.
  const isBuilding = (area: Enclosure): boolean =>
    scene.openBounds || isLarge(area) || countOn("inside", area) > NEARLY_ALL_RATIO * countOn("outside", area);
  const ifOutdoors = (area: Enclosure): CaseArea | undefined =>
    scene.openBounds || area.freeM2 - area.floorM2 >= LEAST_OUTDOORS_M2 ? area : undefined;

  const rules = { doorM: WIDEST_DOOR_M, leastM2, furniture: furniture.map(centerOf) };
  const walled = walls.length > 0 ? enclosedArea(gridOf(scene, walls), rules) : undefined;
  if (walled && isBuilding(walled) && holdsMost(walled)) return ifOutdoors(walled);
  const everything = gridOf(scene, solids);
  const ring = enclosedArea(everything, { doorM: 0, leastM2 });
  if (ring && holdsMost(ring)) return ifOutdoors(ring);
  const [hall] = (scene.openBounds || walls.length > 0 ? HALL_GAPS_M : [])
    .flatMap((doorM) => enclosedArea(everything, { doorM, leastM2 }) ?? [])
    .filter((area) => area.closedShare >= LEAST_CLOSED_SHARE && isBuilding(area) && holdsMost(area))
    // Too narrow a gap leaves only the pockets between things.
    .sort((a, b) => countOn("inside", b) - countOn("inside", a));
  if (hall) return ifOutdoors(hall);
  // Most things are outdoors, as trees are round a house.
  return scene.openBounds
    ? [walled, ring].find((area) => area && (countOn("inside", area) > 0 || isLarge(area)))
    : undefined;
}

/**
 * Cases keep to the building, where a scene also shows what lies round it. On a grid, they keep off unmapped grey. If
 * {@link OPEN_EDGE_SHARE} or more of the grid's edge is free, they also keep off whatever can be reached from the edge
 * through a gap of over {@link WIDEST_DOOR_M} m, and enclosed places under {@link LEAST_ROOM_M2} m². Where walls
 * enclose under half of the mapped floor, the grey counts as a wall too. A map with no enclosed place is used whole,
 * and so is a white page with a frame drawn round it.
 *
 * @reference Generated cases
 */
export function indoorArea(scene: Scene): CaseArea | undefined {
  const mapped = scene.unmapped && mappedArea(scene.unmapped);
  const grid = scene.obstacles.find((one) => one.shape === "grid");
  const hasOutdoors = grid?.shape === "grid" && hasOpenEdge(grid);
  const rules = { doorM: WIDEST_DOOR_M, leastM2: LEAST_ROOM_M2, mapped };
  return (hasOutdoors ? enclosedArea(grid, rules) : undefined) ?? mapped ??
    walledArea(scene);
}
