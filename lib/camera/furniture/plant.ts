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

/** Places along a leaf's rib, each with the share of its width there. */
const LEAF_EDGE = [[0.12, 0.7], [0.38, 1], [0.7, 0.7]] as const;

/** A place in a leaf's upright plane: out from the stem, and up. */
type Place = readonly [outM: number, z: number];

/** How one leaf differs from the next. */
interface Leaf {
  readonly green: Rgb;
  readonly rollRad: number;
}

/** A pointed leaf, folded along its rib. It is rolled about the rib by `rollRad`, so that its face shows from the side. */
function addLeaf(shapes: Shapes, [y0, z0]: Place, [y1, z1]: Place, halfWidthM: number, { green, rollRad }: Leaf): void {
  const lengthM = Math.hypot(y1 - y0, z1 - z0);
  const along = (share: number, acrossM: number): Vector => {
    const foldM = 0.3 * Math.abs(acrossM);
    const x = acrossM * Math.cos(rollRad) - foldM * Math.sin(rollRad);
    const lift = (acrossM * Math.sin(rollRad) + foldM * Math.cos(rollRad)) / lengthM;
    return [x, y0 + share * (y1 - y0) - lift * (z1 - z0), z0 + share * (z1 - z0) + lift * (y1 - y0)];
  };
  for (const side of [-1, 1]) {
    const edge = LEAF_EDGE.map(([share, width]) => along(share, side * width * halfWidthM));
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
type Foliage = (shapes: Shapes, share: number, leaf: Leaf) => void;

/** A rubber plant, a snake plant, a dragon tree and a fig, with how many leaves each has and its trunk's height. */
const SPECIES: readonly (readonly [count: number, trunkM: number, Foliage])[] = [
  [36, 0.9, (shapes, share, leaf) => {
    const z = 0.3 + 0.6 * share;
    addLeaf(shapes, [0.02, z], [REACH_M * (1 - 0.3 * share ** 6), z + 0.1 + 0.1 * share], 0.07, leaf);
  }],
  [30, 0, (shapes, share, { green }) => {
    const tipM = 0.62 + 0.48 * Math.sqrt(share);
    const outM = REACH_M * (1 - 0.8 * share ** 4);
    addBlade(shapes, [[0.45 * outM, SOIL_M], [0.8 * outM, 0.72 * tipM], [outM, tipM]], 0.045, green);
  }],
  [52, 0.84, (shapes, share, { green }) => {
    const z = 0.32 + 0.52 * share;
    const outM = REACH_M * (1 - 0.5 * share ** 10);
    addBlade(shapes, [[0, z], [0.7 * outM, z + 0.18], [outM, z + 0.04 + 0.22 * share ** 3]], 0.04, green);
  }],
  [42, 0.98, (shapes, share, leaf) => {
    const z = 0.48 + 0.5 * share;
    const outM = REACH_M * (1 - 0.3 * share ** 6);
    addLeaf(shapes, [0.12 * outM, z], [outM, z - 0.12 + 0.24 * share ** 2], 0.07, leaf);
  }],
];

/** A green plant has a pot of its style. Any other colour is its pot's. */
function buildPlant({ shapes, color, style, random }: Piece): void {
  const isGreen = COLORS.green.some((green) => green === color);
  const pot = [
    [[0.16, 0], [0.2, 0.26], [0.215, 0.26], [0.215, 0.32]],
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
    const green = toned(isGreen ? color : COLORS.green[0], 0.75 + 0.65 * random());
    const rollRad = 2.4 * (random() - 0.5);
    addFoliage(shapes.moved([0, 0, 0], { turnRad }), Math.max(0, i - 3) / (count - 4), { green, rollRad });
  }
}

export const PLANT = stretched({
  sizeM: [2 * REACH_M, 2 * REACH_M, TOP_M],
  colors: ["green"],
  isRound: true,
  build: buildPlant,
});
