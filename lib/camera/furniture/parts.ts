import { type ColorName, toned } from "../colors.ts";
import type { Rgb, Vector } from "../mesh.ts";
import type { Frame } from "./frame.ts";
import type { Finish, Ring, Shapes, Span } from "./shapes.ts";

export const OAK = 0xc39a66;
export const WALNUT = 0x5a3b26;
export const IRON = 0x26272a;
export const STEEL = 0xb9bdc2;
export const BRASS = 0xc9a24b;
export const LINEN = 0xf7f5ef;

export const WOOD_COLORS: readonly ColorName[] = ["brown", "brown", "white", "beige", "black", "grey"];
export const PAINT_COLORS: readonly ColorName[] = [...WOOD_COLORS, "blue", "green"];
export const CLOTH_COLORS: readonly ColorName[] = [
  "blue",
  "green",
  "grey",
  "beige",
  "red",
  "brown",
  "yellow",
  "orange",
];

export const SIDES = [-1, 1] as const;

/** The span that reaches so far to each side of a middle. */
export function around(middle: number, reachM: number): Span {
  return [middle - reachM, middle + reachM];
}

export function inset([from, to]: Span, byM: number): Span {
  return [from + byM, to - byM];
}

/** The place that is a share of the way along a span. */
export function along([from, to]: Span, share: number): number {
  return from + share * (to - from);
}

/** A span cut into equal parts. */
export function split(span: Span, count: number): Span[] {
  return Array.from({ length: count }, (_, i) => [along(span, i / count), along(span, (i + 1) / count)]);
}

/** A span cut into parts of about a length, but no more of them than `most`. */
export function splitBy(span: Span, lengthM: number, most: number): Span[] {
  return split(span, Math.max(1, Math.min(most, Math.round((span[1] - span[0]) / lengthM))));
}

export function isDark(color: Rgb): boolean {
  return Math.max(color >> 16, color >> 8 & 255, color & 255) < 70;
}

export function isPale(color: Rgb): boolean {
  return (color >> 8 & 255) > 140;
}

/** A tone that shows a seam or a hollow in a colour. Nothing darker shows on black, so that gets a lighter one. */
export function shadowOf(color: Rgb, scale: number): Rgb {
  return toned(color, isDark(color) ? 2.3 - scale : scale);
}

/** A square bar between two points, which may taper. It has fewer faces than a rod, and its start is open. */
export function bar(shapes: Shapes, from: Vector, to: Vector, halfM: number, finish: Finish, endHalfM = halfM): void {
  const [x, y, z] = to.map((value, i) => value - from[i]);
  const profile: Ring[] = [[halfM * Math.SQRT2, 0], [endHalfM * Math.SQRT2, Math.hypot(x, y, z)]];
  shapes.moved(from, { turnRad: Math.atan2(x, -y), leanRad: Math.atan2(Math.hypot(x, y), z) })
    .moved([0, 0, 0], { turnRad: Math.PI / 4 })
    .lathe([0, 0], profile, finish, { sides: 4, caps: "last" });
}

/** The corners of a frame, so far in from its sides, or from its circle. */
export function corners({ right, front, isRound }: Frame, insetM: number): [x: number, y: number][] {
  const share = isRound ? 0.68 : 1;
  return SIDES.flatMap((sideX) =>
    SIDES.map((sideY): [number, number] => [sideX * (share * right - insetM), sideY * (share * front - insetM)])
  );
}

export interface Legs {
  readonly topM: number;
  readonly halfM: number;
  /** From the piece's sides to a leg's middle. */
  readonly insetM: number;
  readonly color: Rgb;
  /** If they taper and splay, how much farther in they are at the top. */
  readonly splayM?: number;
}

export function addLegs(frame: Frame, { topM, halfM, insetM, color, splayM }: Legs): void {
  const heads = corners(frame, insetM + (splayM ?? 0));
  corners(frame, insetM).forEach(([x, y], i) => {
    if (splayM === undefined) frame.shapes.box(around(x, halfM), around(y, halfM), [0, topM], color);
    else bar(frame.shapes, [x, y, 0], [...heads[i], topM], 0.55 * halfM, color, halfM);
  });
}

/** A board over the whole outline, square or round. */
export function addSlab({ shapes, right, front, isRound }: Frame, zs: Span, color: Rgb, insetM = 0): void {
  if (isRound) shapes.lathe([0, 0], zs.map((z) => [right - insetM, z]), color, { sides: 16 });
  else shapes.box(around(0, right - insetM), around(0, front - insetM), zs, color);
}

/** A rectangle that faces up. */
export function addMat(shapes: Shapes, [x0, x1]: Span, [y0, y1]: Span, z: number, finish: Finish): void {
  shapes.face([[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]], finish);
}

/** A rectangle that faces toward +x if `side` is 1, and -x if it is -1. */
export function addFlank(shapes: Shapes, side: number, x: number, [y0, y1]: Span, [z0, z1]: Span, color: Rgb): void {
  const points: Vector[] = [[x, y0, z0], [x, y1, z0], [x, y1, z1], [x, y0, z1]];
  shapes.face(side > 0 ? points : points.toReversed(), color);
}
