import { borderOf, type Box, type Circle, CollisionGeometry, type Point } from "../geometry/mod.ts";
import { COLOR_NAMES, type ColorName, COLORS } from "./colors.ts";
import { addLids, addSides, sidesOf } from "./extrude.ts";
import { FloorLight } from "./floor_light.ts";
import { buildFigure } from "./furniture/figure.ts";
import { KINDS } from "./furniture/mod.ts";
import { Shapes } from "./furniture/shapes.ts";
import { type Look, looksOf, sizeFacing } from "./looks.ts";
import { type Mesh, MeshBuilder } from "./mesh.ts";
import { noiseStream, pickOne } from "./noise.ts";
import type { Backdrop } from "./painter.ts";
import { partTree, type TreeNode } from "./part_tree.ts";
import { addRoom, baseFloor, decorate } from "./rooms.ts";
import type { Setting, Solid } from "./setting.ts";
import { wallBuilder } from "./walls.ts";

/** Something that a pixel can show. */
export interface Thing {
  /** An obstacle's or a mover's id, or `(floor)`, `(ceiling)` or `(bounds)`. */
  readonly id: string;
  /** The open sky counts as the ceiling. */
  readonly kind: "wall" | "object" | "mover" | "floor" | "ceiling";
  /** What it is called. */
  readonly label: string;
}

/** A scene as the camera draws it. */
export interface Stage {
  /** The floor, the ceiling, every obstacle and every mover. */
  readonly things: readonly Thing[];
  readonly mesh: Mesh;
  readonly tree: TreeNode | undefined;
  /** One part for each mover, about the origin and facing +x. */
  readonly figures: Mesh;
  readonly backdrop: Backdrop;
  /** The height of most walls. */
  readonly wallTopM: number;
}

const USUAL_WALL_M = 2.5;
/** An object of unknown height stands in the robot's way, and so must reach past the usual camera. */
const USUAL_OBJECT_M = 1.2;
const FIRST_OBSTACLE = 2;
const PLAIN_WALL = 0xe6e3dc;
const CEILING = 0xfaf9f6;
const SKY = 0xbfdcf7;

function wallTopOf(solids: readonly Solid[]): number {
  const topsM = solids.filter(({ kind, z }) => kind === "wall" && z && z[0] <= 0.1 && z[1] > 2).map(({ z }) => z![1]);
  return topsM.sort((a, b) => a - b)[topsM.length >> 1] ?? USUAL_WALL_M;
}

function heightsOf({ z, kind }: Solid, look: Look | undefined, wallTopM: number): Point {
  // A wall that a scan has left a little off the floor would show the room behind it.
  if (z) return [kind === "wall" && z[0] <= 0.1 ? 0 : Math.max(0, z[0]), z[1]];
  if (!look) return [0, wallTopM];
  return [0, look.kind === undefined ? USUAL_OBJECT_M : KINDS[look.kind].sizeM[2]];
}

function addFurniture(
  mesh: MeshBuilder,
  solid: Solid & (Box | Circle),
  look: Look,
  [baseM, topM]: Point,
  sceneId: string,
) {
  const random = noiseStream(sceneId, solid.id, "build");
  const { matches = solid.id, build } = KINDS[look.kind!];
  const quarterRad = Math.PI / 2;
  const ownRad = solid.shape === "box" ? solid.yawRad ?? 0 : look.frontRad;
  // A box can face only one of its four sides.
  const yawRad = ownRad + Math.round((look.frontRad - ownRad) / quarterRad) * quarterRad;
  const [widthM, depthM] = sizeFacing(solid, yawRad);
  build({
    shapes: Shapes.at(mesh, { x: solid.center[0], y: solid.center[1], yawRad }, baseM),
    widthM,
    depthM,
    heightM: topM - baseM,
    isRound: solid.shape === "circle",
    color: pickOne(noiseStream(sceneId, matches, "tone"), COLORS[look.color]),
    style: look.style,
    random,
  });
}

function figuresOf({ id, movers }: Setting, firstOwner: number): Mesh {
  const mesh = new MeshBuilder();
  movers.forEach((mover, i) => {
    const random = noiseStream(id, mover.id);
    buildFigure(
      Shapes.at(mesh, { x: 0, y: 0, yawRad: 0 }),
      mover.radiusM,
      COLORS[pickOne(random, COLOR_NAMES)][0],
      random,
    );
    mesh.endPart(firstOwner + i);
  });
  return mesh.build();
}

/** A setting's obstacles, with its bounds as one more wall if they are solid. */
export function solidsOf({ obstacles, bounds, openBounds }: Setting): readonly Solid[] {
  return openBounds ? obstacles : [...obstacles, { id: "(bounds)", kind: "wall", ...borderOf(bounds) }];
}

export function buildStage(setting: Setting): Stage {
  const solids = solidsOf(setting);
  const looks = looksOf(setting, solids);
  const wallTopM = wallTopOf(solids);
  const heights = new Map(solids.map((solid) => [solid, heightsOf(solid, looks.get(solid), wallTopM)]));
  const shown = solids.filter((solid) => heights.get(solid)![1] > 0);
  const standing = shown.filter((solid) => heights.get(solid)![0] < 0.3 && heights.get(solid)![1] > 0.1);
  const rooms = decorate(setting);
  const isHome = rooms.length > 0 || looks.values().filter(({ kind }) => kind).toArray().length > looks.size / 3;
  const tallestM = heights.values().reduce((mostM, [, topM]) => Math.max(mostM, topM), wallTopM);
  const ceilingM = setting.openBounds && rooms.length === 0 ? Infinity : tallestM;
  const floor = baseFloor(setting, isHome);
  const mesh = new MeshBuilder();
  const addWall = wallBuilder({
    mesh,
    rooms,
    walls: new CollisionGeometry(standing.filter(({ kind }) => kind === "wall")),
    tallPieces: new CollisionGeometry(
      shown.filter((solid) => solid.kind === "object" && heights.get(solid)![1] > 1.15),
    ),
    random: noiseStream(setting.id, "walls"),
  });
  solids.forEach((solid, i) => {
    const owner = FIRST_OBSTACLE + i;
    const look = looks.get(solid);
    const own = heights.get(solid)!;
    if (own[1] <= 0) return;
    if (look?.kind !== undefined && own[1] > own[0]) {
      addFurniture(mesh, solid as Solid & (Box | Circle), look, own, setting.id);
      return mesh.endPart(owner);
    }
    const sides = sidesOf(solid);
    const colorName = look?.color ?? solid.color as ColorName | undefined;
    const color = colorName && COLORS[colorName][0];
    if (!look && isHome && solid.shape !== "grid") addWall(owner, sides, own, color);
    else addSides(mesh, owner, sides, own, color ?? PLAIN_WALL);
    const isUnseenFromAbove = own[0] === 0 && own[1] >= wallTopM;
    if (solid.shape !== "polyline" && !isUnseenFromAbove) addLids(mesh, owner, sides, own, color ?? PLAIN_WALL);
  });
  for (const room of rooms) addRoom(mesh, room, floor, ceilingM);
  const built = mesh.build();
  const things: Thing[] = [
    { id: "(floor)", kind: "floor", label: "floor" },
    { id: "(ceiling)", kind: "ceiling", label: ceilingM < Infinity ? "ceiling" : "sky" },
    ...solids.map(({ id, kind, label }) => ({ id, kind, label: label || (kind === "wall" ? "wall" : id) })),
    ...setting.movers.map(({ id }) => ({ id, kind: "mover" as const, label: "person" })),
  ];
  return {
    things: Object.freeze(things.map((thing) => Object.freeze(thing))),
    mesh: built,
    tree: partTree(built.parts),
    figures: figuresOf(setting, FIRST_OBSTACLE + solids.length),
    backdrop: {
      floor,
      floorLight: new FloorLight(setting.bounds, standing),
      ceilingM,
      ceilingColor: ceilingM < Infinity ? CEILING : SKY,
    },
    wallTopM,
  };
}
