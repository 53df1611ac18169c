import { type Box, centerOf, type Circle, CollisionGeometry, distanceM, type Point, toWorld } from "../geometry/mod.ts";
import { type ColorName, COLORS } from "./colors.ts";
import { kindOf, KINDS } from "./furniture/mod.ts";
import { type Kind, STYLES } from "./furniture/piece.ts";
import { noiseStream, pickOne } from "./noise.ts";
import type { Setting, Solid } from "./setting.ts";

/** How an object looks. What its scene leaves unsaid is worked out, the same every time. */
export interface Look {
  /** The kind of furniture that it is built as; undefined if its outline is only extruded. */
  readonly kind: string | undefined;
  readonly color: ColorName;
  readonly frontRad: number;
  readonly style: number;
}

const PLAIN_COLORS: readonly ColorName[] = ["brown", "grey", "beige", "blue", "green", "orange"];
/** A piece whose back is this near to a wall stands against it. */
const AGAINST_M = 0.12;
/** A person needs this much room before a piece. */
const STANDING_ROOM_M = 0.55;
/** A chair turns to a table, or a sofa to a television, that is this near. */
const FACED_WITHIN_M = 2.5;

/** A shape's width and depth, if it faces a way. */
export function sizeFacing(shape: Box | Circle, frontRad: number): Point {
  if (shape.shape === "circle") return [2 * shape.radiusM, 2 * shape.radiusM];
  const isAlongX = Math.abs(Math.cos(frontRad - (shape.yawRad ?? 0))) > Math.SQRT1_2;
  return isAlongX ? [shape.size[1], shape.size[0]] : shape.size;
}

/** Tells which way pieces face from what stands round them. */
class Surroundings {
  readonly #walls: CollisionGeometry;
  readonly #all: CollisionGeometry;
  readonly #centersByKind: Map<string | undefined, Solid[]>;

  constructor(solids: readonly Solid[], kinds: ReadonlyMap<Solid, string | undefined>) {
    const standing = solids.filter(({ z }) => !z || z[0] < 0.9);
    this.#walls = new CollisionGeometry(standing.filter(({ kind }) => kind === "wall"));
    this.#all = new CollisionGeometry(standing);
    this.#centersByKind = Map.groupBy(solids, (solid) => kinds.get(solid));
  }

  frontOf(piece: Solid & (Box | Circle), kind: Kind): number {
    const faced = (kind.faces ?? []).flatMap((name) => this.#centersByKind.get(name) ?? [])
      .filter((other) => distanceM(centerOf(other), piece.center) < FACED_WITHIN_M);
    const facedAt = new CollisionGeometry(faced).nearest(...piece.center)?.point;
    const yawRad = piece.shape === "box" ? piece.yawRad ?? 0 : 0;
    const waysRad = [0, 1, 2, 3].map((quarter) => yawRad + quarter * Math.PI / 2);
    const scores = waysRad.map((frontRad) => this.#score(piece, kind, frontRad, facedAt));
    return waysRad[scores.indexOf(Math.max(...scores))];
  }

  #score(piece: Box | Circle, { sizeM }: Kind, frontRad: number, facedAt: Point | undefined): number {
    const [x, y] = piece.center;
    const [widthM, depthM] = sizeFacing(piece, frontRad);
    const roomM = (solids: CollisionGeometry, way: number, mostM: number): number => {
      const [fromX, fromY] = toWorld({ x, y, yawRad: frontRad }, [way * (depthM / 2 + 0.005), 0]);
      if (solids.ownerAt(fromX, fromY) >= 0) return 0;
      const hit = solids.sweep(fromX, fromY, way * mostM * Math.cos(frontRad), way * mostM * Math.sin(frontRad), 1e-4);
      return (hit?.share ?? 1) * mostM;
    };
    const misfit = 4 * Math.abs(Math.log(depthM / sizeM[1])) + Math.abs(Math.log(widthM / sizeM[0]));
    const toward = facedAt ? Math.cos(Math.atan2(facedAt[1] - y, facedAt[0] - x) - frontRad) : 0;
    return 2 * Number(roomM(this.#walls, -1, AGAINST_M) < AGAINST_M) +
      3 * roomM(this.#all, 1, STANDING_ROOM_M) / STANDING_ROOM_M + 0.1 * roomM(this.#walls, 1, 4) + 6 * toward -
      4 * misfit;
  }
}

/** Every object's look. `solids` are the setting's obstacles, with its bounds as a wall if they are solid. */
export function looksOf({ id: sceneId }: Pick<Setting, "id">, solids: readonly Solid[]): Map<Solid, Look> {
  const objects = solids.filter(({ kind }) => kind === "object");
  const isBuildable = (solid: Solid): boolean =>
    solid.shape === "circle" || (solid.shape === "box" && Math.min(...solid.size) > 0);
  const kinds = new Map(objects.map((one) => [one, isBuildable(one) ? kindOf(one.label || one.id) : undefined]));
  const surroundings = new Surroundings(solids, kinds);
  return new Map(objects.map((solid) => {
    const name = kinds.get(solid);
    const kind = name === undefined ? undefined : KINDS[name];
    // The chairs round a table match, and so do the units of a kitchen.
    const random = noiseStream(sceneId, kind?.matches ?? solid.id);
    const style = Math.floor(random() * STYLES);
    const drawn = pickOne(random, kind?.colors ?? PLAIN_COLORS);
    const color = solid.color !== undefined && solid.color in COLORS ? solid.color as ColorName : drawn;
    const frontRad = solid.frontRad ?? (kind ? surroundings.frontOf(solid as Solid & (Box | Circle), kind) : 0);
    return [solid, { kind: name, color, frontRad, style }];
  }));
}
