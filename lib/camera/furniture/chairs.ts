import { toned } from "../colors.ts";
import { type Frame, framed } from "./frame.ts";
import {
  addLegs,
  addSlab,
  along,
  around,
  bar,
  corners,
  IRON,
  OAK,
  PAINT_COLORS,
  SIDES,
  split,
  STEEL,
  WALNUT,
} from "./parts.ts";
import type { Kind } from "./piece.ts";
import type { Span } from "./shapes.ts";

/** With a ladder back, with spindles, upholstered, and with a crossed back. */
function buildChair(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  const seatZ = Math.min(0.53 * top, 48 * cm);
  const leanRad = Math.min(0.12, 5 * cm / (top - seatZ));
  const backM = top - seatZ;
  const seat = { ...frame, shapes: shapes.moved([0, 2.5 * cm, 0]), front: front - 2.5 * cm };
  const back = shapes.moved([0, 7 * cm - front, seatZ], { leanRad });
  // The top of the back just reaches the back of the outline.
  const backY = (backM * Math.sin(leanRad) - 5 * cm) / Math.cos(leanRad);
  const board = (xs: Span, zs: Span): void => back.box(xs, [backY - cm, backY + cm], zs, color);
  if (style === 2) {
    addLegs(seat, { topM: seatZ - 7 * cm, halfM: 2 * cm, insetM: 3 * cm, splayM: 2 * cm, color: WALNUT });
    shapes.cushion(around(0, right), [3 * cm - front, front], [seatZ - 9 * cm, seatZ], 3 * cm, color);
    return back.cushion(around(0, right - cm), [backY - 1.9 * cm, backY + 4 * cm], [-3 * cm, backM], 2.5 * cm, color);
  }
  const splayM = style === 1 ? 3 * cm : undefined;
  addLegs(seat, { topM: seatZ - 3 * cm, halfM: 1.8 * cm, insetM: 2.5 * cm, color, splayM });
  addSlab(seat, [seatZ - 3.5 * cm, seatZ], toned(color, 1.08));
  if (style !== 1) addSlab(seat, [seatZ - 8 * cm, seatZ - 3.5 * cm], toned(color, 0.8), 2 * cm);
  const postX = right - 2.5 * cm;
  for (const side of SIDES) {
    back.box(around(side * postX, 1.8 * cm), around(backY, 1.9 * cm), [-cm, backM], color);
    if (style === 0) {
      shapes.box(around(side * postX, cm), [8 * cm - front, front - 3 * cm], around(0.4 * seatZ, cm), color);
    }
    if (style === 3) bar(back, [side * postX, backY, 2 * cm], [-side * postX, backY, backM - 7 * cm], cm, color);
  }
  const xs = around(0, postX);
  board(xs, [backM - 9 * cm, backM - cm]);
  if (style === 0) { for (const share of [0.25, 0.55]) board(xs, around(share * backM, 2.5 * cm)); }
  if (style === 1) { for (const i of [1, 2, 3, 4]) board(around(along(xs, i / 5), 1.1 * cm), [0, backM - 9 * cm]); }
}

/** Five spokes on castors, under a column. */
function addStarBase({ shapes, right, front, cm, style }: Frame, topZ: number): void {
  const color = style % 2 === 0 ? IRON : STEEL;
  for (let i = 0; i < 5; i++) {
    const rad = i * 2 * Math.PI / 5;
    const x = (right - 3.2 * cm) * Math.sin(rad);
    const y = (front - 3.2 * cm) * Math.cos(rad);
    bar(shapes, [0, 0, 13 * cm], [x, y, 7.5 * cm], 2 * cm, color, 1.4 * cm);
    shapes.lathe([x, y], [[3.2 * cm, 0], [3.2 * cm, 6 * cm]], IRON, { sides: 4 });
  }
  shapes.lathe([0, 0], [[2.6 * cm, 10 * cm], [2.6 * cm, topZ]], color, { sides: 6 });
}

/** A task chair, one with a headrest, a tall padded one, and one with a ribbed back. */
function buildOfficeChair(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  const seatZ = Math.min(0.48 * top, 52 * cm);
  addStarBase(frame, seatZ - 7 * cm);
  shapes.cushion(around(0, 0.74 * right), [-0.64 * front, 0.72 * front], [seatZ - 8 * cm, seatZ], 4 * cm, color);
  const backYs: Span = [-0.76 * front, -0.54 * front];
  const backXs = around(0, 0.68 * right);
  const backZs: Span = [seatZ + [13, 7, 0, 5][style] * cm, top - (style === 1 ? 16 * cm : 0)];
  for (const zs of split(backZs, style === 3 ? 3 : 1)) {
    shapes.cushion(backXs, backYs, zs, style === 3 ? 3 * cm : 6 * cm, color);
  }
  if (style === 1) shapes.cushion(around(0, 0.42 * right), backYs, [top - 13 * cm, top], 3 * cm, color);
  const spineZs: Span = [seatZ - 10 * cm, style === 1 ? top - 6 * cm : along(backZs, 0.5)];
  shapes.box(around(0, 0.1 * right), [-0.95 * front, -0.7 * front], spineZs, IRON);
  for (const side of SIDES) {
    const armZ = seatZ + 17 * cm;
    bar(
      shapes,
      [side * 0.68 * right, 0, seatZ - 6 * cm],
      [side * 0.87 * right, 0, armZ],
      1.3 * cm,
      style === 3 ? STEEL : IRON,
    );
    shapes.box([side * 0.78 * right, side * 0.95 * right], around(0, 0.31 * front), [armZ, armZ + 3 * cm], IRON);
  }
}

/** On splayed legs with rungs, padded, on a pedestal, and stout with an apron. */
function buildStool(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style, isRound } = frame;
  const underZ = top - [4, 9, 7, 3][style] * cm;
  if (style === 0 || style === 3) addSlab(frame, [underZ, top], toned(color, 1.06));
  else if (!isRound) shapes.cushion(around(0, right), around(0, front), [underZ, top], 3 * cm, color);
  else shapes.lathe([0, 0], [[right, underZ], [right, top - 2.5 * cm], [right - 4 * cm, top]], color, { sides: 16 });
  if (style === 2) {
    const footM = 0.85 * Math.min(right, front);
    return shapes.lathe([0, 0], [[footM, 0], [footM, 1.5 * cm], [2.5 * cm, 4 * cm], [2.5 * cm, underZ]], STEEL, {
      sides: 10,
    });
  }
  const legColor = style === 1 ? OAK : color;
  const insetM = (isRound ? 1 : 3) * cm;
  if (style === 3) addLegs(frame, { topM: underZ, halfM: 2.2 * cm, insetM: 3 * cm, color });
  else addLegs(frame, { topM: underZ + cm, halfM: 1.8 * cm, insetM, splayM: 3 * cm, color: legColor });
  if (style === 3) return addSlab(frame, [underZ - 8 * cm, underZ], toned(color, 0.85), 1.5 * cm);
  const ends = corners(frame, insetM + 1.2 * cm);
  for (const [from, to] of [[0, 1], [1, 3], [3, 2], [2, 0]]) {
    bar(shapes, [...ends[from], 0.36 * top], [...ends[to], 0.36 * top], 0.8 * cm, legColor);
  }
}

/** Plain, padded, slatted, and on slab ends. */
function buildBench(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  // A tall bench is one with a back.
  const seatZ = top > 65 * cm ? 45 * cm : top;
  const xs = around(0, right);
  const underZ = seatZ - (style === 1 ? 11 : 4.5) * cm;
  if (style === 1) shapes.cushion(xs, around(0, front), [underZ, seatZ], 3.5 * cm, color);
  else if (style !== 2) addSlab(frame, [underZ, seatZ], color);
  else {for (const [from, to] of split([-front, front + 2 * cm], 4)) {
      shapes.box(xs, [from, to - 2 * cm], [underZ, seatZ], color);
    }}
  if (style === 0) addSlab(frame, [underZ - 6 * cm, underZ], toned(color, 0.8), 4 * cm);
  const legColor = [color, WALNUT, IRON][style];
  if (style < 3) {
    addLegs(frame, {
      topM: underZ + cm,
      halfM: 2.5 * cm,
      insetM: 5 * cm,
      color: legColor,
      splayM: style === 1 ? 2 * cm : undefined,
    });
  }
  for (const side of SIDES) {
    const x = side * (right - 10 * cm);
    if (style === 3) shapes.box(around(x, 2.5 * cm), around(0, front - 2 * cm), [0, underZ], toned(color, 0.9));
    if (seatZ < top) shapes.box(around(x, 2.5 * cm), [-front, 3 * cm - front], [seatZ, top], toned(color, 0.9));
  }
  if (seatZ === top) return;
  for (const zs of split([seatZ, top], 3)) {
    shapes.box(xs, [3 * cm - front, 5 * cm - front], [along(zs, 0.35), zs[1]], color);
  }
}

export const CHAIRS: Readonly<Record<string, Kind>> = {
  "chair": framed({
    sizeM: [0.44, 0.46, 0.88],
    colors: [...PAINT_COLORS, "red"],
    matches: "chair",
    faces: ["dining table", "desk"],
  }, buildChair),
  "office chair": framed({
    sizeM: [0.58, 0.58, 1.05],
    colors: ["black", "grey", "blue", "red", "green"],
    faces: ["desk"],
    canBeRound: true,
  }, buildOfficeChair),
  "stool": framed(
    { sizeM: [0.36, 0.36, 0.45], colors: [...PAINT_COLORS, "red", "yellow"], canBeRound: true },
    buildStool,
  ),
  "bench": framed({ sizeM: [1.2, 0.4, 0.45], colors: PAINT_COLORS }, buildBench),
};
