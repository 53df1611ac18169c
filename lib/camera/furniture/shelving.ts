import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import { pickOne } from "../noise.ts";
import { CARDBOARD } from "./design.ts";
import { type Frame, framed } from "./frame.ts";
import { addDoors } from "./fronts.ts";
import {
  addLegs,
  addMat,
  addSlab,
  along,
  around,
  inset,
  isPale,
  LINEN,
  PAINT_COLORS,
  shadowOf,
  SIDES,
  split,
  splitBy,
  WOOD_COLORS,
} from "./parts.ts";
import type { Kind } from "./piece.ts";
import { addBookRow } from "./props.ts";
import type { Shapes, Span } from "./shapes.ts";

/** Past this many, books grow thicker, so that a wide bookshelf is as quick to draw. */
const MOST_BOOKS = 170;
const STORE_COLORS = [CARDBOARD, CARDBOARD, 0xe9e7e0, 0x5d86b0, 0x8f979c, 0xb5533f];
const SHOE_COLORS = [0x232326, 0x6b4126, 0xf0efea, 0xb3332f, 0x31507f, 0xb98a55];

/** A back, a top, and two sides or else four posts. Gives the span between them. */
function addCase(frame: Frame, boardM: number, hasSides = true): Span {
  const { shapes, right, front, top, cm, color } = frame;
  const xs = around(0, right - boardM);
  const zs: Span = [0, top - boardM];
  if (hasSides) SIDES.forEach((side) => shapes.box([side * xs[1], side * right], around(0, front), zs, color));
  else addLegs(frame, { topM: zs[1], halfM: boardM / 2, insetM: boardM / 2, color });
  shapes.box(around(0, right), around(0, front), [zs[1], top], color);
  shapes.panel(xs, cm - front, zs, shadowOf(color, isPale(color) ? 0.88 : 0.68));
  shapes.moved([0, 0, 0], { turnRad: Math.PI }).panel(xs, front, zs, color);
  return xs;
}

/** A shelf between two sides, which hide its ends. */
function addShelf({ shapes, front, cm, color }: Frame, [x0, x1]: Span, zs: Span): void {
  const [y0, y1] = [cm - front, front - 0.5 * cm];
  shapes.panel([x0, x1], y1, zs, color);
  addMat(shapes, [x0, x1], [y0, y1], zs[1], toned(color, 0.85));
  if (zs[0] > 0) shapes.face([[x0, y1, zs[0]], [x1, y1, zs[0]], [x1, y0, zs[0]], [x0, y0, zs[0]]], color);
}

/** A bookcase on a plinth, one of cubbies, one over a cupboard, and one of thick boards. Two have open ends. */
function buildBookshelf(frame: Frame): void {
  const { shapes, front, top, cm, color, style, random } = frame;
  const boardM = [3, 3, 3, 5][style] * cm;
  const hasSides = style % 2 === 0;
  const xs = addCase(frame, boardM, hasSides);
  const baseZ = [7 * cm, 0, 0.27 * top, 0][style];
  if (baseZ > 0) shapes.panel(xs, front - 3 * cm, [0, baseZ], style === 2 ? shadowOf(color, 0.35) : color);
  if (style === 2) addDoors(frame, splitBy(xs, 42 * cm, 6), [0, baseZ]);
  const rows = splitBy([baseZ, top - boardM], (style === 3 ? 38 : 34) * cm, 7);
  const bays = splitBy(xs, (style === 1 ? 40 : 85) * cm, 4);
  for (const [x] of bays.slice(1)) shapes.box(around(x, boardM / 2), [cm - front, front], [baseZ, top - boardM], color);
  const spineM = Math.max(3.6 * cm, 0.72 * rows.length * (xs[1] - xs[0]) / MOST_BOOKS);
  for (const [floorZ, ceilingZ] of rows) {
    if (hasSides) addShelf(frame, xs, [floorZ, floorZ + boardM]);
    else addSlab(frame, [floorZ, floorZ + boardM], color, 0.4 * cm);
    for (const bay of bays) {
      const room = inset(bay, boardM / 2);
      const share = 0.65 + 0.35 * random();
      const bookXs: Span = random() < 0.5 ? [room[0], along(room, share)] : [along(room, 1 - share), room[1]];
      const bookZs: Span = [floorZ + boardM, Math.min(ceilingZ - 4 * cm, floorZ + 30 * cm)];
      addBookRow(frame, bookXs, [2 * cm - front, front - 1.5 * cm], bookZs, spineM);
    }
  }
}

/** A box with a label, a pile of towels or a tin, within a space on a shelf. */
function addStore({ shapes, front, cm, random }: Frame, xs: Span, zs: Span): void {
  const ys = around(0, front - 5 * cm);
  const topZ = along(zs, 0.45 + 0.3 * random());
  const choice = random();
  const color = pickOne(random, STORE_COLORS);
  if (choice < 0.6) {
    shapes.box(xs, ys, [zs[0], topZ], color);
    shapes.panel(around(along(xs, 0.5), 4 * cm), ys[1] + 0.2 * cm, around((zs[0] + topZ) / 2, 2 * cm), 0x55504a);
  } else if (choice < 0.8) {
    split([zs[0], along(zs, 0.4)], 2).forEach((fold, i) => shapes.box(inset(xs, i * cm), ys, fold, i ? LINEN : color));
  } else {
    const radiusM = Math.min(8 * cm, (xs[1] - xs[0]) / 2);
    shapes.lathe([along(xs, 0.5), 0], [[radiusM, zs[0]], [radiusM, topZ]], color, { sides: 8 });
  }
}

/** Open shelves of stores: on slim posts, on stout ones, between boards, and with a back. */
function buildShelves(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style, random } = frame;
  const boardM = [3, 4.5, 3, 3][style] * cm;
  const halfM = (1.6 + style) * cm;
  if (style < 2) addLegs(frame, { topM: top, halfM, insetM: halfM, color });
  if (style === 2) {
    SIDES.forEach((side) => shapes.box([side * right, side * (right - boardM)], around(0, front), [0, top], color));
  }
  if (style === 3) addCase(frame, boardM);
  else addSlab(frame, [top - boardM - cm, top - cm], color, 0.4 * cm);
  for (const [floorZ, ceilingZ] of splitBy([7 * cm, top - boardM], (style === 1 ? 52 : 42) * cm, 6)) {
    addSlab(frame, [floorZ, floorZ + boardM], toned(color, 1.04), 0.4 * cm);
    for (const xs of splitBy(around(0, right - 5 * cm), 33 * cm, 4)) {
      if (random() < 0.8) addStore(frame, inset(xs, 3 * cm), [floorZ + boardM, ceilingZ]);
    }
  }
}

/** A shoe 22 cm long, with its toe to the front. */
function addShoe(shapes: Shapes, cm: number, color: Rgb): void {
  const at = (x: number, y: number, z: number) => [x * cm, y * cm, z * cm] as const;
  for (const side of SIDES) {
    const flank = [
      at(4 * side, -11, 0),
      at(4 * side, 7, 0),
      at(4 * side, 7, 4.5),
      at(4 * side, -2, 9),
      at(4 * side, -11, 9),
    ];
    const toe = [at(4 * side, 7, 0), at(2 * side, 11, 0), at(2 * side, 11, 3), at(4 * side, 7, 4.5)];
    for (const points of [flank, toe]) shapes.face(side > 0 ? points : points.toReversed(), color);
  }
  shapes.panel(around(0, 2 * cm), 11 * cm, [0, 3 * cm], toned(color, 0.85));
  shapes.face([at(-4, 7, 4.5), at(4, 7, 4.5), at(2, 11, 3), at(-2, 11, 3)], color);
  shapes.face([at(-4, -2, 9), at(4, -2, 9), at(4, 7, 4.5), at(-4, 7, 4.5)], color);
  shapes.face([at(-1.5, -1.5, 9), at(1.5, -1.5, 9), at(1.5, 3.5, 6.5), at(-1.5, 3.5, 6.5)], shadowOf(color, 0.55));
  addMat(shapes, around(0, 4 * cm), [-11 * cm, -2 * cm], 9 * cm, 0x1a1715);
}

/** Two or three tiers of shoes: on posts, between boards, as a bench with a back, and on a slim frame. */
function buildShoeRack(frame: Frame): void {
  const { shapes, right, front, top, cm, color, style, random } = frame;
  const halfM = (style === 0 ? 1.8 : 1.1) * cm;
  if (style === 2) addCase(frame, 3 * cm);
  else if (style === 1) {
    SIDES.forEach((side) => shapes.box([side * right, side * (right - 2 * cm)], around(0, front), [0, top], color));
  } else addLegs(frame, { topM: top, halfM, insetM: halfM, color });
  const floorsZ = style === 2 ? [0.1, 0.52] : style === 3 ? [0.14, 0.5, 0.86] : [0.24, 0.78];
  for (const z of floorsZ.map((share) => share * top)) {
    addSlab(frame, [z - 3 * cm, z], color, 0.4 * cm);
    for (const xs of splitBy(around(0, right - 3 * cm), 28 * cm, 3)) {
      const shoeColor = pickOne(random, SHOE_COLORS);
      for (const side of SIDES) addShoe(shapes.moved([along(xs, 0.5) + side * 5.2 * cm, 0, z]), cm, shoeColor);
    }
  }
}

export const SHELVING: Readonly<Record<string, Kind>> = {
  "bookshelf": framed({ sizeM: [0.9, 0.32, 1.9], colors: WOOD_COLORS, matches: "bookshelf" }, buildBookshelf),
  "shelves": framed({ sizeM: [0.8, 0.4, 1.8], colors: PAINT_COLORS }, buildShelves),
  "shoe rack": framed({ sizeM: [0.7, 0.28, 0.5], colors: WOOD_COLORS }, buildShoeRack),
};
