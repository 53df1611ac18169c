import { forEachEdge, type Point, type Shape, toWorld, TURN_RAD } from "../geometry/mod.ts";
import { lightAtHeight, lightOn } from "./light.ts";
import { MAX_CORNERS, type MeshBuilder, type Rgb } from "./mesh.ts";
import { blocksOf, slabsOf } from "./slabs.ts";
import { type Side, Surface } from "./surface.ts";

/** A circle's sides stay this near to it. */
const CHORD_GAP_M = 0.002;
/** A plain wall has a dark plinth, whose size in a picture shows its distance. */
const PLINTH_M = 0.15;
const PLINTH = 0x6f757c;
/** Plinths and trim are left out of a scene whose walls have this many sides. */
export const MOST_DETAILS = 100_000;

/** A shape's outline, with its inside on the left of each side. A line has no inside, and so a side each way. */
export function sidesOf(shape: Shape): Side[] {
  if (shape.shape === "circle") {
    const { center: [x, y], radiusM } = shape;
    const count = Math.min(256, Math.max(8, Math.ceil(Math.PI * Math.sqrt(radiusM / (2 * CHORD_GAP_M)))));
    const at = (i: number): Point => {
      const rad = i % count * TURN_RAD / count;
      return [x + radiusM * Math.cos(rad), y + radiusM * Math.sin(rad)];
    };
    return Array.from({ length: count }, (_, i) => [at(i), at(i + 1)]);
  }
  const sides: Side[] = [];
  forEachEdge(shape, (ax, ay, bx, by) => {
    if (ax === bx && ay === by) return;
    sides.push([[ax, ay], [bx, by]]);
    if (shape.shape === "polyline") sides.push([[bx, by], [ax, ay]]);
  });
  return sides;
}

/** A shape's filled area as convex pieces. */
function piecesOf(shape: Shape): (readonly Point[])[] {
  if (shape.shape === "polyline") return [];
  if (shape.shape !== "grid") {
    const sides = sidesOf(shape);
    const isSmallAndConvex = shape.shape !== "polygon" && sides.length <= MAX_CORNERS;
    return isSmallAndConvex ? [sides.map(([from]) => from)] : slabsOf(sides);
  }
  const { rows, origin: [x, y], cellSize: [widthM, heightM], yawRad = 0 } = shape;
  const isBlocked = (column: number, level: number): boolean => rows[rows.length - 1 - level][column] === "#";
  return blocksOf(rows[0].length, rows.length, isBlocked).map(({ corners }) =>
    corners.map(([column, level]) => toWorld({ x, y, yawRad }, [column * widthM, level * heightM]))
  );
}

/** Closes a shape above, and below unless it stands on the floor. */
export function addLids(mesh: MeshBuilder, owner: number, shape: Shape, [bottomM, topM]: Point, color: Rgb): void {
  for (const piece of piecesOf(shape)) {
    mesh.polygon(piece.map(([x, y]) => [x, y, topM]), lightOn(0, 0, 1), { color });
    if (bottomM > 0) mesh.polygon(piece.toReversed().map(([x, y]) => [x, y, bottomM]), lightOn(0, 0, -1), { color });
    mesh.endPart(owner);
  }
}

/** Raises an object's sides in one colour, and its lids. */
export function addPrism(mesh: MeshBuilder, owner: number, shape: Shape, heights: Point, color: Rgb): void {
  const [low, high] = heights.map(lightAtHeight);
  for (const side of sidesOf(shape)) {
    const surface = new Surface(mesh, side);
    surface.rectangle([0, surface.lengthM], heights, color, [low, low, high, high].map((at) => at * surface.light));
    // A circle is convex and has many sides, so they are culled together.
    if (shape.shape !== "circle") mesh.endPart(owner, heights[0] <= 0 ? side : undefined);
  }
  mesh.endPart(owner);
  addLids(mesh, owner, shape, heights, color);
}

/** Raises one side of a wall that is no part of a home. */
export function addPlainSide(
  mesh: MeshBuilder,
  owner: number,
  side: Side,
  [bottomM, topM]: Point,
  color: Rgb,
  isDetailed: boolean,
): void {
  const surface = new Surface(mesh, side);
  const { lengthM } = surface;
  const light = surface.light + 0.02 * surface.tone;
  const lowM = isDetailed && bottomM <= 0 && topM > 2 * PLINTH_M ? PLINTH_M : bottomM;
  if (lowM > bottomM) surface.rectangle([0, lengthM], [0, lowM], PLINTH, light);
  surface.rectangle([0, lengthM], [lowM, topM], color, [light - 0.06, light - 0.06, light + 0.02, light + 0.02]);
  mesh.endPart(owner, bottomM <= 0 ? side : undefined);
}
