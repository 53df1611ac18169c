import { toned } from "../colors.ts";
import { type Frame, framed } from "./frame.ts";
import {
  addLegs,
  addSlab,
  around,
  CLOTH_COLORS,
  inset,
  IRON,
  isPale,
  OAK,
  shadowOf,
  SIDES,
  splitBy,
  WALNUT,
} from "./parts.ts";
import type { Kind } from "./piece.ts";
import type { Span } from "./shapes.ts";

const CREAM = 0xeadfc6;

/** Square, slim on tall legs, with rolled arms, and low and plump. Heights are shares of the piece's. */
const SOFA_STYLES = [
  { legs: 0.08, arms: 0.72, armCm: 17, roundCm: 4, seatCm: 62, legColor: WALNUT },
  { legs: 0.21, arms: 0.7, armCm: 10, roundCm: 3.5, seatCm: 90, legColor: OAK },
  { legs: 0.1, arms: 0.74, armCm: 20, roundCm: 6, seatCm: 85, legColor: WALNUT },
  { legs: 0.05, arms: 0.66, armCm: 23, roundCm: 8, seatCm: 95, legColor: IRON },
];

function addArm(frame: Frame, side: number, armM: number): void {
  const { shapes, right, front, top, cm, style } = frame;
  const color = toned(frame.color, 0.94);
  const { legs, arms, roundCm } = SOFA_STYLES[style];
  const ys: Span = [2 * cm - front, front];
  const middleX = side * (right - armM / 2);
  if (style !== 2) return shapes.cushion(around(middleX, armM / 2), ys, [legs * top, arms * top], roundCm * cm, color);
  const rollZ = arms * top - armM / 2;
  shapes.box(around(middleX - side * 0.15 * armM, 0.35 * armM), inset(ys, cm), [legs * top, rollZ], color);
  shapes.moved([middleX, 0, rollZ], { leanRad: -Math.PI / 2 })
    .lathe([0, 0], ys.map((y) => [armM / 2, y]), color, { sides: 12 });
}

/** A sofa, or an armchair if it has room for one seat only. Gives the height of its seat and the span between its arms. */
function addUpholstery(frame: Frame): { seatZ: number; xs: Span } {
  const { shapes, right, front, top, cm, color, style } = frame;
  const { legs, armCm, roundCm, seatCm, legColor } = SOFA_STYLES[style];
  const armM = Math.min(armCm * cm, 0.38 * right);
  const xs = around(0, right - armM);
  const seatZ = Math.min(0.53 * top, 47 * cm);
  const baseZ = Math.max(seatZ - 15 * cm, legs * top + 5 * cm);
  const splayM = style === 1 ? 3 * cm : undefined;
  addLegs(frame, { topM: legs * top + cm, halfM: 2.5 * cm, insetM: 9 * cm, color: legColor, splayM });
  shapes.box(inset(xs, -3 * cm), [4 * cm - front, front - 3 * cm], [legs * top, baseZ], toned(color, 0.74));
  const backXs = inset(xs, -0.5 * armM);
  const backZ = 0.83 * top;
  shapes.cushion(backXs, [0.2 * cm - front, 17 * cm - front], [legs * top, backZ], roundCm * cm, toned(color, 0.84));
  for (const side of SIDES) addArm(frame, side, armM);
  const back = shapes.moved([0, 22 * cm - front, seatZ - 3 * cm], { leanRad: Math.min(0.2, 12 * cm / top) });
  // A sofa often stands free, so its back has seams.
  const behind = shapes.moved([0, 0, 0], { turnRad: Math.PI });
  const seamZs = inset([legs * top, backZ], roundCm * cm);
  const seats = splitBy(xs, seatCm * cm, 3);
  // An armchair's one cushion spreads over its arms.
  const spreadM = seats.length === 1 ? 0.6 * armM : 0;
  for (const [i, seatXs] of seats.entries()) {
    if (i > 0) behind.panel(around(seatXs[0], 0.6 * cm), front, seamZs, shadowOf(color, 0.55));
    // With no shadows to part them, neighbouring cushions differ a little in tone.
    const tone = i % 2 === 0 ? 1 : 0.94;
    shapes.cushion(seatXs, [20 * cm - front, front], [baseZ - cm, seatZ], 4.5 * cm, toned(color, 1.14 * tone));
    back.cushion(
      inset(seatXs, -spreadM),
      around(0, 9 * cm),
      [0, top - seatZ + 2 * cm],
      6.5 * cm,
      toned(color, 1.06 * tone),
    );
  }
  return { seatZ, xs };
}

function buildSofa(frame: Frame): void {
  const { shapes, front, top, cm, color, style } = frame;
  const { seatZ, xs } = addUpholstery(frame);
  if (style % 2 === 0) return;
  const pillowColor = isPale(color) ? toned(color, 0.72) : CREAM;
  const reachM = Math.min(18 * cm, 0.45 * (top - seatZ));
  for (const side of SIDES) {
    const place = [side * (xs[1] - 21 * cm), 39 * cm - front, seatZ + 0.9 * reachM] as const;
    shapes.moved(place, { turnRad: side * 0.35, leanRad: 0.35 })
      .cushion(around(0, reachM), around(0, 5.5 * cm), around(0, reachM), 5.4 * cm, pillowColor);
  }
}

function buildOttoman(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style, isRound } = frame;
  const legsZ = [0.12, 0.38, 0.25, 0][style] * top;
  const seamZ = 0.68 * top;
  const splayM = style === 1 ? 2 * cm : undefined;
  if (legsZ > 0) {
    addLegs(frame, { topM: legsZ + cm, halfM: 2 * cm, insetM: 5 * cm, color: SOFA_STYLES[style].legColor, splayM });
  }
  addSlab(frame, [legsZ, seamZ], shadowOf(color, 0.88), cm);
  if (!isRound) return shapes.cushion(around(0, right), around(0, front), [seamZ - cm, top], (3 + style) * cm, color);
  shapes.lathe([0, 0], [[right, seamZ], [right, top - 4 * cm], [right - 5 * cm, top]], color, { sides: 16 });
}

export const SOFAS: Readonly<Record<string, Kind>> = {
  "sofa": framed({ sizeM: [2.1, 0.9, 0.85], colors: CLOTH_COLORS, faces: ["coffee table"] }, buildSofa),
  "armchair": framed({ sizeM: [0.8, 0.8, 0.9], colors: CLOTH_COLORS }, addUpholstery),
  "ottoman": framed({ sizeM: [0.6, 0.5, 0.42], colors: CLOTH_COLORS, canBeRound: true }, buildOttoman),
};
