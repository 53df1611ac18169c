import { type Bounds, grow, type Point } from "../../geometry/mod.ts";
import { type Random, randomStream } from "../../random/mod.ts";
import { type Obstacle, parseScene, type Room as SceneRoom, type Scene, slug } from "../../scene/mod.ts";
import { furnitureFor } from "./catalogue.ts";
import { chooseRooms, extentOf, planFloor, type Room, type RoomKind } from "./floor_plan.ts";
import { drawItems } from "./items.ts";
import { areaOf, HALF_WALL_CM } from "./measure.ts";
import { outlineOf } from "./outline.ts";
import { furnish, type PlacedItem } from "./placement.ts";
import { type Door, placeDoors, wallsOf } from "./walls.ts";

/** A home as designed, in centimetres. */
export interface Home {
  readonly rooms: readonly Room[];
  readonly doors: readonly Door[];
  readonly furniture: readonly PlacedItem[];
}

const TRIES_PER_ROOM = 4;
const CEILING_M = 2.5;

function tryHome(random: Random, wanted: readonly RoomKind[]): Home | undefined {
  const rooms = planFloor(random, wanted);
  const doors = rooms && placeDoors(random, rooms);
  if (!rooms || !doors) return undefined;
  const kinds = rooms.map(({ kind }) => kind);
  const furniture: PlacedItem[] = [];
  for (const [i, room] of rooms.entries()) {
    const nth = kinds.slice(0, i).filter((kind) => kind === room.kind).length;
    const own = doors.filter((door) => door.rooms.includes(room));
    let placed: PlacedItem[] | undefined;
    for (let tries = 0; !placed && tries < TRIES_PER_ROOM; tries++) {
      placed = furnish(random, room, own, furnitureFor(random, room.kind, nth, kinds));
    }
    if (!placed) return undefined;
    furniture.push(...placed);
  }
  return { rooms, doors, furniture };
}

export function designHome(seed: number): Home {
  const random = randomStream(seed, "home");
  // The rooms are chosen once, so that redrawing does not favour small homes. Every choice can be built.
  const wanted = chooseRooms(random);
  let home: Home | undefined;
  while (!home) home = tryHome(random, wanted);
  return home;
}

function inMetres([x, y]: Point): Point {
  return [x / 100, y / 100];
}

function wallObstacle([minX, minY, maxX, maxY]: Bounds, i: number): Obstacle {
  const center = inMetres([(minX + maxX) / 2, (minY + maxY) / 2]);
  const size = inMetres([maxX - minX, maxY - minY]);
  return { id: `wall_${i + 1}`, kind: "wall", shape: "box", center, size, z: [0, CEILING_M] };
}

function furnitureObstacle(
  { piece: { label, height }, shape }: PlacedItem,
  i: number,
  all: readonly PlacedItem[],
): Obstacle {
  const id = `${label.replaceAll(" ", "_")}_${all.slice(0, i + 1).filter(({ piece }) => piece.label === label).length}`;
  const scaled = shape.shape === "box"
    ? { ...shape, size: inMetres(shape.size) }
    : { ...shape, radiusM: shape.radiusM / 100 };
  return { id, kind: "object", label, ...scaled, center: inMetres(shape.center), z: [0, height / 100] };
}

function sceneRoom({ kind, parts }: Room, i: number, all: readonly Room[]): SceneRoom {
  const nth = all.slice(0, i + 1).filter((room) => room.kind === kind).length;
  return { id: `${slug(kind, "room")}_${nth}`, label: kind, points: outlineOf(parts).map(inMetres) };
}

function describe({ kind, parts }: Room): string {
  return `${kind} (${Math.round(parts.reduce((sum, part) => sum + areaOf(part), 0) / 10_000)} m²)`;
}

/** A furnished home with its rooms and items, and no cases. A seed always gives the same home. */
export function furnishedHome(seed: number): Scene {
  const { rooms, doors, furniture } = designHome(seed);
  const roomCount = rooms.filter(({ kind }) => kind !== "corridor").length;
  const home = parseScene({
    format: "naveval-scene/1",
    id: `home_${seed}`,
    description: `A generated home of ${roomCount} rooms: ${rooms.map(describe).join(", ")}.`,
    bounds: grow(extentOf(rooms), HALF_WALL_CM).map((cm) => cm / 100),
    obstacles: [...wallsOf(rooms, doors).map(wallObstacle), ...furniture.map(furnitureObstacle)],
    rooms: rooms.map(sceneRoom),
  });
  return parseScene({ ...home, items: drawItems(randomStream(seed, "items"), home) });
}
