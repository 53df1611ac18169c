import { type Bounds, boundsOf, type Box, type Circle, grow, type Point, toWorld } from "../../geometry/mod.ts";
import type { Random } from "../../random/mod.ts";
import type { FurnitureGroup, FurnitureItem } from "./catalogue.ts";
import type { Room } from "./floor_plan.ts";
import { CLEARANCE_CM, FreeSpaceGrid } from "./free_space_grid.ts";
import { covers, GRID_CM, HALF_WALL_CM, pick, randomStep, sharedArea } from "./measure.ts";
import { boundsAroundSegment, type Door, facesOf, pointOn, type WallFace } from "./walls.ts";

/** A piece in its place, in centimetres. */
export interface PlacedItem {
  readonly piece: FurnitureItem;
  readonly shape: Box | Circle;
}

/** More tries fit more furniture into a tight room, but take longer over what cannot fit. */
const TRIES = 40;
/** Floor kept empty round each door. */
const DOOR_CLEAR_CM = 85;
const SKIRTING_CM = 2;
/** Floor kept empty in front of whatever stands against a wall. */
const FRONT_CLEAR_CM = 55;

function place(piece: FurnitureItem, center: Point, isAcross: boolean, yawRad?: number): PlacedItem {
  if (piece.isRound) return { piece, shape: { shape: "circle", center, radiusM: piece.width / 2 } };
  const size: Point = isAcross ? [piece.depth, piece.width] : [piece.width, piece.depth];
  return { piece, shape: { shape: "box", center, size, ...yawRad && { yawRad } } };
}

interface Placement {
  readonly placed: readonly PlacedItem[];
  /** Floor that must be, and stay, empty. */
  readonly fronts: readonly Bounds[];
}

function placeByWall(random: Random, { pieces, placement }: FurnitureGroup, face: WallFace): Placement | undefined {
  const left = Math.min(...pieces.map(({ x, width }) => x - width / 2));
  const spanCm = Math.max(...pieces.map(({ x, width }) => x + width / 2)) - left;
  const insetCm = HALF_WALL_CM + SKIRTING_CM;
  const slackCm = face.to - face.from - 2 * insetCm - spanCm;
  if (slackCm < 0) return undefined;
  const offsetCm = insetCm + (placement === "corner" ? 0 : randomStep(random, 0, slackCm)) - left;
  const isMirrored = random() < 0.5;
  const at = (x: number, y: number): Point =>
    pointOn(face, isMirrored ? face.to - offsetCm - x : face.from + offsetCm + x, face.inward * (insetCm + y));
  const fronts = pieces.filter(({ y, depth, isRound }) => y === depth / 2 && !isRound).map(({ x, width, depth }) =>
    boundsOf({ shape: "polyline", points: [at(x - width / 2, depth), at(x + width / 2, depth + FRONT_CLEAR_CM)] })
  );
  return { placed: pieces.map((piece) => place(piece, at(piece.x, piece.y), face.axis === 1)), fronts };
}

function placeInOpen(
  random: Random,
  { pieces, placement }: FurnitureGroup,
  [minX, minY, maxX, maxY]: Bounds,
): Placement {
  const yawRad = placement === "turned" ? pick(random, [-1, 1]) * randomStep(random, 20, 70, 1) / 100 : 0;
  const pose = { x: randomStep(random, minX + 40, maxX - 40), y: randomStep(random, minY + 40, maxY - 40), yawRad };
  const isAcross = random() < 0.5;
  const placed = pieces.map((piece) => {
    const dx = piece.x - pieces[0].x;
    const dy = piece.y - pieces[0].y;
    const [x, y] = toWorld(pose, isAcross ? [dy, dx] : [dx, dy]);
    return place(piece, [Math.round(x), Math.round(y)], isAcross, yawRad);
  });
  return { placed, fronts: [] };
}

function footprintOf({ shape }: PlacedItem): Bounds {
  const [minX, minY, maxX, maxY] = boundsOf(shape);
  return [Math.floor(minX), Math.floor(minY), Math.ceil(maxX), Math.ceil(maxY)];
}

/** The first grid point inside a room, straight in from the middle of its door. */
function entranceOf(door: Door, faces: readonly WallFace[]): Point {
  const { inward } = faces.find(({ axis, at, from, to }) =>
    axis === door.axis && at === door.at && from <= door.from && door.to <= to
  )!;
  const middleCm = Math.round((door.from + door.to) / 2 / GRID_CM) * GRID_CM;
  return pointOn(door, middleCm, inward * (HALF_WALL_CM + CLEARANCE_CM));
}

/** Places the groups that fit and leave the room walkable; undefined if an essential one does not. */
export function furnish(
  random: Random,
  room: Room,
  doors: readonly Door[],
  groups: readonly FurnitureGroup[],
): PlacedItem[] | undefined {
  const faces = facesOf(room);
  const freeSpace = new FreeSpaceGrid(room);
  const entrances = doors.map((door) => entranceOf(door, faces));
  const keptClear = doors.map((door) => boundsAroundSegment(door, DOOR_CLEAR_CM));
  const taken: Bounds[] = [];
  const furniture: PlacedItem[] = [];
  const isClearOf = (others: readonly Bounds[], area: Bounds): boolean => !others.some((o) => sharedArea(o, area) > 0);

  const tryPlace = (group: FurnitureGroup): boolean => {
    const isByWall = group.placement === "wall" || group.placement === "corner";
    const spot = isByWall
      ? placeByWall(random, group, pick(random, faces))
      : placeInOpen(random, group, pick(random, room.parts));
    if (!spot) return false;
    const areas = spot.placed.map(footprintOf);
    const openMarginCm = group.placement === "free" ? 35 : 10;
    const marginCm = isByWall ? 0 : openMarginCm;
    const fits =
      areas.every((area) =>
        covers(room.parts, grow(area, HALF_WALL_CM + marginCm)) && isClearOf(keptClear, area) &&
        isClearOf(taken, grow(area, SKIRTING_CM + marginCm))
      ) && spot.fronts.every((front) => covers(room.parts, front) && isClearOf(taken, front));
    if (!fits || !freeSpace.tryBlock(areas, entrances, [...taken, ...areas])) return false;
    furniture.push(...spot.placed);
    taken.push(...areas);
    // Nothing comes between the pieces of a group, such as a sofa and its television.
    const corners = areas.flatMap(([a, b, c, d]): Point[] => [[a, b], [c, d]]);
    keptClear.push(...spot.fronts, boundsOf({ shape: "polyline", points: corners }));
    return true;
  };

  for (const group of groups) {
    let triesLeft = group.isEssential || group.pieces.length > 2 ? 3 * TRIES : TRIES;
    while (triesLeft > 0 && !tryPlace(group)) triesLeft--;
    if (triesLeft === 0 && group.isEssential) return undefined;
  }
  return furniture;
}
