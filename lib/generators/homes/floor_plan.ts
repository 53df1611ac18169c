import { type Bounds, boundsOfPoints, type Point } from "../../geometry/mod.ts";
import { type Random, shuffled } from "../../random/mod.ts";
import { randomStep } from "./measure.ts";

export type RoomKind =
  | "living room"
  | "kitchen"
  | "bedroom"
  | "bathroom"
  | "study"
  | "dining room"
  | "utility room"
  | "corridor";

export interface Room {
  readonly kind: RoomKind;
  /** Rectangles between the walls' centre lines, in centimetres. Two or more make an L or a T. */
  readonly parts: Bounds[];
}

const FRONTAGE_CM: Partial<Record<RoomKind, Point>> = {
  "bedroom": [340, 450],
  "bathroom": [220, 280],
  "study": [280, 350],
  "dining room": [380, 440],
  "utility room": [200, 240],
};
const EXTRAS: readonly RoomKind[] = ["bedroom", "bedroom", "study", "dining room", "utility room", "bathroom"];
/** Enough wall for a door and its jambs. */
const DOOR_WALL_CM = 150;
const SIDE_CM = { least: 860, most: 1700 };

function isSmall(kind: RoomKind): boolean {
  return kind === "bathroom" || kind === "utility room";
}

/** The rooms besides the living room and the kitchen. */
export function chooseRooms(random: Random): RoomKind[] {
  const extraCount = randomStep(random, 0, 5, 1);
  const second: RoomKind = random() < 0.75 ? "bedroom" : "study";
  const rest = shuffled(random, EXTRAS.toSpliced(EXTRAS.indexOf(second), 1));
  return ["bedroom", "bathroom", ...[second, ...rest].slice(0, extraCount)];
}

/** Rooms side by side along +x, with their fronts at `frontY`. A negative depth runs towards -y. */
function row(random: Random, kinds: readonly RoomKind[], fromX: number, frontY: number, depthCm: number): Room[] {
  const strip = (minX: number, maxX: number, near: number, far: number): Bounds =>
    boundsOfPoints([[minX, frontY + Math.sign(depthCm) * near], [maxX, frontY + Math.sign(depthCm) * far]]);
  const fullCm = Math.abs(depthCm);
  const rooms: Room[] = [];
  let x = fromX;
  for (const kind of kinds) {
    const endX = x + (kind === "corridor" ? randomStep(random, 150, 190) : randomStep(random, ...FRONTAGE_CM[kind]!));
    const previous = rooms.at(-1);
    let ownCm = fullCm;
    if (isSmall(kind) && fullCm >= 400 && (previous?.kind === "bedroom" || previous?.kind === "study")) {
      // The neighbour takes the floor behind a small room as an alcove.
      ownCm = randomStep(random, 240, fullCm - 160);
      previous.parts.push(strip(x, endX, ownCm, fullCm));
    } else if (isSmall(kind) && rooms.length === kinds.length - 1) ownCm = randomStep(random, 250, 300);
    else if (kind === "bedroom" && random() < 0.25) ownCm += randomStep(random, 60, 100);
    rooms.push({ kind, parts: [strip(x, endX, 0, ownCm)] });
    x = endX;
  }
  return rooms;
}

/** The living room and kitchen at one end, and a corridor from there between two rows of rooms. */
function corridorPlan(random: Random, kinds: readonly RoomKind[]): Room[] {
  const wingX = randomStep(random, 460, 600);
  const corridorCm = randomStep(random, 130, 170);
  const northCm = randomStep(random, 340, 460);
  const southCm = randomStep(random, 340, 460);
  const rows: RoomKind[][] = [kinds.includes("dining room") ? ["dining room"] : [], []];
  for (const kind of shuffled(random, kinds.filter((kind) => kind !== "dining room"))) {
    rows[Number(rows[1].length <= rows[0].length)].push(kind);
  }
  if (random() < 0.45) rows[1].splice(randomStep(random, 0, rows[1].length - 1, 1), 0, "corridor");
  const north = row(random, rows[0], wingX, corridorCm, northCm);
  const south = row(random, rows[1], wingX, 0, -southCm);

  const [shorter, longer] = [north.at(-1)!, south.at(-1)!].sort((a, b) => a.parts[0][2] - b.parts[0][2]);
  const lastX = longer.parts[0][2];
  if (lastX - shorter.parts[0][2] < 80 && shorter.parts.length === 1 && !isSmall(shorter.kind)) {
    // No builder would leave so small a step in the outline.
    const [minX, minY, , maxY] = shorter.parts[0];
    shorter.parts[0] = [minX, minY, lastX, maxY];
  }
  let endX = Math.max(shorter.parts[0][2], longer.parts[0][0] + DOOR_WALL_CM);
  const doorsEndX = Math.max(shorter.parts[0][0], longer.parts[0][0]) + DOOR_WALL_CM;
  if (longer.kind === "bedroom" && lastX - doorsEndX >= 180) {
    endX = doorsEndX;
    longer.parts.push([endX, 0, lastX, corridorCm]);
  } else if (lastX - endX < 150) endX = lastX;
  const branches = south.filter(({ kind }) => kind === "corridor").flatMap(({ parts }) => parts);

  const splitY = corridorCm + (random() < 0.5 ? 0 : randomStep(random, 50, 120));
  const topY = Math.max(corridorCm + northCm, splitY + 320);
  const bottomY = -southCm - (random() < 0.4 ? randomStep(random, 80, 160) : 0);
  const kitchenX = random() < 0.6 ? randomStep(random, 170, 220) : 0;
  const living: Room = { kind: "living room", parts: [[0, bottomY, wingX, splitY]] };
  const hasNook = kitchenX > 0 && wingX - kitchenX >= 320;
  if (hasNook && random() < 0.65) living.parts.push([0, splitY, kitchenX, topY]);
  return [
    living,
    { kind: "kitchen", parts: [[hasNook ? kitchenX : 0, splitY, wingX, topY]] },
    ...[...north, ...south].filter(({ kind }) => kind !== "corridor"),
    { kind: "corridor", parts: [[wingX, 0, endX, corridorCm], ...branches] },
  ];
}

/** No corridor: every room opens off the living room. */
function openPlan(random: Random, kinds: readonly RoomKind[]): Room[] {
  const others = row(random, shuffled(random, kinds), 0, 0, randomStep(random, 380, 460));
  const widthCm = Math.max(randomStep(random, 580, 700), others.at(-1)!.parts[0][0] + DOOR_WALL_CM);
  const depthCm = randomStep(random, 480, 560);
  const living: Room = { kind: "living room", parts: [[0, -depthCm, widthCm, 0]] };
  if (random() < 0.4) {
    living.parts.push([0, -depthCm - randomStep(random, 160, 240), randomStep(random, 300, 400), -depthCm]);
  }
  const kitchenCm = random() < 0.5 ? depthCm : randomStep(random, 330, 380);
  return [
    living,
    { kind: "kitchen", parts: [[widthCm, -kitchenCm, widthCm + randomStep(random, 300, 400), 0]] },
    ...others,
  ];
}

export function extentOf(rooms: readonly Room[]): Bounds {
  return boundsOfPoints(rooms.flatMap(({ parts }) => parts.flatMap(([a, b, c, d]): Point[] => [[a, b], [c, d]])));
}

/** Lays rooms out from the origin, living room first; undefined if the house came out too small or too long. */
export function planFloor(random: Random, kinds: readonly RoomKind[]): Room[] | undefined {
  const rooms = (kinds.length <= 3 && random() < 0.6 ? openPlan : corridorPlan)(random, kinds);
  const [minX, minY, maxX, maxY] = extentOf(rooms);
  if ([maxX - minX, maxY - minY].some((side) => side < SIDE_CM.least || side > SIDE_CM.most)) return undefined;
  const flipsX = random() < 0.5;
  const flipsY = random() < 0.5;
  const swaps = random() < 0.5;
  const turned = (x: number, y: number): Point => {
    const u = flipsX ? maxX - x : x - minX;
    const v = flipsY ? maxY - y : y - minY;
    return swaps ? [v, u] : [u, v];
  };
  return rooms.map(({ kind, parts }) => ({
    kind,
    parts: parts.map(([a, b, c, d]) => boundsOfPoints([turned(a, b), turned(c, d)])),
  }));
}
