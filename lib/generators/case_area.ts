import {
  type Bounds,
  boundsOf,
  boundsOfAll,
  boundsOfPoints,
  centerOf,
  CollisionGeometry,
  type Grid,
  grow,
  insideTest,
  isWithin,
  type Point,
  toBody,
  toWorld,
} from "../geometry/mod.ts";
import { blocksBody, isFurniture, type Obstacle, type Scene } from "../scene/mod.ts";

/** Where starts and goals may lie. */
export interface CaseArea {
  readonly bounds: Bounds;
  contains(x: number, y: number): boolean;
  /** Whether a target with this centre belongs to it. One that stands against a wall does. */
  holdsTarget(x: number, y: number): boolean;
}

/** Enclosed floor, with its size and that of all the free floor. */
interface Enclosure extends CaseArea {
  readonly floorM2: number;
  readonly freeM2: number;
}

/** One byte for each cell, row by row from the bottom. */
interface Mask {
  readonly columns: number;
  readonly cells: Uint8Array;
}

const LEAST_CELL_M = 0.2;
const MAX_CELLS_ACROSS = 500;
/** A wider gap in a wall is no doorway, and the outdoors goes on through it. */
const WIDEST_DOOR_M = 2.4;
/** Smaller enclosed places are nooks in the outer wall. */
const LEAST_ROOM_M2 = 8;
/** A map whose edge has less free floor than this was cropped to its building. */
const OPEN_EDGE_SHARE = 0.25;
/** Walls that enclose less of the mapped floor than this were only partly seen. */
const LEAST_WALLED_SHARE = 0.5;
/** An enclosed place that takes up this much of a scene is no nook, however small. */
const LEAST_ARENA_SHARE = 0.25;
const LEAST_OUTDOORS_M2 = 1;

function areaOf(bounds: Bounds, contains: CaseArea["contains"]): CaseArea {
  return { bounds, contains, holdsTarget: contains };
}

export function rectangleArea(bounds: Bounds): CaseArea {
  return areaOf(bounds, (x, y) => isWithin(bounds, x, y));
}

function dilated({ columns, cells }: Mask, by: number): Mask {
  const grownAlong = (given: Uint8Array, stride: number, length: number): Uint8Array => {
    const grown = new Uint8Array(given.length);
    given.forEach((isSet, cell) => {
      if (!isSet) return;
      const place = Math.floor(cell / stride) % length;
      for (let to = Math.max(0, place - by); to <= Math.min(length - 1, place + by); to++) {
        grown[cell + (to - place) * stride] = 1;
      }
    });
    return grown;
  };
  return { columns, cells: grownAlong(grownAlong(cells, 1, columns), columns, cells.length / columns) };
}

/** Sets the unset cells that connect to one, and returns them. */
function flood({ columns, cells }: Mask, first: number): number[] {
  const found = [first];
  cells[first] = 1;
  for (const cell of found) {
    const column = cell % columns;
    for (
      const next of [cell - columns, cell + columns, column > 0 ? cell - 1 : -1, column < columns - 1 ? cell + 1 : -1]
    ) {
      if (cells[next] !== 0) continue;
      cells[next] = 1;
      found.push(next);
    }
  }
  return found;
}

/** A coarse copy of a grid with a free margin. A cell is set if any of its own is blocked. */
function coarsened({ rows }: Grid, factor: number, margin: number): Mask {
  const columns = Math.ceil(rows[0].length / factor) + 2 * margin;
  const cells = new Uint8Array(columns * (Math.ceil(rows.length / factor) + 2 * margin));
  rows.toReversed().forEach((row, level) => {
    const first = (Math.floor(level / factor) + margin) * columns + margin;
    for (let at = row.indexOf("#"); at >= 0; at = row.indexOf("#", (Math.floor(at / factor) + 1) * factor)) {
      cells[first + Math.floor(at / factor)] = 1;
    }
  });
  return { columns, cells };
}

function hasOpenEdge({ rows }: Grid): boolean {
  const edge = [...rows[0], ...rows.at(-1)!, ...rows.flatMap((row) => [row[0], row.at(-1)])];
  return edge.filter((cell) => cell === ".").length >= OPEN_EDGE_SHARE * edge.length;
}

/** The cells of the places that cannot be reached from the edge but through a gap of under twice `reach` cells. */
function enclosedCells(barriers: Mask, reach: number, leastCells: number): number[] {
  const { columns } = barriers;
  const open: Mask = { columns, cells: new Uint8Array(barriers.cells.length) };
  for (const cell of flood(dilated(barriers, reach), 0)) open.cells[cell] = 1;
  const taken: Mask = {
    columns,
    cells: dilated(open, reach + 1).cells.map((isOutdoors, cell) => isOutdoors | barriers.cells[cell]),
  };
  const places: number[][] = [];
  for (let cell = 0; cell < taken.cells.length; cell++) if (!taken.cells[cell]) places.push(flood(taken, cell));
  return places.filter(({ length }) => length >= leastCells).flat();
}

/** The mapped floor within a grid's walls, in places of at least `leastM2`. Gaps up to `doorM` count as closed. */
function enclosedArea(grid: Grid, mapped: CaseArea | undefined, doorM: number, leastM2: number): Enclosure | undefined {
  const { rows, origin, cellSize, yawRad = 0 } = grid;
  const factor = Math.ceil(
    Math.max(LEAST_CELL_M / cellSize[0], rows.length / MAX_CELLS_ACROSS, rows[0].length / MAX_CELLS_ACROSS),
  );
  const [widthM, heightM] = cellSize.map((sideM) => sideM * factor);
  const reach = Math.ceil(doorM / 2 / widthM);
  const margin = reach + 1;
  const walls = coarsened(grid, factor, margin);
  const { columns } = walls;
  const frame = { x: origin[0], y: origin[1], yawRad };
  const middleOf = (cell: number): Point =>
    toWorld(frame, [(cell % columns - margin + 0.5) * widthM, (Math.floor(cell / columns) - margin + 0.5) * heightM]);
  const isMapped = (cell: number): boolean => mapped?.contains(...middleOf(cell)) ?? true;
  const within = (cells: Uint8Array): number[] => enclosedCells({ columns, cells }, reach, leastM2 / widthM / heightM);
  const walled = within(walls.cells).filter(isMapped);
  // This also holds what the lidar saw through doors and windows.
  const bounded = mapped ? within(walls.cells.map((isWall, cell) => isWall | Number(!isMapped(cell)))) : [];
  const indoors = new Set(walled.length >= LEAST_WALLED_SHARE * bounded.length ? walled : bounded);
  if (indoors.size === 0) return undefined;
  const cellAt = (x: number, y: number): number => {
    const [alongM, upM] = toBody(frame, [x, y]);
    return (Math.floor(upM / heightM) + margin) * columns + Math.floor(alongM / widthM) + margin;
  };
  const bounds = boundsOfPoints([...indoors].map(middleOf));
  const nearBounds = grow(bounds, widthM);
  const freeCells = rows.reduce((sum, row) => sum + row.replaceAll("#", "").length, 0);
  return {
    bounds,
    floorM2: indoors.size * widthM * heightM,
    freeM2: freeCells * cellSize[0] * cellSize[1],
    contains: (x, y) => indoors.has(cellAt(x, y)),
    holdsTarget: (x, y) => indoors.has(cellAt(x, y)) || (walls.cells[cellAt(x, y)] === 1 && isWithin(nearBounds, x, y)),
  };
}

function mappedArea(unmapped: Grid): CaseArea {
  const isUnmapped = insideTest(unmapped);
  return areaOf(boundsOf(unmapped), (x, y) => !isUnmapped(x, y));
}

/** The cells of a scene's floor that some solids touch. */
function gridOf({ bounds: [minX, minY, maxX, maxY] }: Scene, solids: readonly Obstacle[]): Grid {
  const geometry = new CollisionGeometry(solids);
  const cellM = Math.max(LEAST_CELL_M, Math.max(maxX - minX, maxY - minY) / (MAX_CELLS_ACROSS - 1));
  const centers = (fromM: number, toM: number): number[] =>
    Array.from({ length: Math.max(1, Math.ceil((toM - fromM) / cellM)) }, (_, i) => fromM + (i + 0.5) * cellM);
  // A thin wall along the border of two cells must block one of them.
  const radiusM = 0.501 * cellM;
  const columns = centers(minX, maxX);
  const rows = centers(minY, maxY).map((y) => columns.map((x) => geometry.fits(x, y, radiusM) ? "." : "#").join(""));
  return { shape: "grid", origin: [minX, minY], cellSize: [cellM, cellM], rows: rows.reverse() };
}

/** The floor within walls that are drawn as shapes, or else within a ring of any things that has no way out. */
function walledArea(scene: Scene): CaseArea | undefined {
  const solids = scene.obstacles.filter((one) => one.shape !== "grid" && blocksBody(one));
  if (solids.length === 0) return undefined;
  const [minX, minY, maxX, maxY] = boundsOfAll(solids);
  const leastM2 = Math.min(LEAST_ROOM_M2, LEAST_ARENA_SHARE * (maxX - minX) * (maxY - minY));
  const furniture = solids.filter(isFurniture).map(centerOf);
  const within = (barriers: readonly Obstacle[], doorM: number): Enclosure | undefined =>
    barriers.length > 0 ? enclosedArea(gridOf(scene, barriers), undefined, doorM, leastM2) : undefined;
  const walled = within(solids.filter(({ kind }) => kind === "wall"), WIDEST_DOOR_M);
  // Solid bounds are an outer wall, within which a small room with a door is only one of the rooms.
  const isBuilding = walled && (scene.openBounds || walled.floorM2 >= LEAST_ARENA_SHARE * walled.freeM2);
  const area = isBuilding ? walled : within(solids, 0);
  if (!area || scene.openBounds) return area;
  const held = furniture.filter((center) => area.holdsTarget(...center));
  const hasOutdoors = area.freeM2 - area.floorM2 >= LEAST_OUTDOORS_M2;
  return hasOutdoors && 2 * held.length >= furniture.length ? area : undefined;
}

/** The floor of the building, where a scene also shows what lies round it. */
export function indoorArea(scene: Scene): CaseArea | undefined {
  const mapped = scene.unmapped && mappedArea(scene.unmapped);
  const grid = scene.obstacles.find((one) => one.shape === "grid");
  const hasOutdoors = grid?.shape === "grid" && hasOpenEdge(grid);
  return (hasOutdoors ? enclosedArea(grid, mapped, WIDEST_DOOR_M, LEAST_ROOM_M2) : undefined) ?? mapped ??
    walledArea(scene);
}
