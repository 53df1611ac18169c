import {
  type Bounds,
  boundsOfPoints,
  CollisionGeometry,
  type Grid,
  grow,
  isWithin,
  type Point,
  toBody,
  toWorld,
} from "../geometry/mod.ts";
import type { Obstacle, Scene } from "../scene/mod.ts";

/** Where starts and goals may lie. */
export interface CaseArea {
  readonly bounds: Bounds;
  contains(x: number, y: number): boolean;
  /** Whether a target with this centre belongs to it. One that stands against a wall does. */
  holdsTarget(x: number, y: number): boolean;
}

/** Enclosed floor, with its size and that of all the free floor. */
export interface Enclosure extends CaseArea {
  readonly floorM2: number;
  readonly freeM2: number;
  /** How much of the border of the outdoors is barrier, and not a gap. */
  readonly closedShare: number;
  /** Where a thing stands, by the floor round it. One on the border helps to close the place. */
  sideOf(thing: Bounds): "inside" | "outside" | "border";
}

/** One byte for each cell, row by row from the bottom. */
interface Mask {
  readonly columns: number;
  readonly cells: Uint8Array;
}

const LEAST_CELL_M = 0.2;
const MAX_CELLS_ACROSS = 500;
/** Walls that enclose less of the mapped floor than this were only partly seen. */
const LEAST_WALLED_SHARE = 0.5;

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

/** The places that cannot be reached from the edge but through a gap of under twice `reach` cells. */
function enclosedPlaces(barriers: Mask, reach: number, leastCells: number): number[][] {
  const { columns } = barriers;
  const open: Mask = { columns, cells: new Uint8Array(barriers.cells.length) };
  for (const cell of flood(dilated(barriers, reach), 0)) open.cells[cell] = 1;
  const taken: Mask = {
    columns,
    cells: dilated(open, reach + 1).cells.map((isOutdoors, cell) => isOutdoors | barriers.cells[cell]),
  };
  const places: number[][] = [];
  for (let cell = 0; cell < taken.cells.length; cell++) if (!taken.cells[cell]) places.push(flood(taken, cell));
  return places.filter(({ length }) => length >= leastCells);
}

/** The free cells that connect to the edge without crossing the enclosed floor. */
function outdoorCells({ columns, cells }: Mask, indoors: ReadonlySet<number>): Set<number> {
  return new Set(flood({ columns, cells: cells.map((isBarrier, cell) => isBarrier | Number(indoors.has(cell))) }, 0));
}

function closedShareOf({ columns, cells }: Mask, indoors: ReadonlySet<number>, outdoors: ReadonlySet<number>): number {
  let closed = 0;
  let open = 0;
  for (const cell of outdoors) {
    for (const next of [cell - columns, cell + columns, cell - 1, cell + 1]) {
      if (cells[next]) closed++;
      else if (indoors.has(next)) open++;
    }
  }
  return closed / (closed + open);
}

/** What counts as enclosed. */
interface Rules {
  /** Gaps up to this wide count as closed. */
  readonly doorM: number;
  /** Smaller places are left out. */
  readonly leastM2: number;
  readonly mapped?: CaseArea;
  /** If some places hold one of these points, the others are left out. */
  readonly furniture?: readonly Point[];
}

/** The mapped floor within a grid's walls. */
export function enclosedArea(grid: Grid, { doorM, leastM2, mapped, furniture = [] }: Rules): Enclosure | undefined {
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
  const cellAt = (x: number, y: number): number => {
    const [alongM, upM] = toBody(frame, [x, y]);
    return (Math.floor(upM / heightM) + margin) * columns + Math.floor(alongM / widthM) + margin;
  };
  const furnishedCells = new Set(furniture.map((center) => cellAt(...center)));
  const within = (cells: Uint8Array): number[] => {
    const places = enclosedPlaces({ columns, cells }, reach, leastM2 / widthM / heightM);
    const furnished = places.filter((place) => place.some((cell) => furnishedCells.has(cell)));
    return (furnished.length > 0 ? furnished : places).flat();
  };
  const walled = within(walls.cells).filter(isMapped);
  // This also holds what the lidar saw through doors and windows.
  const bounded = mapped ? within(walls.cells.map((isWall, cell) => isWall | Number(!isMapped(cell)))) : [];
  const indoors = new Set(walled.length >= LEAST_WALLED_SHARE * bounded.length ? walled : bounded);
  if (indoors.size === 0) return undefined;
  const bounds = boundsOfPoints([...indoors].map(middleOf));
  const nearBounds = grow(bounds, widthM);
  const outdoors = outdoorCells(walls, indoors);
  const freeCells = rows.reduce((sum, row) => sum + row.replaceAll("#", "").length, 0);
  return {
    bounds,
    floorM2: indoors.size * widthM * heightM,
    freeM2: freeCells * cellSize[0] * cellSize[1],
    closedShare: closedShareOf(walls, indoors, outdoors),
    sideOf(thing) {
      const [minX, minY, maxX, maxY] = grow(thing, 2 * widthM);
      const xs = [minX, (minX + maxX) / 2, maxX];
      const around = [minY, (minY + maxY) / 2, maxY].flatMap((y) => xs.map((x) => cellAt(x, y)));
      const indoorCount = around.filter((cell) => indoors.has(cell)).length;
      if (indoorCount === 0) return "outside";
      return indoorCount > around.filter((cell) => outdoors.has(cell)).length ? "inside" : "border";
    },
    contains: (x, y) => indoors.has(cellAt(x, y)),
    holdsTarget: (x, y) => indoors.has(cellAt(x, y)) || (walls.cells[cellAt(x, y)] === 1 && isWithin(nearBounds, x, y)),
  };
}

/** The cells of a scene's floor that some solids touch. */
export function gridOf({ bounds: [minX, minY, maxX, maxY] }: Scene, solids: readonly Obstacle[]): Grid {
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
