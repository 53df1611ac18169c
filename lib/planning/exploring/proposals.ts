import { distanceM, type Point, toBody } from "../../geometry/mod.ts";
import { type Patch, PATCH_M, SIDE, type Sighting } from "./sighting.ts";

/**
 * The thing that `lookPolicy` proposes stands out from the walls in a depth image. It is a piece of furniture, or a
 * part of a row of them.
 *
 * @reference ObjectNav
 */
export interface Proposal {
  /** A point of its surface, near its middle, in the odometry's frame. */
  readonly point: Point;
  /** Where the camera was. */
  readonly seenFrom: Point;
  /** A sample of its pixels, as places in the frame. */
  readonly pixels: readonly number[];
}

/**
 * Depth cannot tell a stove from the counter beside it, so what is longer than this is taken a part at a time.
 *
 * @reference ObjectNav
 */
const LONGEST_M = 1.3;
const LEAST_AREA_M2 = 0.1;
/** A sliver that shows past a door post waits for a better view. */
const LEAST_WIDTH_M = 0.22;
/** From nearer than this, the frame shows too little of a thing. */
const NEAREST_M = 0.8;
/** A thing is proposed again once this share of what shows of it is new. */
const NEW_SHARE = 0.6;
/** Patches with no more than one empty cell between them belong together. */
const NEIGHBOURS = [-2, -1, 0, 1, 2].flatMap((along) => [-2, -1, 0, 1, 2].map((across) => along * SIDE + across));

function areaOf(patches: readonly Patch[]): number {
  return patches.reduce((sum, { areaM2 }) => sum + areaM2, 0);
}

function middleOf(patches: readonly Patch[]): Point {
  const mean = (axis: number): number =>
    patches.reduce((sum, { point, areaM2 }) => sum + point[axis] * areaM2, 0) / areaOf(patches);
  return [mean(0), mean(1)];
}

function connectedGroups(patches: readonly Patch[]): Patch[][] {
  const left = new Map(patches.map((patch) => [patch.cell, patch]));
  const groups: Patch[][] = [];
  for (const first of left.values()) {
    const group = [first];
    left.delete(first.cell);
    for (const { cell } of group) {
      for (const offset of NEIGHBOURS) {
        const next = left.get(cell + offset);
        if (next && left.delete(next.cell)) group.push(next);
      }
    }
    groups.push(group);
  }
  return groups;
}

/** Cuts a group into equal parts along its principal axis, until none is too long. */
function partsOf(group: Patch[]): Patch[][] {
  const [midX, midY] = middleOf(group);
  let stretch = 0;
  let shear = 0;
  for (const { point: [x, y], areaM2 } of group) {
    stretch += areaM2 * ((x - midX) ** 2 - (y - midY) ** 2);
    shear += areaM2 * 2 * (x - midX) * (y - midY);
  }
  const axisRad = Math.atan2(shear, stretch) / 2;
  const alongM = group.map(({ point: [x, y] }) => x * Math.cos(axisRad) + y * Math.sin(axisRad));
  const fromM = Math.min(...alongM);
  const lengthM = Math.max(...alongM) - fromM;
  const count = Math.ceil(lengthM / LONGEST_M);
  if (count < 2) return [group];
  const parts = Map.groupBy(group, (_, i) => Math.min(count - 1, Math.floor((alongM[i] - fromM) / lengthM * count)));
  return [...parts.values()].flatMap(partsOf);
}

function keyOf([x, y]: Point, across = 0, along = 0): number {
  return (Math.floor(y / PATCH_M) + along) * 2 ** 16 + Math.floor(x / PATCH_M) + across;
}

function mark(keys: Set<number>, part: readonly Patch[]): void {
  for (const { point } of part) {
    for (let along = -1; along <= 1; along++) {
      for (let across = -1; across <= 1; across++) keys.add(keyOf(point, across, along));
    }
  }
}

function isNew(keys: ReadonlySet<number>, part: readonly Patch[]): boolean {
  const newM2 = areaOf(part.filter(({ point }) => !keys.has(keyOf(point))));
  return newM2 >= Math.max(LEAST_AREA_M2, NEW_SHARE * areaOf(part));
}

function thingOf(part: readonly Patch[], seenFrom: Point): Proposal {
  const middle = middleOf(part);
  const { point } = part.reduce((a, b) => distanceM(b.point, middle) < distanceM(a.point, middle) ? b : a);
  return { point, seenFrom, pixels: part.flatMap(({ pixels }) => pixels) };
}

/** Across the line of sight. */
function widthM(part: readonly Patch[], { point, seenFrom: [x, y] }: Proposal): number {
  const view = { x, y, yawRad: Math.atan2(point[1] - y, point[0] - x) };
  const leftM = part.map((patch) => toBody(view, patch.point)[1]);
  return Math.max(...leftM) - Math.min(...leftM);
}

/** The thing of a sighting that lies where another was seen before, if one does. */
export function thingAt({ eye, patches }: Sighting, point: Point): Proposal | undefined {
  const gapM = (part: readonly Patch[]): number => Math.min(...part.map((patch) => distanceM(patch.point, point)));
  const parts = connectedGroups(patches).flatMap(partsOf).filter((part) => areaOf(part) >= LEAST_AREA_M2);
  const [nearest] = parts.sort((a, b) => gapM(a) - gapM(b));
  return nearest && gapM(nearest) < 2 * PATCH_M ? thingOf(nearest, eye) : undefined;
}

/** Proposes each thing once, and again when it shows a new side. */
export class Proposer {
  readonly #proposed = new Set<number>();
  readonly #turnedTo = new Set<number>();
  /** The things of a sighting that are new, the nearest first, and one that the frame cuts off, to turn to. */
  propose({ eye, patches }: Sighting): { things: Proposal[]; cutOff: Point | undefined } {
    const things: Proposal[] = [];
    let cutOff: Point | undefined;
    for (const part of connectedGroups(patches).flatMap(partsOf).filter((part) => isNew(this.#proposed, part))) {
      const thing = thingOf(part, eye);
      if (distanceM(thing.point, eye) < NEAREST_M || widthM(part, thing) < LEAST_WIDTH_M) continue;
      if (!part.some(({ isCut }) => isCut)) {
        things.push(thing);
        mark(this.#proposed, part);
      } else if (!cutOff && isNew(this.#turnedTo, part)) {
        cutOff = thing.point;
        mark(this.#turnedTo, part);
      }
    }
    return { things: things.sort((a, b) => distanceM(a.point, eye) - distanceM(b.point, eye)), cutOff };
  }
}
