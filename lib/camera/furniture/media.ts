import { toned } from "../colors.ts";
import { type Frame, framed } from "./frame.ts";
import { addCarcass, addDoor, addDrawer, layerY } from "./fronts.ts";
import { addMat, along, around, BRASS, inset, IRON, LINEN, shadowOf, SIDES, split, WOOD_COLORS } from "./parts.ts";
import type { Kind } from "./piece.ts";
import { addScreen, onTop } from "./props.ts";
import type { Span } from "./shapes.ts";

/** Off or on; on a foot, on two, or on a bracket if it is hung. */
function buildTelevision({ shapes, right, front, top, cm, color, style, isHung }: Frame): void {
  const halfM = Math.min(front, 2.5 * cm);
  const ys = around(isHung ? front - halfM : 0, halfM);
  const screenZ = isHung ? 0 : 0.1 * top;
  addScreen(shapes, around(0, right), ys, [screenZ, top], style >= 2, toned(color, 0.75));
  if (isHung) return shapes.box(around(0, 0.3 * right), [-front, ys[0]], around(top / 2, top / 5), color);
  for (const x of style % 2 === 0 ? [0] : [-0.65 * right, 0.65 * right]) {
    shapes.box(around(x, (x === 0 ? 0.35 : 0.03) * right), around(0, front), [0, 0.02 * top], color);
    shapes.box(around(x, (x === 0 ? 0.08 : 0.025) * right), [ys[0], 0], [0.02 * top, screenZ], color);
  }
}

/** Doors or drawers on each side of a bay for a player, under a television. */
function buildTvStand(frame: Frame): void {
  const { shapes, right, front, cm, color, style } = frame;
  const { xs, zs } = addCarcass(frame);
  const [first, bay, last] = split(xs, 3);
  const [low, high] = split(zs, 2);
  [first, last].forEach((column, i) => {
    if (style < 2) addDoor(frame, column, zs, SIDES[1 - i]);
    else [low, high].forEach((row) => addDrawer(frame, column, row));
  });
  if (style % 2 === 1) addDrawer(frame, bay, low);
  else for (const [z] of [low, high]) shapes.panel(bay, layerY(frame, 1), [z, z + 2 * cm], color);
  const playerZs: Span = [high[0] + 2 * cm, along(high, 0.55)];
  shapes.panel(inset(bay, 0.06 * right), layerY(frame, 2), playerZs, 0x111214);
  shapes.panel(around(0, 3 * cm), layerY(frame, 3), around(along(playerZs, 0.5), 0.7 * cm), { glow: 0x6fc3e8 });
  const screenRight = Math.min(0.78 * right, 65 * cm);
  buildTelevision({
    ...frame,
    shapes: onTop(frame),
    right: screenRight,
    front: front / 2,
    top: 1.27 * screenRight,
    color: IRON,
    isHung: false,
  });
}

/** The black keys of an octave, by the white key that each follows. */
const SHARPS = [0, 1, 3, 4, 5];
/** Fewer and wider than a real piano's, so that they show from across a room. */
const WHITE_KEYS = 35;

function addKeys({ shapes, cm }: Frame, xs: Span, ys: Span, z: number): void {
  shapes.box(xs, ys, [z, z + 2.5 * cm], LINEN);
  const topZ = z + 4.2 * cm;
  const frontY = along(ys, 0.66);
  split(xs, WHITE_KEYS).slice(0, -1).forEach(([from, to], i) => {
    if (!SHARPS.includes(i % 7)) return;
    // The player's left is toward +x.
    const keyXs = around(-to, 0.32 * (to - from));
    shapes.panel(keyXs, frontY, [z + 2.5 * cm, topZ], 0x0c0c0d);
    addMat(shapes, keyXs, [ys[0], frontY], topZ, 0x0c0c0d);
  });
}

/** An upright: on square legs with toes, on tapered ones, with three panels, and with solid cheeks. */
function buildPiano(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  const caseY = 0.1 * front;
  const keysZ = 0.56 * top;
  const innerXs = around(0, right - 7 * cm);
  const panelColor = shadowOf(color, 0.8);
  shapes.box(around(0, right - cm), [-front, caseY], [0, top - 3 * cm], color);
  shapes.box(around(0, right), [-front, caseY + 2 * cm], [top - 3 * cm, top], toned(color, 1.15));
  shapes.box(innerXs, [caseY, front], [keysZ - 7 * cm, keysZ], color);
  shapes.box(innerXs, [caseY, caseY + 6 * cm], [keysZ, keysZ + 14 * cm], toned(color, 0.85));
  // The keys tip toward the player, or a low camera would see only their edge.
  const keysM = front - caseY - 8 * cm;
  const leanRad = -Math.min(0.25, 4 * cm / keysM);
  addKeys({ ...frame, shapes: shapes.moved([0, front - 2 * cm, keysZ], { leanRad }) }, innerXs, [-keysM, 0], 0);
  for (const side of SIDES) {
    const x = side * (right - 4 * cm);
    shapes.box(
      around(x, 3 * cm),
      [caseY, front],
      [style === 3 ? 0 : keysZ - 7 * cm, keysZ + 9 * cm],
      toned(color, 1.1),
    );
    if (style === 3) continue;
    shapes.lathe([x, front - 5 * cm], [[(style === 1 ? 1.5 : 3) * cm, 0], [3.2 * cm, keysZ - 7 * cm]], color, {
      sides: 6,
    });
    if (style !== 1) shapes.box(around(x, 3.5 * cm), [caseY, front], [0, 6 * cm], color);
  }
  for (const xs of split(innerXs, style === 2 ? 3 : 1)) {
    shapes.panel(inset(xs, 3 * cm), caseY + 0.2 * cm, [keysZ + 18 * cm, top - 8 * cm], panelColor);
  }
  shapes.panel(inset(innerXs, 3 * cm), caseY + 0.2 * cm, [13 * cm, keysZ - 12 * cm], panelColor);
  for (const x of [-10, 0, 10]) shapes.box(around(x * cm, 2 * cm), [caseY, caseY + 11 * cm], [4 * cm, 6.5 * cm], BRASS);
  const musicZs: Span = [keysZ + 14 * cm, Math.min(keysZ + 40 * cm, top - 4 * cm)];
  for (const side of SIDES) {
    const pageXs = around(side * 10.3 * cm, 10 * cm);
    shapes.panel(pageXs, caseY + 3 * cm, musicZs, LINEN);
    for (const share of [0.2, 0.4, 0.6, 0.8]) {
      shapes.panel(inset(pageXs, 2 * cm), caseY + 3.2 * cm, around(along(musicZs, share), 0.7 * cm), 0x8a8a8a);
    }
  }
}

export const MEDIA: Readonly<Record<string, Kind>> = {
  "television": framed({ sizeM: [1.1, 0.2, 0.7], colors: ["black"] }, buildTelevision),
  "tv stand": framed({ sizeM: [1.5, 0.4, 0.5], colors: WOOD_COLORS }, buildTvStand),
  "piano": framed({ sizeM: [1.48, 0.6, 1.2], colors: ["black", "black", "brown", "white"] }, buildPiano),
};
