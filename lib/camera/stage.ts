import { borderOf, boundsOf, type Point, type Shape } from "../geometry/mod.ts";
import { COLOR_NAMES, colorNamed, COLORS } from "./colors.ts";
import { middleOf } from "./doorways.ts";
import { addLids, addPlainSide, addPrism, MOST_DETAILS, sidesOf } from "./extrude.ts";
import { sizeFacing } from "./fitting.ts";
import { FloorLight } from "./floor_light.ts";
import { roomTest } from "./floor_plan.ts";
import { buildFigure } from "./furniture/figure.ts";
import { sortOf } from "./labels.ts";
import { KINDS } from "./furniture/mod.ts";
import { Shapes } from "./furniture/shapes.ts";
import { addFacings } from "./hangings.ts";
import { type Look, looksOf } from "./looks.ts";
import { type Mesh, MeshBuilder, type Paint, type Rgb } from "./mesh.ts";
import { coverTest, Nearby } from "./nearby.ts";
import { noiseStream, pickOne } from "./noise.ts";
import type { Backdrop } from "./painter.ts";
import { type PartTree, partTree } from "./part_tree.ts";
import { addCeiling, addFloor, addLamp, boardsOf, CEILING, CONCRETE, type Decor, decorate, LAWN } from "./rooms.ts";
import type { Setting, Solid } from "./setting.ts";
import { BOUNDS_ID, type Site, siteOf } from "./site.ts";
import { addDoorway, addWallSide, DOOR_TOP_M, type House } from "./walls.ts";
import type { Side } from "./surface.ts";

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
  readonly tree: PartTree;
  /** One part for each mover, about the origin and facing +x. */
  readonly figures: Mesh;
  readonly backdrop: Backdrop;
  /** The height of most walls. */
  readonly wallTopM: number;
}

const FIRST_OBSTACLE = 2;
const PLAIN_WALL = 0xe3d9c4;
const FENCE = 0xcdb595;
const SKY = 0xbfdcf7;
/** What reaches higher than this would stand before a window or a picture. */
const SILL_M = 1.1;
/** These are lower, but a screen, a mirror, a hood or tiles stand over them. */
const TOPPED = new Set<string | undefined>(["bathtub", "stove", "tv stand", "washbasin"]);

function addFurniture(mesh: MeshBuilder, solid: Solid, look: Look, [baseM, topM]: Point, sceneId: string): void {
  const plot = look.plot!;
  const { matches = solid.id, build } = KINDS[look.kind!];
  const quarterRad = Math.PI / 2;
  const ownRad = plot.shape === "box" ? plot.yawRad ?? 0 : look.frontRad;
  // A box can face only one of its four sides.
  const yawRad = ownRad + Math.round((look.frontRad - ownRad) / quarterRad) * quarterRad;
  const [widthM, depthM] = sizeFacing(plot, yawRad);
  build({
    shapes: Shapes.at(mesh, { x: plot.center[0], y: plot.center[1], yawRad }, baseM),
    widthM,
    depthM,
    heightM: topM - baseM,
    isRound: plot.shape === "circle",
    color: pickOne(noiseStream(sceneId, matches, "tone"), COLORS[look.color]),
    style: look.style,
    isLaden: look.isLaden,
    isHung: look.isHung,
    random: noiseStream(sceneId, solid.id, "build"),
  });
}

function addObject(mesh: MeshBuilder, owner: number, solid: Solid, look: Look, heights: Point, sceneId: string): void {
  if (look.kind !== undefined) addFurniture(mesh, solid, look, heights, sceneId);
  else {
    addPrism(mesh, owner, solid, heights, COLORS[look.color][0]);
    const sort = sortOf(solid.label || solid.id);
    const hasFacings = solid.shape === "box" && (sort === "picture" || sort === "mirror");
    if (hasFacings) addFacings(mesh, solid, heights, sort === "mirror", solid.id);
  }
  mesh.endPart(owner);
}

function ownColorOf({ color }: Solid): Rgb | undefined {
  const name = colorNamed(color);
  return name && COLORS[name][0];
}

function wallSidesOf(wall: Solid): Side[] {
  // Every other side of the bounds faces outward, where no camera can be.
  return wall.id === BOUNDS_ID ? sidesOf(wall).filter((_, i) => i % 2 === 1) : sidesOf(wall);
}

function addWalls(house: House, { heights, isHome, isOutdoors, doorways }: Site, owners: Map<Shape, number>): void {
  const { mesh } = house;
  const walls = [...heights].filter(([{ kind }, [, topM]]) => kind === "wall" && topM > 0)
    .map(([wall, span]) => ({ wall, span, sides: wallSidesOf(wall) }));
  const isDetailed = walls.reduce((sum, { sides }) => sum + sides.length, 0) < MOST_DETAILS;
  for (const { wall, span, sides } of walls) {
    const owner = owners.get(wall)!;
    const isFence = isOutdoors && wall.id === BOUNDS_ID;
    const color = isFence ? FENCE : ownColorOf(wall);
    const isDressed = isHome && isDetailed && !isFence && wall.shape !== "grid";
    for (const side of sides) {
      if (isDressed) addWallSide(house, owner, side, span, color);
      else addPlainSide(mesh, owner, side, span, color ?? PLAIN_WALL, isDetailed);
    }
    addLids(mesh, owner, wall, span, color ?? PLAIN_WALL);
  }
  const lintelAt = coverTest(walls.filter(({ span }) => span[0] > 1.8).map(({ wall }) => wall));
  for (const doorway of isDetailed ? doorways : []) {
    const wall = doorway.wall as Solid;
    const lintel = lintelAt(middleOf(doorway));
    const headM = lintel ? heights.get(lintel)![0] : DOOR_TOP_M;
    addDoorway(house, owners.get(wall)!, doorway, [headM, lintel ? headM : heights.get(wall)![1]], ownColorOf(wall));
  }
}

function houseOf(mesh: MeshBuilder, site: Site, rooms: readonly Decor[], looks: Map<Solid, Look>, id: string): House {
  const isTall = (solid: Solid): boolean => site.heights.get(solid)![1] > SILL_M || TOPPED.has(looks.get(solid)!.kind);
  return {
    mesh,
    roomAt: roomTest(rooms),
    corners: new Nearby(rooms.flatMap(({ slabs }) => slabs.flat()), ([x, y]) => [x, y, x, y]),
    walls: site.walls,
    tallPieces: new Nearby<Shape>(looks.keys().filter(isTall), boundsOf),
    random: noiseStream(id, "walls"),
  };
}

/** The floor wherever no room has its own. */
function groundOf({ isHome, isOutdoors }: Site, sceneId: string): Required<Paint> {
  if (!isHome) return CONCRETE;
  return isOutdoors ? LAWN : boardsOf(sceneId);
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
  return openBounds ? obstacles : [...obstacles, { id: BOUNDS_ID, kind: "wall", ...borderOf(bounds) }];
}

/**
 * A scene that has `rooms`, or household furniture, is drawn as a home. Without `rooms`, each floor that its walls
 * enclose is a room, named for its furniture. A room has its own paint, floor and ceiling lamp. Windows and pictures
 * are painted on, so depth and `segments` show the wall there. Any other scene is a bare hall, or lies under the sky if
 * it has `openBounds`. Grids become plain walls.
 *
 * This is done once on each thread. It takes about 0.1 CPU seconds for a home, and 3.4 for 100 copies of it with 8,700
 * obstacles.
 *
 * @reference Camera
 */
export function buildStage(setting: Setting): Stage {
  const solids = solidsOf(setting);
  const owners = new Map<Shape, number>(solids.map((solid, i) => [solid, FIRST_OBSTACLE + i]));
  const looks = looksOf(setting, solids);
  const site = siteOf(setting, solids, looks);
  const { heights, isOutdoors, ceilingM, wallTopM } = site;
  const rooms = site.rooms.map((room) => decorate(setting.id, room));
  const floor = groundOf(site, setting.id);
  const mesh = new MeshBuilder();
  addWalls(houseOf(mesh, site, rooms, looks, setting.id), site, owners);
  for (const [solid, look] of looks) {
    const span = heights.get(solid)!;
    if (span[1] > 0) addObject(mesh, owners.get(solid)!, solid, look, span, setting.id);
  }
  for (const room of rooms) {
    if (room.floor.pattern !== floor.pattern || room.floor.color !== floor.color) addFloor(mesh, room);
    if (isOutdoors) addCeiling(mesh, room, ceilingM);
    addLamp(mesh, room, ceilingM);
  }
  const built = mesh.build();
  const standing = solids.filter((solid) => heights.get(solid)![0] < 0.3 && heights.get(solid)![1] > 0.1);
  const things: Thing[] = [
    { id: "(floor)", kind: "floor", label: "floor" },
    { id: "(ceiling)", kind: "ceiling", label: isOutdoors && rooms.length === 0 ? "sky" : "ceiling" },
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
      ceilingM: isOutdoors ? Infinity : ceilingM,
      ceilingColor: isOutdoors ? SKY : CEILING,
    },
    wallTopM,
  };
}
