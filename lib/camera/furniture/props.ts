// Small things that stand on or in furniture. Each is built about the origin of its shapes, and `cm` is its unit.

import { toned } from "../colors.ts";
import { MeshBuilder, type Rgb } from "../mesh.ts";
import { pickOne } from "../noise.ts";
import type { Frame } from "./frame.ts";
import { addFlank, addMat, along, around, inset, IRON, LINEN, STEEL } from "./parts.ts";
import { type Ring, Shapes, type Span } from "./shapes.ts";

export const BOOK_COLORS = [0x9c3430, 0x2f4f7d, 0xe6dcc3, 0x3c6b50, 0xcf9f3f, 0x30323a, 0xf0eee8, 0x7a4a30, 0x5b8aa6];
const POTTERY = [0xeeeae0, 0x4f7f95, 0xb8673f, 0xd9c9a6];

function scaled(profileCm: readonly Ring[], cm: number): Ring[] {
  return profileCm.map(([radius, z]) => [radius * cm, z * cm]);
}

/** The middle of a piece's top, or a place beside it. On a laden piece, what is built there is thrown away. */
export function onTop({ shapes, top, isLaden }: Frame, x = 0, y = 0): Shapes {
  return isLaden ? new Shapes(new MeshBuilder(), (point) => point) : shapes.moved([x, y, top]);
}

/** 24 cm wide. */
export function addTableLamp(shapes: Shapes, cm: number, random: () => number): void {
  shapes.lathe([0, 0], scaled([[4, 0], [6.5, 7], [1, 19]], cm), pickOne(random, POTTERY), { sides: 6 });
  shapes.lathe([0, 0], scaled([[12, 18], [7.5, 34]], cm), { glow: 0xf9e9c2 }, { sides: 10 });
}

/** 13 cm wide. */
export function addVase(shapes: Shapes, cm: number, random: () => number): void {
  shapes.lathe([0, 0], scaled([[3.5, 0], [6.5, 9], [2.2, 18], [3, 23]], cm), pickOne(random, POTTERY), { sides: 7 });
}

/** 24 cm wide. */
export function addBowl(shapes: Shapes, cm: number, random: () => number): void {
  shapes.lathe([0, 0], scaled([[5, 0], [12, 7]], cm), pickOne(random, POTTERY), { sides: 10 });
}

/** 24 cm by 18. */
export function addBookPile(shapes: Shapes, cm: number, random: () => number): void {
  shapes.box(around(0, 12 * cm), around(0, 9 * cm), [0, 3 * cm], pickOne(random, BOOK_COLORS));
  shapes.box(around(cm, 10 * cm), around(0, 7.5 * cm), [3 * cm, 5.5 * cm], pickOne(random, BOOK_COLORS));
}

/** A photograph in its frame, 16 cm wide. */
export function addPhoto(shapes: Shapes, cm: number): void {
  const leant = shapes.moved([0, 0, 0], { leanRad: 0.2 });
  leant.box(around(0, 8 * cm), [-cm, 0], [0, 20 * cm], IRON);
  leant.panel(around(0, 6.8 * cm), 0.2 * cm, [1.2 * cm, 18.8 * cm], LINEN);
  leant.panel(around(0, 4.5 * cm), 0.4 * cm, [4 * cm, 16 * cm], 0x7fa3b8);
}

/** A flat screen whose glass is at `y`. It is dark with a reflection, or shows a landscape. */
export function addScreen(shapes: Shapes, xs: Span, ys: Span, zs: Span, isOn: boolean, bezel: Rgb = 0x17181a): void {
  const edgeM = Math.min(xs[1] - xs[0], zs[1] - zs[0]) / 32;
  const layerM = Math.min(0.002, (ys[1] - ys[0]) / 4);
  const glassXs = inset(xs, edgeM);
  const glassZs = inset(zs, edgeM);
  const paint = (layer: number, glow: Rgb, ...shares: Span[]): void =>
    shapes.face(shares.map(([u, v]) => [along(glassXs, 1 - u), ys[1] - (2 - layer) * layerM, along(glassZs, v)]), {
      glow,
    });
  shapes.box(xs, [ys[0], ys[1] - 3 * layerM], zs, bezel);
  if (isOn) {
    paint(0, 0x74b4ea, [0, 0.3], [1, 0.3], [1, 1], [0, 1]);
    paint(0, 0x2c72ad, [0, 0], [1, 0], [1, 0.3], [0, 0.3]);
    paint(1, 0x5d7391, [0.3, 0.3], [1, 0.3], [1, 0.45], [0.68, 0.78]);
    paint(2, 0x3d7f4d, [0, 0.3], [0.58, 0.3], [0.2, 0.6], [0, 0.5]);
  } else {
    paint(2, 0x262b33, [0, 0], [0.25, 0], [0.55, 1], [0, 1]);
    paint(2, 0x14161b, [0.25, 0], [1, 0], [1, 1], [0.55, 1]);
  }
}

/** 32 cm by 32, open. */
export function addLaptop(shapes: Shapes, cm: number): void {
  shapes.box(around(0, 16 * cm), around(0, 11 * cm), [0, 1.5 * cm], STEEL);
  addMat(shapes, around(0, 14 * cm), [-9 * cm, 3 * cm], 1.7 * cm, IRON);
  const lid = shapes.moved([0, -11 * cm, cm], { leanRad: 0.22 });
  addScreen(lid, around(0, 16 * cm), [-0.5 * cm, 0.7 * cm], [0, 22 * cm], true);
}

/** 54 cm wide, with a keyboard that reaches 36 cm before it. */
export function addMonitor(shapes: Shapes, cm: number, isOn: boolean): void {
  shapes.box(around(0, 11 * cm), around(0, 8 * cm), [0, 1.5 * cm], IRON);
  shapes.box(around(0, 2.5 * cm), [-4 * cm, -cm], [1.5 * cm, 25 * cm], IRON);
  addScreen(shapes, around(0, 27 * cm), [-cm, 2 * cm], [11 * cm, 44 * cm], isOn);
  shapes.box(around(0, 20 * cm), [23 * cm, 36 * cm], [0, 2 * cm], 0x3b3d42);
}

/** A row of upright books, each of which is little more than its spine. It stands from `zs[0]`, no higher than `zs[1]`. */
export function addBookRow({ shapes, random }: Frame, xs: Span, ys: Span, zs: Span, spineM: number): void {
  let x = xs[0];
  let lastZ = zs[0];
  let color = 0;
  while (x < xs[1]) {
    const endX = Math.min(xs[1], x + spineM * (0.6 + 0.8 * random()));
    const z = along(zs, 0.7 + 0.3 * random());
    color = toned(pickOne(random, BOOK_COLORS), 0.85 + 0.25 * random());
    shapes.panel([x, endX], ys[1], [zs[0], z], color);
    if (x === xs[0]) addFlank(shapes, -1, x, ys, [zs[0], z], color);
    x = endX;
    lastZ = z;
  }
  addFlank(shapes, 1, x, ys, [zs[0], lastZ], color);
}
