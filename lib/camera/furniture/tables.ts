import { toned } from "../colors.ts";
import { type Frame, framed } from "./frame.ts";
import { addDrawer, layerY } from "./fronts.ts";
import {
  addLegs,
  addSlab,
  around,
  bar,
  IRON,
  LINEN,
  PAINT_COLORS,
  shadowOf,
  SIDES,
  split,
  splitBy,
  WOOD_COLORS,
} from "./parts.ts";
import type { Kind } from "./piece.ts";
import { addBookPile, addBowl, addLaptop, addMonitor, addPhoto, addTableLamp, addVase, onTop } from "./props.ts";
import type { Span } from "./shapes.ts";

/** Two ends, crossed or solid, with a beam between them. */
function addTrestles({ shapes, right, front, cm, color }: Frame, topZ: number, isCrossed: boolean): void {
  const x = 0.8 * right - 3 * cm;
  const y = 0.85 * front - 4 * cm;
  for (const side of SIDES) {
    if (!isCrossed) shapes.box(around(side * x, 2.5 * cm), around(0, y), [0, topZ], toned(color, 0.92));
    else for (const way of SIDES) bar(shapes, [side * x, way * y, 0], [side * x, -way * y, topZ - cm], 2.6 * cm, color);
  }
  shapes.box(around(0, x), around(0, 1.5 * cm), around(0.5 * topZ, 3 * cm), toned(color, 0.85));
}

/** With an apron and square legs, on splayed legs, on trestles or a pedestal, and a thick top on a slim frame. */
function addTable(frame: Frame, legCm: number, hasShelf: boolean): void {
  const { shapes, right, front, top, cm, color, style } = frame;
  const underZ = top - [3.5, 3, 4.5, 7][style] * cm;
  const halfM = legCm / 2 * cm;
  addSlab(frame, [underZ, top], toned(color, 1.06));
  if (style === 2 && (frame.isRound || right < 1.2 * front)) {
    const footM = 0.65 * Math.min(right, front);
    return shapes.lathe([0, 0], [[footM, 0], [footM, 2 * cm], [1.4 * halfM, 8 * cm], [1.1 * halfM, underZ]], color, {
      sides: 10,
    });
  }
  if (style === 2) return addTrestles(frame, underZ, front > 22 * cm);
  if (style === 1) {
    return addLegs(frame, { topM: underZ + cm, halfM, insetM: 4 * cm, splayM: 0.2 * Math.min(right, front), color });
  }
  const insetM = halfM + (style === 0 ? 2 : 0.3) * cm;
  addLegs(frame, {
    topM: underZ,
    halfM: style === 0 ? halfM : 0.6 * halfM,
    insetM,
    color,
  });
  if (style === 0) addSlab(frame, [underZ - 7 * cm, underZ], toned(color, 0.8), insetM - halfM / 2);
  if (hasShelf) addSlab(frame, around(0.26 * top, cm), toned(color, 0.88), insetM - halfM / 2);
}

function buildDiningTable(frame: Frame): void {
  const { right, front, cm, style, random, isRound } = frame;
  addTable(frame, 7, false);
  (style % 2 === 0 ? addBowl : addVase)(onTop(frame), cm, random);
  if (isRound) return;
  for (const [from, to] of splitBy(around(0, right - 10 * cm), 60 * cm, 3)) {
    for (const side of SIDES) {
      onTop(frame).lathe([(from + to) / 2, side * (front - 15 * cm)], [[8 * cm, 0], [12 * cm, 2 * cm]], LINEN, {
        sides: 8,
      });
    }
  }
}

function buildCoffeeTable(frame: Frame): void {
  const { right, cm, style, random } = frame;
  addTable(frame, 5, true);
  addBookPile(onTop(frame, -0.35 * right), cm, random);
  if (style % 2 === 0) addBowl(onTop(frame, 0.4 * right), 0.8 * cm, random);
  else onTop(frame).lathe([0.4 * right, 0], [[3.2 * cm, 0], [4 * cm, 9 * cm]], LINEN);
}

function buildSideTable(frame: Frame): void {
  const { cm, style, random } = frame;
  addTable(frame, 3.6, true);
  (style % 2 === 0 ? addBookPile : addVase)(onTop(frame), 0.8 * cm, random);
}

/** Shallow drawers under a top, across a span. */
function addDrawerBox(frame: Frame, xs: Span, zs: Span, rows: number): void {
  const { shapes, front, cm, color } = frame;
  shapes.box(xs, [2 * cm - front, layerY(frame, -1)], zs, color);
  shapes.panel(xs, layerY(frame, 0), zs, shadowOf(color, 0.35));
  for (const drawerXs of splitBy(xs, 45 * cm, 3)) {
    for (const drawerZs of split(zs, rows)) addDrawer(frame, drawerXs, drawerZs);
  }
}

function buildConsoleTable(frame: Frame): void {
  const { right, top, cm, style, random } = frame;
  addTable(frame, 4, true);
  if (style < 2) addDrawerBox(frame, around(0, right - 6.5 * cm), [top - 15 * cm, top - 3 * cm], 1);
  (style % 2 === 0 ? addVase : addTableLamp)(onTop(frame, 0.5 * right), cm, random);
  addPhoto(onTop(frame, -0.5 * right), cm);
}

/** With one pedestal of drawers, a writing desk, with two pedestals, and on a steel frame. */
function buildDesk(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style, random } = frame;
  const underZ = top - 3.5 * cm;
  const outerX = right - 2 * cm;
  const innerX = outerX - Math.min(38 * cm, 0.5 * right);
  addSlab(frame, [underZ, top], toned(color, 1.06));
  if (style === 1) {
    addLegs(frame, { topM: underZ - 5 * cm, halfM: 2.5 * cm, insetM: 4 * cm, splayM: 4 * cm, color });
    addDrawerBox(frame, around(0, outerX), [underZ - 11 * cm, underZ], 1);
  } else {
    addDrawerBox(frame, [innerX, outerX], [style === 3 ? 0.55 * top : 0, underZ], style === 3 ? 2 : 3);
    shapes.box([-innerX, innerX], [4 * cm - front, 6 * cm - front], [0.5 * top, underZ], toned(color, 0.7));
  }
  if (style === 0) shapes.box([-outerX, 3 * cm - outerX], around(0, front - 2 * cm), [0, underZ], color);
  if (style === 2) addDrawerBox(frame, [-outerX, -innerX], [0, underZ], 3);
  if (style === 3) addLegs(frame, { topM: underZ, halfM: 1.7 * cm, insetM: 1.8 * cm, color: IRON });
  if (style === 1) addLaptop(onTop(frame), 1.1 * cm);
  else addMonitor(onTop(frame, 0, 12 * cm - front), cm, style !== 2);
  addBookPile(onTop(frame, right - 15 * cm), cm, random);
  onTop(frame).lathe([12 * cm - right, 0], [[3.5 * cm, 0], [4 * cm, 10 * cm]], LINEN);
}

export const TABLES: Readonly<Record<string, Kind>> = {
  "dining table": framed({ sizeM: [1.6, 0.9, 0.75], colors: WOOD_COLORS, canBeRound: true }, buildDiningTable),
  "coffee table": framed({ sizeM: [1, 0.54, 0.42], colors: WOOD_COLORS, canBeRound: true }, buildCoffeeTable),
  "side table": framed({ sizeM: [0.46, 0.46, 0.52], colors: PAINT_COLORS, canBeRound: true }, buildSideTable),
  "console table": framed({ sizeM: [1, 0.32, 0.8], colors: PAINT_COLORS }, buildConsoleTable),
  "desk": framed({ sizeM: [1.3, 0.66, 0.75], colors: WOOD_COLORS }, buildDesk),
};
