import { COLORS, toned } from "../colors.ts";
import { CARDBOARD, CHROME, PORCELAIN, spaced, stretched } from "./design.ts";
import { around, BRASS, IRON, OAK, STEEL } from "./parts.ts";
import type { Kind, Piece } from "./piece.ts";
import { PLANT } from "./plant.ts";
import type { Ring, Shapes } from "./shapes.ts";

const SHADES = ["white", "beige", "yellow", "red", "green", "blue"] as const;
const STANDS = [IRON, BRASS, OAK, CHROME];
const BULB = { glow: 0xfff3cf };
const ROUND = { sides: 12, caps: "last" } as const;

/** A lit shade 0.34 m across, from a height up. */
function addShade({ shapes, color, style }: Piece, lowM: number, highM: number): void {
  const middleM = (lowM + highM) / 2;
  const profiles: Ring[][] = [
    [[0.17, lowM], [0.1, highM]],
    [[0.17, lowM], [0.11, middleM], [0.08, highM]],
    [[0.17, lowM], [0.17, highM]],
    [[0.17, lowM], [0.145, middleM], [0.05, highM]],
  ];
  shapes.lathe([0, 0], profiles[style], toned(color, 1.12), ROUND);
  shapes.lathe([0, 0], [[0.01, lowM + 0.01], [0.17, lowM]], BULB, { ...ROUND, caps: "none" });
}

function buildFloorLamp(piece: Piece): void {
  const { shapes, style } = piece;
  const stand = STANDS[style];
  addShade(piece, 1.28, 1.6);
  if (style === 2) {
    for (const rad of [0.5, 2.6, 4.7]) {
      shapes.pipe([[0.15 * Math.cos(rad), 0.15 * Math.sin(rad), 0.003], [0, 0, 1.29]], 0.016, stand);
    }
    return;
  }
  shapes.lathe([0, 0], [[0.17, 0], [0.17, 0.02], [0.02, style === 1 ? 0.09 : 0.035]], stand, ROUND);
  shapes.pipe([[0, 0, 0.03], [0, 0, 1.29]], 0.016, stand);
}

function buildTableLamp(piece: Piece): void {
  const { shapes, style } = piece;
  const stem: Ring[] = [[0.09, 0], [0.09, 0.015], [0.012, 0.03], [0.012, 0.29]];
  const vase: Ring[] = [[0.05, 0], [0.095, 0.1], [0.03, 0.22], [0.012, 0.29]];
  shapes.lathe([0, 0], style % 2 ? stem : vase, style === 0 ? PORCELAIN : STANDS[style], { sides: 8, caps: "none" });
  addShade(piece, 0.28, 0.5);
}

/** A pedal bin, an open bin with a liner, a swing bin and a ribbed can. */
function buildBin({ shapes, color, style }: Piece): void {
  const open = { ...ROUND, caps: "none" } as const;
  if (style === 1) {
    shapes.lathe([0, 0], [[0.12, 0], [0.153, 0.42]], color, open);
    shapes.lathe([0, 0], [[0.156, 0.41], [0.16, 0.48], [0.15, 0.48]], 0xe9ebee, open);
    shapes.lathe([0, 0], [[0.15, 0.48], [0.13, 0.36]], IRON, ROUND);
    shapes.lathe([0.03, 0], [[0.04, 0.38], [0.07, 0.45], [0.03, 0.5]], PORCELAIN, { sides: 5 });
    return;
  }
  shapes.lathe([0, 0], [[style === 0 ? 0.15 : 0.13, 0], [0.15, 0.39]], color, open);
  shapes.lathe([0, 0], [[0.16, 0.38], [0.16, 0.405]], style === 3 ? toned(color, 0.7) : IRON, ROUND);
  const lid: Ring[] = style === 2
    ? [[0.155, 0.405], [0.13, 0.47], [0.06, 0.5]]
    : [[0.155, 0.405], [0.13, 0.44], [0.04, 0.46]];
  shapes.lathe([0, 0], lid, style === 0 ? STEEL : color, ROUND);
  if (style === 0) {
    shapes.lathe([0, 0], [[0.155, 0], [0.155, 0.04]], IRON, open);
    shapes.box(around(0, 0.04), [0.12, 0.154], [0.045, 0.065], STEEL);
  }
  if (style === 2) shapes.box(around(0, 0.06), [0.05, 0.145], [0.42, 0.465], IRON);
  if (style !== 3) return;
  shapes.pipe([[-0.05, 0, 0.45], [-0.04, 0, 0.492], [0.04, 0, 0.492], [0.05, 0, 0.45]], 0.008, IRON);
  for (let rib = 0; rib < 12; rib++) {
    const side = shapes.moved([0, 0, 0], { turnRad: (rib + 0.5) * Math.PI / 6 });
    side.face(
      [[0.008, 0.131, 0.05], [-0.008, 0.131, 0.05], [-0.008, 0.146, 0.34], [0.008, 0.146, 0.34]],
      toned(color, 0.65),
    );
  }
}

/** A carton: taped, lidded, open or strapped. */
function buildBox({ shapes, color: named, style }: Piece): void {
  // Cardboard is a paler brown than wood.
  const color = COLORS.brown.some((brown) => brown === named) ? CARDBOARD : named;
  const [x, y] = [0.246, 0.186];
  const topM = style === 2 ? 0.3 : 0.396;
  const tape = style === 3 ? IRON : toned(color, 1.25);
  shapes.box(around(0, x), around(0, y), [0, topM], color);
  if (style === 1) shapes.box(around(0, 0.25), around(0, 0.19), [0.33, 0.4], toned(color, 1.12));
  for (const middle of [[0], [], [], [-0.13, 0.13]][style]) {
    shapes.box(around(middle, style ? 0.008 : 0.03), around(0, y + 0.003), [style ? 0 : 0.27, 0.4], tape);
  }
  for (let quarter = 0; quarter < 4; quarter++) {
    const side = shapes.moved([0, 0, 0], { turnRad: quarter * Math.PI / 2 });
    const [reachM, outM] = quarter % 2 ? [y, x] : [x, y];
    if (style === 2) {
      const inM = outM - (quarter % 2 ? 0.02 : 0.07);
      side.sheet(
        [[-reachM, outM, topM], [reachM, outM, topM], [reachM - 0.02, inM, 0.4], [0.02 - reachM, inM, 0.4]],
        toned(color, 1.12),
      );
    }
    if (quarter % 2) {
      side.panel(around(0, 0.05), outM + 0.002, [0.23, 0.26], toned(color, 0.3));
      continue;
    }
    side.panel([-0.11, 0.05], outM + 0.002, [0.1, 0.2], PORCELAIN);
    for (const z of [0.13, 0.165]) side.panel([-0.09, 0.03], outM + 0.004, around(z, 0.006), IRON);
    for (const arrowX of [0.165, 0.21]) addArrow(side.moved([arrowX, outM + 0.002, 0.05]));
  }
}

function addArrow(shapes: Shapes): void {
  shapes.panel(around(0, 0.006), 0, [0, 0.05], IRON);
  shapes.face([[0.018, 0, 0.05], [-0.018, 0, 0.05], [0, 0, 0.08]], IRON);
}

/** A case on its long edge: ribbed on wheels, strapped, soft with a pocket, or with metal corners. */
function buildSuitcase({ shapes, color, style }: Piece): void {
  const hasWheels = style % 2 === 0;
  const lowM = hasWheels ? 0.045 : 0;
  const dark = toned(color, 0.55);
  shapes.cushion(around(0, 0.328), around(0, 0.135), [lowM, 0.42], hasWheels ? 0.045 : 0.025, color);
  shapes.moved([0, 0, 0], { leanRad: Math.PI / 2 })
    .column([-0.008, 0.008].map((z) => [around(0, 0.33), [lowM, 0.423], z, 0.03]), IRON, "none", 1);
  shapes.pipe([[-0.08, 0, 0.42], [-0.06, 0, 0.466], [0.06, 0, 0.466], [0.08, 0, 0.42]], 0.014, IRON);
  for (const turnRad of [0, Math.PI]) {
    const side = shapes.moved([0, 0, 0], { turnRad });
    for (const x of hasWheels ? [-0.25, 0.25] : []) side.disc([x, 0.11, 0.03], 0.03, IRON);
    if (style === 0) {
      for (const z of spaced([0.09, 0.38], 5)) side.panel(around(0, 0.27), 0.138, around(z, 0.007), dark);
    }
    if (style === 2) {
      side.panel(around(0, 0.24), 0.137, [0.1, 0.32], toned(color, 0.8));
      side.panel(around(0, 0.22), 0.139, [0.285, 0.295], STEEL);
    }
    for (const x of hasWheels ? [] : [-0.18, 0.18]) {
      if (style === 1) side.panel(around(x, 0.022), 0.137, [0.02, 0.4], 0x3f2817);
      side.panel(around(x, 0.028), 0.139, [0.32, 0.37], style === 1 ? 0xd4af50 : STEEL);
      for (const z of style === 3 ? [0.05, 0.37] : []) side.disc([1.55 * x, 0.138, z], 0.03, STEEL);
    }
  }
}

export const DECOR: Readonly<Record<string, Kind>> = {
  "plant": PLANT,
  "floor lamp": stretched({ sizeM: [0.34, 0.34, 1.6], colors: SHADES, isRound: true, build: buildFloorLamp }),
  "table lamp": stretched({
    sizeM: [0.34, 0.34, 0.5],
    colors: SHADES,
    matches: "table lamps",
    isRound: true,
    build: buildTableLamp,
  }),
  "bin": stretched({
    sizeM: [0.32, 0.32, 0.5],
    colors: ["grey", "black", "white", "green", "blue", "red"],
    isRound: true,
    build: buildBin,
  }),
  "box": stretched({ sizeM: [0.5, 0.38, 0.4], colors: ["brown", "brown", "beige", "white"], build: buildBox }),
  "suitcase": stretched({
    sizeM: [0.66, 0.28, 0.48],
    colors: ["red", "blue", "black", "brown", "green", "purple", "orange"],
    build: buildSuitcase,
  }),
};
