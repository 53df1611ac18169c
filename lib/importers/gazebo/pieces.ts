import { boundsOfPoints, cornersOf, type Point, type Shape, TURN_RAD } from "../../geometry/mod.ts";
import { blocksBody, type Obstacle, partId, type Range, slug } from "../../scene/mod.ts";
import {
  areaM2,
  convexHull,
  grown,
  type Patch,
  patchesOf,
  type Ring,
  ringsOf,
  singleRing,
  surrounds,
} from "./outlines.ts";

/** A collision shape, or one patch of a mesh. */
export interface Part {
  readonly shape: Shape & { readonly z?: Range };
  readonly isWall: boolean;
  /** The outline of a polygon that has holes. */
  readonly patch?: Patch;
  /** The outline of all the patches of its mesh, which belong together. */
  readonly hull?: Ring;
}

/** Parts this near to each other touch. */
const TOUCH_M = 0.02;
/** A larger model may be a whole room, whose things are told apart by whether they touch. */
export const WIDEST_PIECE_M = 3;
/** What stands round this much floor is a wall, whatever its name. */
const LEAST_ROOM_M2 = 4;
/** A piece that blocks less of its outline than this has an overhang, such as a high table's top. */
const SOLID_SHARE = 0.9;
const CIRCLE_SIDES = 32;
/** The least thickness of a part, since a sheet would vanish from a union. */
const SHEET_M = 0.001;
const ON_THE_FLOOR: Range = [0, 0];

function ringsOfPart({ shape, patch }: Part): Ring[] {
  if (patch) return ringsOf(patch);
  if (shape.shape === "box") {
    return [cornersOf({ ...shape, size: [Math.max(shape.size[0], SHEET_M), Math.max(shape.size[1], SHEET_M)] })];
  }
  if (shape.shape !== "circle") return [cornersOf(shape)];
  const { center: [x, y], radiusM } = shape;
  return [Array.from({ length: CIRCLE_SIDES }, (_, i): Point => {
    const angleRad = i * TURN_RAD / CIRCLE_SIDES;
    return [x + radiusM * Math.cos(angleRad), y + radiusM * Math.sin(angleRad)];
  })];
}

const blocks = ({ shape }: Part): boolean => blocksBody(shape);
const holdsRoom = ({ holes }: Patch): boolean => holes.some((hole) => -areaM2(hole) >= LEAST_ROOM_M2);
const coveredM2 = (patches: readonly Patch[]): number =>
  patches.flatMap(ringsOf).reduce((sum, ring) => sum + areaM2(ring), 0);

/** The parts that touch, seen from above, with the floor that each group covers. */
function touching(parts: readonly Part[], outlineOf: (part: Part) => Ring[]): Map<Patch | undefined, Part[]> {
  const patches = patchesOf(parts.map((part) => grown(outlineOf(part), TOUCH_M / 2)));
  return Map.groupBy(parts, (part) => patches.find(({ outer }) => surrounds(outer, ringsOfPart(part)[0][0])));
}

/** The parts that together stand round a room. */
function fences(parts: readonly Part[]): Part[] {
  return [...touching(parts.filter(blocks), ringsOfPart)].flatMap(([patch, group]) =>
    patch && holdsRoom(patch) ? group : []
  );
}

function piecesOf(parts: readonly Part[]): (readonly Part[])[] {
  if (parts.length === 0) return [];
  const [minX, minY, maxX, maxY] = boundsOfPoints(parts.flatMap(ringsOfPart).flat());
  if (Math.max(maxX - minX, maxY - minY) <= WIDEST_PIECE_M) return [parts];
  // A floor would join all that stands on it.
  const isFlat = (part: Part): boolean => !blocks(part) && part.shape.z![0] <= 0;
  const standing = touching(
    parts.filter((part) => !isFlat(part)),
    (part) => part.hull ? [part.hull] : ringsOfPart(part),
  );
  return [...standing.values(), ...parts.filter(isFlat).map((part) => [part])];
}

/** One obstacle where the piece stands on all of its outline. Otherwise the outline blocks nothing, and its parts do. */
function obstaclesOfPiece(parts: readonly Part[], facts: Pick<Obstacle, "id" | "kind" | "label">): Obstacle[] {
  if (parts.length === 1) return [{ ...facts, ...parts[0].shape }];
  const heightsM = parts.flatMap(({ shape }) => shape.z ?? []).sort((a, b) => a - b);
  const z: Range = [heightsM[0], heightsM.at(-1)!];
  const whole = patchesOf(parts.map(ringsOfPart));
  const solid = patchesOf(parts.filter(blocks).map(ringsOfPart));
  if (solid.length === 1 && coveredM2(solid) >= SOLID_SHARE * coveredM2(whole)) {
    return [{ ...facts, shape: "polygon", points: singleRing(solid[0]), z }];
  }
  const points = whole.length === 1 ? whole[0].outer : convexHull(parts.flatMap(ringsOfPart).flat());
  return [
    { ...facts, shape: "polygon", points, z: blocksBody({ z }) ? ON_THE_FLOOR : z },
    ...parts.filter(blocks).map(({ shape }, i): Obstacle => ({
      id: partId(facts.id, i + 1),
      kind: "object",
      ...shape,
    })),
  ];
}

/**
 * A model or link that is named as a wall is one, and so are a model's shapes that close round {@link LEAST_ROOM_M2} m²
 * of floor. The rest of a model is one target, labelled with its name. In a model over {@link WIDEST_PIECE_M} m wide,
 * each group of shapes that touch is one. If a piece has free floor within its outline, as a high table has, the
 * outline is the target and blocks nothing, and its parts block as `ID/part_1` and so on. What has no label is no
 * target.
 *
 * @reference Importing Gazebo worlds
 */
export function obstaclesOfModel(
  { name, where }: { readonly name: string; readonly where: string },
  parts: readonly Part[],
  unique: (id: string) => string,
  isLabelled: boolean,
): Obstacle[] {
  const label = name.replace(/[^\p{L}\p{N}]+/gu, " ").replace(/^unit |( \d+| clone)+$/g, "").trim().slice(0, 100);
  const factsOf = (kind: Obstacle["kind"]) => ({ id: unique(slug(where, "model")), kind, ...isLabelled && { label } });
  const others = parts.filter(({ isWall }) => !isWall);
  const isSimple = others.length < 2 && !others[0]?.patch;
  const walls = new Set([...parts.filter(({ isWall }) => isWall), ...isSimple ? [] : fences(others)]);
  return [
    ...[...walls].map(({ shape }) => ({ ...factsOf("wall"), ...shape })),
    ...piecesOf(others.filter((part) => !walls.has(part))).flatMap((piece) =>
      obstaclesOfPiece(piece, factsOf("object"))
    ),
  ];
}
