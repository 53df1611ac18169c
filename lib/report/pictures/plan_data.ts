import {
  type Bounds,
  boundsOf,
  boundsOfPoints,
  centerOf,
  clamp,
  contour,
  cornersOf,
  forEachEdge,
  type Grid,
  grow,
  isWithin,
  loopsOf,
  type Point,
  round,
  type Segment,
  type Shape,
} from "../../geometry/mod.ts";
import { blocksBody, isPlace, labelOf, layoutOf, type Obstacle, roomAt, type Scene } from "../../scene/mod.ts";
import { type Leg, type Task, taskOf } from "../../task/mod.ts";
import { LARGE_LABELS, overlaps, pathData } from "../web/plan.ts";
import type { CasePlan, FloorPlan, Label, LegPlan, Outline, PlacePlan, SearchPlan } from "../web/plan_types.ts";
import { numberedLabel, pieceName } from "./piece_names.ts";
import { roomLabels } from "./room_labels.ts";

const LABELS_ACROSS = 68;
const LETTER_WIDTH = 0.6;
const MAX_LABEL_LENGTH = 22;
const MAX_LABELS = 300;
/** A label may cover no more of any one thing. */
const MOST_COVERED = 1 / 3;
/** In label heights. A longer thing shows at the ends of its own label. */
const SMALL_ACROSS = 3;
const REGION_CELLS_ACROSS = 36;

function loopsData(segments: readonly Segment[]): string {
  return loopsOf(segments).map((loop) => `${pathData(loop.filter((_, i) => !isStraightOn(loop, i)))}Z`).join("");
}

function isStraightOn(loop: readonly Point[], i: number): boolean {
  const [before, after] = [loop[i - 1], loop[i + 1]];
  return before && after &&
    [0, 1].some((axis) => Math.abs(before[axis] - loop[i][axis]) + Math.abs(after[axis] - loop[i][axis]) < 5e-4);
}

function shapeData(shape: Shape, leastRadiusM: number): string {
  if (shape.shape === "circle") {
    const r = round(Math.max(shape.radiusM, leastRadiusM), 3);
    const start = pathData([[shape.center[0] - r, shape.center[1]]]);
    return `${start}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
  }
  if (shape.shape !== "grid") return pathData(cornersOf(shape)) + (shape.shape === "polyline" ? "" : "Z");
  return gridData(shape);
}

/** Each loop of a grid's outline. Its edges are directed, so one starts wherever another ends. */
function gridData(grid: Grid): string {
  const [minX, minY, , maxY] = boundsOf(grid);
  const unitM = Math.min(...grid.cellSize) / 2;
  const stride = Math.ceil((maxY - minY) / unitM) + 2;
  const keyOf = (x: number, y: number): number =>
    Math.round((x - minX) / unitM) * stride + Math.round((y - minY) / unitM);
  const endsByStart = new Map<number, Point[]>();
  forEachEdge(grid, (ax, ay, bx, by) => endsByStart.getOrInsert(keyOf(ax, ay), []).push([bx, by]));
  let data = "";
  for (const ends of endsByStart.values()) {
    const loop: Point[] = [];
    for (let next = ends.pop(); next; next = endsByStart.get(keyOf(next[0], next[1]))!.pop()) loop.push(next);
    if (loop.length > 0) data += `${pathData(loop)}Z`;
  }
  return data;
}

function areaM2(obstacle: Obstacle): number {
  const [minX, minY, maxX, maxY] = boundsOf(obstacle);
  return (maxX - minX) * (maxY - minY);
}

/** The targets that a plan may favour: those of the cases that need no task's file, unless they are secret. */
function knownTargets(scene: Scene): Obstacle[] {
  const tasks = scene.cases.filter(({ task }) => task === undefined).map((testCase) => taskOf(scene, testCase));
  return tasks.flatMap((task) => task.items ? [] : task.targets);
}

/** The share of `thing` that lies within `box`. */
function shareUnder(box: Bounds, thing: Bounds): number {
  if (!overlaps(box, thing)) return 0;
  const share = (axis: number): number =>
    (Math.min(box[axis + 2], thing[axis + 2]) - Math.max(box[axis], thing[axis])) / (thing[axis + 2] - thing[axis]);
  return share(0) * share(1);
}

/**
 * Targets first and then by size, leaving out any label that would cover another or name what lies in a larger thing.
 * A small thing's label stands beside it rather than hide it, and then only once for all things of that name. Large
 * labels would crowd a plan, so of those only a target's may cross a wall.
 */
function placeLabels(
  scene: Scene,
  view: Bounds,
  fontM: number,
  targets: ReadonlySet<Obstacle>,
  { isNumbered, areLarge }: { isNumbered: boolean; areLarge: boolean },
): Label[] {
  const shown = new Set<string>();
  const taken: Bounds[] = [];
  const labels: Label[] = [];
  const named = scene.obstacles.filter((one) =>
    targets.has(one) || (one.kind !== "wall" && one.label && blocksBody(one))
  )
    .sort((a, b) => Number(targets.has(b)) - Number(targets.has(a)) || areaM2(b) - areaM2(a));
  const footprints = named.slice(0, MAX_LABELS).map(boundsOf);
  const things = scene.obstacles.filter((one) => one.kind !== "wall" && blocksBody(one)).map(boundsOf);
  const walls = scene.obstacles.filter(({ kind, shape }) => kind === "wall" && shape === "box").map(boundsOf);
  for (const [rank, obstacle] of named.slice(0, MAX_LABELS).entries()) {
    const own = footprints[rank];
    const holds = (host: Bounds): boolean => isWithin(host, own[0], own[1]) && isWithin(host, own[2], own[3]);
    if (!targets.has(obstacle) && footprints.slice(0, rank).some((host) => holds(grow(host, 0.1)))) continue;
    const letters = [...isNumbered ? numberedLabel(scene, obstacle) : labelOf(obstacle)];
    const [minX, minY, maxX, maxY] = own;
    const text = letters.length > MAX_LABEL_LENGTH
      ? `${letters.slice(0, MAX_LABEL_LENGTH - 1).join("")}…`
      : letters.join("");
    const lengthM = text.length * LETTER_WIDTH * fontM;
    const isUpright = maxY - minY > 1.3 * (maxX - minX) && lengthM > maxX - minX;
    const [halfX, halfY] = isUpright ? [fontM / 2, lengthM / 2] : [lengthM / 2, fontM / 2];
    const [centerX, centerY] = centerOf(obstacle);
    const beside: Point[] = isUpright
      ? [[maxX + 1.2 * halfX, centerY], [minX - 1.2 * halfX, centerY]]
      : [[centerX, maxY + 1.2 * halfY], [centerX, minY - 1.2 * halfY]];
    const isNamed = !targets.has(obstacle) && shown.has(labelOf(obstacle));
    const boxAt = ([wantedX, wantedY]: Point): Bounds => {
      const x = clamp(wantedX, view[0] + halfX, view[2] - halfX);
      const y = clamp(wantedY, view[1] + halfY, view[3] - halfY);
      return [x - halfX, y - halfY, x + halfX, y + halfY];
    };
    const isSmall = Math.max(maxX - minX, maxY - minY) < SMALL_ACROSS * fontM;
    const isOffWalls = (box: Bounds): boolean => walls.every((wall) => shareUnder(wall, box) <= MOST_COVERED);
    // What stands on its own thing, or is pushed under it, is no loss.
    const hides = (box: Bounds, thing: Bounds): boolean =>
      shareUnder(box, thing) > MOST_COVERED && !overlaps(own, thing);
    const isHarmless = (box: Bounds): boolean =>
      isSmall
        ? shareUnder(box, own) <= MOST_COVERED && !things.some((thing) => hides(box, thing))
        : targets.has(obstacle) || !things.some((thing) => hides(box, thing));
    const inTheWay = areLarge && !targets.has(obstacle) ? [...taken, ...walls] : taken;
    const box = [boxAt([centerX, centerY]), ...isSmall && !isNamed ? beside.map(boxAt).filter(isOffWalls) : []]
      .find((box) => isHarmless(box) && !inTheWay.some((other) => overlaps(box, other)));
    if (!box) continue;
    taken.push(box);
    shown.add(labelOf(obstacle));
    labels.push({ text, at: [round(box[0] + halfX, 3), round(box[1] + halfY, 3)], isUpright });
  }
  return [...labels, ...roomLabels(scene, fontM, areLarge ? [...taken, ...walls] : taken)];
}

/** @param isNumbered Whether pieces that are alike get numbers, for a page that names them. */
export function floorPlan(scene: Scene, targets = knownTargets(scene), isNumbered = false): FloorPlan {
  const [minX, minY, maxX, maxY] = scene.bounds;
  const starts = scene.cases.map(({ start }): Point => [start[0], start[1]]);
  const goals = targets.map(centerOf);
  const whole = boundsOfPoints([[minX, minY], [maxX, maxY], ...starts, ...goals]);
  const fontM = Number((Math.max(whole[2] - whole[0], whole[3] - whole[1]) / LABELS_ACROSS).toPrecision(3));
  const kindOf = (one: Obstacle): Outline["kind"] => {
    if (!blocksBody(one)) return "overhead";
    return one.shape === "polyline" ? "line" : one.kind;
  };
  const layers = ["overhead", "object", "line", "wall"];
  const outlines: Outline[] = scene.obstacles.toSorted((a, b) =>
    layers.indexOf(kindOf(a)) - layers.indexOf(kindOf(b)) || areaM2(b) - areaM2(a)
  )
    .map((one) => ({ path: shapeData(one, 0), kind: kindOf(one), title: labelOf(one) }));
  if (scene.unmapped) outlines.unshift({ path: gridData(scene.unmapped), kind: "unmapped", title: "unmapped" });
  const view = grow(whole, 2.5 * fontM);
  return {
    view,
    bounds: scene.bounds,
    radiusM: scene.robot.radiusM,
    footprint: scene.robot.footprint ?? null,
    fontM,
    outlines,
    labels: placeLabels(scene, view, fontM, new Set(targets), { isNumbered, areLarge: false }),
    largeLabels: placeLabels(scene, view, LARGE_LABELS * fontM, new Set(targets), { isNumbered, areLarge: true }),
    moverRadiiM: scene.movers.map(({ radiusM }) => radiusM),
  };
}

function placePlan(scene: Scene, piece: Obstacle): PlacePlan {
  const [x, y] = centerOf(piece);
  const name = pieceName(scene, piece);
  return { id: piece.id, name, path: shapeData(piece, 0.04), center: [round(x, 3), round(y, 3)] };
}

/** The plan that all of a scene's cases share. That of a search has its places, and no sign of any item. */
export function taskFloor({ items, mustBeSeen, scene }: Task): FloorPlan {
  if (!items) return floorPlan(scene, knownTargets(scene), mustBeSeen);
  const places = scene.obstacles.filter(isPlace).map((piece) => placePlan(scene, piece));
  return { ...floorPlan(scene, [], true), places };
}

export function searchPlan(task: Task): SearchPlan | undefined {
  const wanted = task.items;
  if (!wanted) return undefined;
  const pieces = new Set(task.legs.flatMap(({ targets }) => targets));
  const items = [...pieces].flatMap((piece) => {
    const labels = new Set(wanted.filter(({ on }) => on === piece.id).map(({ label }) => label));
    if (labels.size === 0) return [];
    const { name, center } = placePlan(task.scene, piece);
    return { label: [...labels].join(", "), place: name, at: center };
  });
  return { items };
}

function soughtPlan({ scene, targets }: Task): SearchPlan {
  const items = targets.map((piece) => {
    const at = placePlan(scene, piece).center;
    return { label: numberedLabel(scene, piece), place: roomAt(scene, at)?.label ?? "in no room", at };
  });
  return { items };
}

/** The border of the floor on which the robot fits and is at the goal. */
export function goalOutline(scene: Scene, { regions }: Leg, cellsAcross: number): Segment[] {
  const { solids } = layoutOf(scene);
  return regions.flatMap((region) => {
    const [minX, minY, maxX, maxY] = region.bounds;
    const cellM = Math.max(maxX - minX, maxY - minY) / cellsAcross;
    return contour(region.bounds, cellM, (x, y) => region.contains(x, y) && solids.fits(x, y, scene.robot.radiusM));
  });
}

/** The request, unless it says no more than the label of a single target does. */
export function requestToShow({ request, label, items, legCount, mustBeSeen }: Task): string | undefined {
  return items || mustBeSeen || legCount > 1 || request !== `Go to the ${label}.` ? request : undefined;
}

function legPlan(scene: Scene, leg: Leg): LegPlan {
  return {
    label: [...new Set(leg.targets.map(labelOf))].join(" or "),
    centers: leg.targets.map(centerOf),
    region: loopsData(goalOutline(scene, leg, REGION_CELLS_ACROSS)),
  };
}

export function casePlan(task: Task): CasePlan {
  const legs = task.legs.map((leg) => legPlan(task.scene, leg));
  const { start } = task.testCase;
  return {
    start,
    label: task.label,
    center: task.nearestRegion(start[0], start[1]).center,
    request: requestToShow(task),
    legs: legs.length > 1 ? legs : undefined,
    target: task.legs.flatMap(({ targets }) => targets).map((target) => shapeData(target, 0.04)).join(""),
    region: legs[task.lastLeg].region,
    shortest: pathData(task.shortestPath(start[0], start[1])?.points ?? []),
    search: searchPlan(task),
    sought: task.mustBeSeen ? soughtPlan(task) : undefined,
  };
}
