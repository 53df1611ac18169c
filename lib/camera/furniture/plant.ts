import { TURN_RAD } from "../../geometry/mod.ts";
import { COLORS, toned } from "../colors.ts";
import type { Rgb, Vector } from "../mesh.ts";
import { stretched } from "./design.ts";
import type { Piece } from "./piece.ts";
import type { Shapes } from "./shapes.ts";

const REACH_M = 0.22;
const TOP_M = 1.1;
const SOIL_M = 0.3;
const POTS = [0xbf6a42, 0xefede8, 0x55585c, 0xcdb48a];
const BARK = 0x6b4c2e;
/** Leaves that follow each other by this angle never line up. */
const GOLDEN_RAD = 2.39996;

/** A place in a leaf's upright plane: out from the stem, and up. */
type Place = readonly [outM: number, z: number];

/** A pointed leaf, folded along its rib so that it shows from every side. */
function addLeaf(shapes: Shapes, [y0, z0]: Place, [y1, z1]: Place, halfWidthM: number, green: Rgb): void {
  const along = (share: number, x: number): Vector => {
    const y = y0 + share * (y1 - y0);
    return [x, y, z0 + share * (z1 - z0) + 0.5 * Math.abs(x)];
  };
  for (const side of [-1, 1]) {
    const edge = [along(0.25, side * halfWidthM), along(0.65, side * 0.9 * halfWidthM)];
    shapes.sheet([along(0, 0), ...edge, along(1, 0)], toned(green, side < 0 ? 0.85 : 1.1));
  }
}

/** A long blade that bends through several places, widest in its middle. */
function addBlade(shapes: Shapes, places: readonly Place[], halfWidthM: number, green: Rgb): void {
  const edge = (i: number, side: number): Vector => [side * halfWidthM * (i === 0 ? 0.4 : 1), ...places[i]];
  for (let i = 1; i < places.length; i++) {
    const far: Vector[] = i === places.length - 1 ? [[0, ...places[i]]] : [edge(i, 1), edge(i, -1)];
    shapes.sheet([edge(i - 1, -1), edge(i - 1, 1), ...far], green);
  }
}

/** Adds one of a plant's leaves. `share` runs from 0 for the lowest and outermost to 1 for the topmost. */
type Foliage = (shapes: Shapes, share: number, green: Rgb) => void;

/** A rubber plant, a snake plant, a dragon tree and a fig, with how many leaves each has and its trunk's height. */
const SPECIES: readonly (readonly [count: number, trunkM: number, Foliage])[] = [
  [28, 0.92, (shapes, share, green) => {
    const z = 0.4 + 0.5 * share;
    addLeaf(shapes, [0.01, z], [REACH_M * (1 - 0.5 * share ** 4), z + 0.07 + 0.13 * share], 0.075, green);
  }],
  [24, 0, (shapes, share, green) => {
    const tipM = 0.68 + 0.42 * share;
    const outM = REACH_M * (1 - 0.7 * share);
    addBlade(shapes, [[0.4 * outM, SOIL_M], [0.7 * outM, 0.7 * tipM], [outM, tipM]], 0.045, green);
  }],
  [34, 0.8, (shapes, share, green) => {
    const z = 0.45 + 0.36 * share;
    const outM = REACH_M * (1 - 0.6 * share ** 4);
    addBlade(shapes, [[0, z], [0.6 * outM, z + 0.17], [outM, z + 0.06 + 0.23 * share ** 2]], 0.032, green);
  }],
  [34, 0.98, (shapes, share, green) => {
    const z = 0.6 + 0.38 * share;
    const outM = REACH_M * (1 - 0.6 * share ** 3);
    addLeaf(shapes, [0.12 * outM, z], [outM, z - 0.14 + 0.26 * share], 0.07, green);
  }],
];

/** A green plant has a pot of its style. Any other colour is its pot's. */
function buildPlant({ shapes, color, style, random }: Piece): void {
  const isGreen = COLORS.green.some((green) => green === color);
  const pot = [
    [[0.13, 0], [0.18, 0.26], [0.195, 0.26], [0.195, 0.32]],
    [[0.17, 0], [0.18, 0.32]],
    [[0.14, 0], [0.2, 0.32]],
    [[0.13, 0], [0.2, 0.16], [0.17, 0.32]],
  ] as const;
  const lip = [[0.155, 0.32], [0.155, SOIL_M]] as const;
  shapes.lathe([0, 0], [...pot[style], lip[0]], isGreen ? POTS[style] : color, { sides: 12, caps: "none" });
  shapes.lathe([0, 0], lip, 0x3b2a1d, { sides: 12, caps: "last" });
  const [count, trunkM, addFoliage] = SPECIES[style];
  if (trunkM > 0) shapes.pipe([[0, 0, SOIL_M], [0, 0, trunkM]], 0.014, BARK);
  for (let i = 0; i < count; i++) {
    // The first four reach the sides of the outline.
    const turnRad = i < 4 ? i * TURN_RAD / 4 : i * GOLDEN_RAD;
    const green = toned(isGreen ? color : COLORS.green[0], 0.8 + 0.45 * random());
    addFoliage(shapes.moved([0, 0, 0], { turnRad }), Math.max(0, i - 3) / (count - 4), green);
  }
}

export const PLANT = stretched({
  sizeM: [2 * REACH_M, 2 * REACH_M, TOP_M],
  colors: ["green"],
  isRound: true,
  build: buildPlant,
});
