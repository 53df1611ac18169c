import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import { CHROME, PORCELAIN, spaced, stretched } from "./design.ts";
import { around, IRON, STEEL } from "./parts.ts";
import type { Kind, Piece } from "./piece.ts";
import type { Shapes, Span } from "./shapes.ts";

const SHARED = { colors: ["white", "white", "grey", "grey", "black", "red"], matches: "kitchen appliances" } as const;
const GLASS = 0x15171b;
const DISPLAY = { glow: 0x62d4f0 };

/** Metal that stands out from a colour. */
function trimOn(color: Rgb): Rgb {
  return (color >> 8 & 255) > 190 ? 0x6f767d : 0xdfe3e7;
}

function addOvenDoor(shapes: Shapes, [low, high]: Span, color: Rgb): void {
  shapes.panel(around(0, 0.29), 0.264, [low, high], color);
  shapes.panel(around(0, 0.235), 0.266, [low + 0.04, high - 0.09], GLASS);
  shapes.panel(around(0, 0.19), 0.268, [low + 0.07, high - 0.12], { glow: 0x4a3826 });
  const racksM = spaced([low + 0.07, high - 0.12], high - low > 0.4 ? 2 : 1);
  for (const z of racksM) shapes.panel(around(0, 0.19), 0.27, around(z, 0.004), CHROME);
  shapes.box(around(0, 0.25), [0.27, 0.3], around(high - 0.045, 0.011), trimOn(color));
}

function addHob(shapes: Shapes, style: number): void {
  shapes.box(around(0, 0.3), [-0.3, 0.28], [0.875, 0.9], IRON);
  for (const x of [-0.145, 0.145]) {
    for (const y of [-0.11, 0.14]) {
      shapes.lathe([x, y], [[0.05, 0.9], [0.05, 0.92]], CHROME, { sides: 6, caps: "none" });
      shapes.lathe([x, y], [[0.11, 0.92], [0.11, 0.935]], IRON, { sides: 8 });
    }
  }
  const pot = [STEEL, 0xc23a2c, 0xb9713f, STEEL][style];
  const profile = [[0.105, 0.935], [0.11, 1.06], [0.02, 1.085]] as const;
  shapes.lathe([0.145, -0.09], profile, pot, { sides: 10, caps: "none" });
  shapes.box(around(0.145, 0.018), around(-0.09, 0.018), [1.08, 1.11], IRON);
  shapes.box(around(0.145, 0.145), around(-0.09, 0.025), [1.025, 1.04], IRON);
  shapes.lathe([-0.145, 0.14], [[0.09, 0.935], [0.12, 0.985]], 0x45474b, { sides: 10, caps: "last" });
  shapes.pipe([[-0.03, 0.16, 0.975], [0.14, 0.25, 1]], 0.012, IRON);
}

function buildStove({ shapes, color, style, isLaden }: Piece): void {
  shapes.box(around(0, 0.28), [-0.28, 0.22], [0, 0.05], IRON);
  shapes.box(around(0, 0.298), [-0.3, 0.26], [0.05, 0.875], color);
  shapes.panel(around(0, 0.295), 0.262, [0.055, 0.76], toned(color, 0.4));
  const doors: Span[] = style === 2 ? [[0.06, 0.44], [0.45, 0.75]] : [[style === 3 ? 0.06 : 0.21, 0.75]];
  for (const door of doors) addOvenDoor(shapes, door, color);
  if (style < 2) {
    shapes.panel(around(0, 0.29), 0.264, [0.06, 0.2], color);
    shapes.panel(around(0, 0.16), 0.266, [0.16, 0.175], trimOn(color));
  }
  for (const x of spaced(around(0, 0.28), style % 2 ? 4 : 5)) {
    shapes.disc([x, 0.263, 0.817], 0.032, STEEL);
    shapes.disc([x, 0.275, 0.817], 0.023, IRON);
  }
  addHob(shapes, style);
  if (style < 2) {
    shapes.box(around(0, 0.298), [-0.3, -0.24], [0.9, 1.1], color);
    shapes.panel(around(0, 0.1), -0.238, [1, 1.07], GLASS);
    shapes.panel(around(0, 0.035), -0.236, [1.02, 1.05], DISPLAY);
    for (const x of [-0.23, -0.16, 0.16, 0.23]) shapes.disc([x, -0.238, 1.035], 0.022, trimOn(color));
  }
  if (style === 0 || isLaden) return;
  shapes.box(around(0, 0.3), [-0.3, -0.296], [style === 1 ? 1.1 : 0.9, 1.58], STEEL);
  const [canopy, flue] = [[around(0, 0.3), [-0.3, 0.2]], [around(0, 0.12), [-0.3, -0.08]]] as const;
  const levels = [1.58, 1.63, 1.82, 2.2].map((z, i) => [...i < 2 ? canopy : flue, z, 0.01] as const);
  shapes.column(levels, style === 3 ? color : STEEL, "both", 1);
}

/** Each style's doors: across, and up. */
const FRIDGE_DOORS: readonly (readonly (readonly [Span, Span])[])[] = [
  [[[-0.35, 0.35], [0.07, 1.22]], [[-0.35, 0.35], [1.24, 1.8]]],
  [[[-0.35, 0.35], [0.07, 0.68]], [[-0.35, 0.35], [0.7, 1.8]]],
  [[[-0.35, 0.02], [0.07, 1.8]], [[0.032, 0.35], [0.07, 1.8]]],
  [[[-0.35, 0.35], [0.07, 0.62]], [[-0.35, -0.006], [0.64, 1.8]], [[0.006, 0.35], [0.64, 1.8]]],
];

/** Each style's handles, from end to end, as x and z. */
const FRIDGE_HANDLES = [
  [[0.28, 0.72, 0.28, 1.17], [0.28, 1.29, 0.28, 1.56]],
  [[0.28, 0.33, 0.28, 0.63], [0.28, 0.76, 0.28, 1.25]],
  [[-0.02, 0.6, -0.02, 1.45], [0.07, 0.6, 0.07, 1.45]],
  [[-0.045, 0.78, -0.045, 1.5], [0.045, 0.78, 0.045, 1.5], [-0.27, 0.54, 0.27, 0.54]],
];

function buildFridge({ shapes, color, style, random }: Piece): void {
  const y = 0.295;
  shapes.box(around(0, 0.33), [-0.32, 0.25], [0, 0.06], IRON);
  shapes.box(around(0, 0.348), [-0.34, 0.205], [0.06, 1.795], color);
  shapes.box(around(0, 0.34), [0.205, 0.222], [0.06, 1.785], 0x3a3c40);
  for (const [xs, zs] of FRIDGE_DOORS[style]) {
    shapes.column(zs.map((z) => [xs, [0.222, y], z, 0.025]), toned(color, 1.04), "both", 1);
  }
  for (const [x0, z0, x1, z1] of FRIDGE_HANDLES[style]) {
    shapes.pipe([[x0, y, z0], [x0, 0.326, z0], [x1, 0.326, z1], [x1, y, z1]], 0.014, trimOn(color));
  }
  if (style > 0) {
    const x = style === 1 ? -0.02 : 0.21;
    shapes.panel(around(x, 0.095), y + 0.002, [0.98, 1.33], trimOn(color));
    shapes.panel(around(x, 0.083), y + 0.004, [1.01, 1.318], GLASS);
    shapes.panel(around(x, 0.05), y + 0.006, [1.26, 1.29], DISPLAY);
    shapes.panel(around(x, 0.02), y + 0.006, [1.1, 1.2], CHROME);
  }
  shapes.panel([-0.28, -0.17], y + 0.002, [1.71, 1.73], trimOn(color));
  [0xd9402f, 0x3778c9, 0xf0c330].slice(0, style < 2 ? 3 : 2).forEach((magnet, i) => {
    const x = -0.23 + 0.04 * random();
    const z = (style === 0 ? [1.55, 1.1, 0.88] : [1.58, 1.35, 1.1])[i];
    shapes.panel(around(x, 0.05), y + 0.002, [z - 0.13, z + 0.01], i === 1 ? 0xf7eb9c : PORCELAIN);
    shapes.disc([x, y + 0.004, z], 0.017, magnet);
  });
}

function buildMicrowave({ shapes, color, style }: Piece): void {
  shapes.box(around(0, 0.22), around(0, 0.15), [0, 0.012], IRON);
  shapes.box(around(0, 0.25), [-0.19, 0.17], [0.012, 0.3], color);
  shapes.panel([-0.1, 0.23], 0.172, style < 2 ? [0.04, 0.27] : [0.07, 0.24], GLASS);
  shapes.panel([-0.06, 0.19], 0.174, [0.09, 0.22], 0x44474c);
  shapes.box([-0.128, -0.112], [0.17, 0.19], [0.05, 0.26], trimOn(color));
  shapes.panel([-0.235, -0.145], 0.172, [0.23, 0.275], GLASS);
  shapes.panel([-0.22, -0.16], 0.174, [0.243, 0.262], DISPLAY);
  const isDialled = style % 2 === 1;
  for (const z of spaced([0.04, 0.21], isDialled ? 2 : 4)) {
    for (const x of spaced([-0.235, -0.145], isDialled ? 1 : 3)) {
      shapes.disc([x, 0.172, z], isDialled ? 0.028 : 0.01, trimOn(color));
    }
  }
}

export const APPLIANCES: Readonly<Record<string, Kind>> = {
  "stove": stretched({ ...SHARED, sizeM: [0.6, 0.6, 0.9], build: buildStove }),
  "fridge": stretched({ ...SHARED, sizeM: [0.7, 0.68, 1.8], build: buildFridge }),
  "microwave": stretched({ ...SHARED, sizeM: [0.5, 0.38, 0.3], build: buildMicrowave }),
};
