import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import { CHROME, PORCELAIN, spaced, stretched } from "./design.ts";
import { around, BRASS, IRON, OAK, STEEL } from "./parts.ts";
import type { Kind, Piece } from "./piece.ts";
import type { Level, Shapes } from "./shapes.ts";

const SUITE = { colors: ["white", "white", "white", "white", "white", "beige", "pink"], matches: "bathroom" } as const;
const TAPS = [CHROME, BRASS, IRON, CHROME];
const TILES = [0x9cc4d4, 0xa9c7b5, 0xb4b8bd, 0x7fa6c9];
const WATER = 0x9fd3e8;
const GLASS = 0xcfe6ec;

/** A level of a column that is centred on the piece. */
function centred(xReachM: number, yReachM: number, z: number, cornerM: number): Level {
  return [around(0, xReachM), around(0, yReachM), z, cornerM];
}

function buildToilet({ shapes, color, style }: Piece): void {
  const bowl = (
    reachM: number,
    backM: number,
    frontM: number,
    z: number,
  ): Level => [around(0, reachM), [backM, frontM], z, reachM];
  const seat = style === 1 ? 0xa06a38 : toned(color, 1.04);
  const foot = style === 2
    ? [bowl(0.14, -0.3, 0.22, 0), bowl(0.17, -0.28, 0.29, 0.26)]
    : [bowl(0.13, -0.28, 0.2, 0), bowl(0.1, -0.26, 0.14, 0.14), bowl(0.165, -0.2, 0.28, 0.28)];
  shapes.column([...foot, bowl(0.19, -0.17, 0.33, 0.39)], color, "none", 3);
  shapes.column([bowl(0.18, -0.16, 0.32, 0.39), bowl(0.18, -0.16, 0.32, 0.4)], toned(color, 0.45), "none", 3);
  const rim = [bowl(0.2, -0.17, 0.34, 0.4), bowl(0.195, -0.165, 0.335, 0.428)];
  const hole = bowl(0.125, -0.07, 0.265, 0.428);
  shapes.column([...rim, hole], seat, "none", 3);
  shapes.column([hole, bowl(0.07, 0, 0.18, 0.3)], toned(color, 0.66), "last", 3);
  shapes.box(around(0, 0.12), [-0.32, -0.14], [0.2, 0.41], color);
  const cornerM = style === 2 ? 0.015 : 0.05;
  const tank = (reachM: number, frontM: number, z: number): Level => [around(0, reachM), [-0.34, frontM], z, cornerM];
  shapes.column([tank(0.17, -0.18, 0.41), tank(0.19, -0.165, 0.735)], color, "none", 1);
  shapes.column([tank(0.2, -0.155, 0.742), tank(0.2, -0.155, 0.78)], toned(color, 1.04), "both", 1);
  shapes.box(around(0, 0.175), [-0.33, -0.175], [0.73, 0.745], toned(color, 0.5));
  if (style === 2) shapes.disc([0, -0.164, 0.68], 0.028, CHROME);
  else shapes.box([0.09, 0.17], [-0.17, -0.145], [0.68, 0.698], TAPS[style]);
  if (style % 2) {
    const raised = shapes.moved([0, -0.125, 0.43], { leanRad: Math.PI / 2 + 0.03 });
    raised.column([bowl(0.17, 0, 0.35, -0.012), bowl(0.17, 0, 0.35, 0.008)], seat, "both", 3);
  } else {
    shapes.lathe([-0.09, -0.25], [[0.052, 0.78], [0.052, 0.88]], PORCELAIN, { sides: 8, caps: "last" });
  }
}

/** Tiles on the wall behind a piece. */
function addTiles(shapes: Shapes, reachM: number, backM: number, [low, high]: readonly number[], tile: Rgb): void {
  const y = backM + 0.004;
  const grout = toned(tile, 1.15);
  shapes.box(around(0, reachM), [backM, y], [low, high], tile);
  for (let z = low + 0.2; z < high - 0.05; z += 0.2) {
    shapes.panel(around(0, reachM), y + 0.002, around(z, 0.004), grout);
  }
  for (const x of spaced(around(0, reachM), Math.round(reachM / 0.11))) {
    shapes.panel(around(x, 0.004), y + 0.002, [low, high], grout);
  }
}

/** A spout and two handles, about the foot of the spout. */
function addTaps(shapes: Shapes, riseM: number, metal: Rgb): void {
  shapes.pipe(
    [[0, 0, 0], [0, 0, riseM - 0.04], [0, 0.05, riseM], [0, 0.13, riseM], [0, 0.16, riseM - 0.05]],
    0.017,
    metal,
  );
  for (const x of [-0.1, 0.1]) {
    shapes.pipe([[x, 0, 0], [x, 0, 0.06]], 0.016, metal);
    shapes.box(around(x, 0.032), around(0, 0.014), [0.06, 0.078], metal);
  }
}

function buildBathtub({ shapes, color, style }: Piece): void {
  const isBuiltIn = style % 2 === 0;
  const cornerM = isBuiltIn ? 0.03 : 0.36;
  const rim = [centred(0.85, 0.38, 0.535, cornerM), centred(0.85, 0.38, 0.58, cornerM)];
  const mouth = centred(0.77, 0.31, 0.58, isBuiltIn ? 0.24 : 0.3);
  const outside = [
    [centred(0.83, 0.36, 0, cornerM), centred(0.83, 0.36, 0.535, cornerM)],
    [centred(0.55, 0.2, 0.11, 0.2), centred(0.72, 0.31, 0.22, 0.3), centred(0.81, 0.345, 0.535, 0.33)],
    [centred(0.84, 0.365, 0, cornerM), centred(0.84, 0.365, 0.535, cornerM)],
    [centred(0.66, 0.27, 0, 0.26), centred(0.77, 0.34, 0.22, 0.33), centred(0.83, 0.365, 0.535, 0.35)],
  ][style];
  shapes.column(outside, toned(color, 0.97), "none", 3);
  shapes.column([...rim, mouth], toned(color, 1.04), "none", 3);
  const waterline = centred(0.74, 0.29, 0.49, 0.24);
  shapes.column([mouth, waterline], toned(color, 0.84), "none", 3);
  shapes.column([waterline, centred(0.7, 0.25, 0.49, 0.2)], WATER, "last", 3);
  if (style === 0) {
    for (const x of [-0.4, 0.4]) {
      shapes.panel(around(x, 0.35), 0.362, [0.09, 0.45], toned(color, 0.9));
    }
  }
  for (const x of style === 1 ? [-0.55, 0.55] : []) {
    for (const y of [-0.22, 0.22]) shapes.pipe([[1.08 * x, 1.25 * y, 0.012], [x, y, 0.2]], 0.03, TAPS[style]);
  }
  addTiles(shapes, 0.85, -0.38, [isBuiltIn ? 0.58 : 0, 1.2], TILES[style]);
  addTaps(shapes.moved([0.8, 0, 0.58], { turnRad: Math.PI / 2 }), 0.22, TAPS[style]);
  if (isBuiltIn) addShowerHead(shapes.moved([0.5, -0.35, 0]), 0.75, TAPS[style]);
}

/** A mixer, a riser and a rose, about the wall under them. */
function addShowerHead(shapes: Shapes, mixerM: number, metal: Rgb): void {
  shapes.pipe([[0, 0, mixerM], [0, 0, 1.85], [0, 0.08, 1.92], [0, 0.3, 1.9], [0, 0.3, 1.84]], 0.014, metal);
  shapes.lathe([0, 0.3], [[0.12, 1.8], [0.12, 1.815], [0.02, 1.85]], metal, { sides: 10 });
  shapes.box(around(0, 0.12), [-0.02, 0.04], around(mixerM, 0.025), metal);
  const hose = [[0.06, 0.03, mixerM], [0.1, 0.04, mixerM - 0.14], [0.19, 0.03, mixerM - 0.1], [
    0.2,
    0.01,
    mixerM + 0.45,
  ]] as const;
  shapes.pipe(hose, 0.008, metal);
  shapes.disc([0.2, 0.03, mixerM + 0.48], 0.045, metal);
}

/** Nothing is see-through, so clear glass is told by its frame and its glints, above a frosted band. */
function addGlass(side: Shapes, style: number, color: Rgb): void {
  const y = 0.435;
  const topM = style === 2 ? 0.95 : 0.6;
  side.sheet([[-0.43, y, 0.14], [0.43, y, 0.14], [0.43, y, topM], [-0.43, y, topM]], style === 2 ? color : GLASS);
  for (const [x, z, widthM] of [[0.3, 1.25, 0.025], [0.32, 1.15, 0.01]]) {
    side.face([[x, y, z], [x - 0.2, y, z + 0.3], [x - 0.2, y, z + 0.3 + 2 * widthM], [x, y, z + 2 * widthM]], {
      glow: 0xf2fafc,
    });
  }
  side.pipe([[-0.435, y, 1.985], [0.435, y, 1.985]], 0.015, TAPS[style]);
}

function buildShower({ shapes, color, style }: Piece): void {
  const metal = TAPS[style];
  shapes.box(around(0, 0.45), around(0, 0.45), [0, 0.14], color);
  addTiles(shapes, 0.45, -0.45, [0.14, 2], toned(color, 0.92));
  addShowerHead(shapes.moved([-0.05, -0.42, 0]), 1.05, style === 0 ? 0x6f767d : metal);
  for (const x of [-0.435, 0.435]) {
    for (const y of [-0.43, 0.435]) shapes.pipe([[x, y, 0.14], [x, y, 2]], 0.015, metal);
  }
  for (const turnRad of [-Math.PI / 2, Math.PI / 2]) addGlass(shapes.moved([0, 0, 0], { turnRad }), style, color);
  addGlass(shapes, style, color);
  if (style !== 1) {
    shapes.pipe([[-0.12, 0.435, 0.14], [-0.12, 0.435, 1.98]], 0.011, metal);
    return shapes.pipe([[-0.19, 0.438, 0.9], [-0.19, 0.438, 1.2]], 0.012, metal);
  }
  for (let fold = 0; fold < 8; fold++) {
    const [x0, x1] = [-0.42 + 0.04 * fold, -0.38 + 0.04 * fold];
    const [y0, y1] = fold % 2 ? [0.38, 0.43] : [0.43, 0.38];
    shapes.sheet([[x0, y0, 0.2], [x1, y1, 0.2], [x1, y1, 1.96], [x0, y0, 1.96]], toned(color, fold % 2 ? 1 : 0.88));
  }
}

function addVanity({ shapes, color, style }: Piece, topM: number): void {
  const y = 0.21;
  shapes.box(around(0, 0.27), [-0.23, 0.16], [0, 0.08], toned(color, 0.5));
  shapes.box(around(0, 0.29), [-0.23, y], [0.08, topM], color);
  if (style === 2) {
    shapes.panel(around(0, 0.29), y + 0.002, around(0.38, 0.004), toned(color, 0.5));
    for (const z of [0.31, 0.6]) shapes.panel(around(0, 0.12), y + 0.002, around(z, 0.008), TAPS[style]);
    return;
  }
  shapes.panel(around(0, 0.004), y + 0.002, [0.08, topM], toned(color, 0.5));
  for (const side of [-1, 1]) {
    shapes.panel(around(side * 0.15, 0.095), y + 0.002, [0.14, topM - 0.07], toned(color, 0.9));
    shapes.panel(around(side * 0.028, 0.007), y + 0.004, [0.45, 0.58], TAPS[style]);
  }
}

function buildWashbasin(piece: Piece): void {
  const { shapes, color, style } = piece;
  const isPedestal = style === 1;
  const isVessel = style === 2;
  const china = isPedestal ? color : PORCELAIN;
  if (isPedestal) shapes.lathe([0, -0.04], [[0.15, 0], [0.09, 0.1], [0.09, 0.66]], color, { sides: 10, caps: "none" });
  else addVanity(piece, 0.69);
  if (!isPedestal) shapes.box(around(0, 0.3), around(0, 0.23), [0.69, 0.715], isVessel ? OAK : 0x6d7075);
  const [xReachM, yReachM, cornerM] =
    [[0.27, 0.21, 0.05], [0.3, 0.23, 0.17], [0.22, 0.2, 0.2], [0.28, 0.21, 0.14]][style];
  const foot = style === 0 ? centred(0.25, 0.19, 0.715, 0.05) : centred(0.12, 0.11, isPedestal ? 0.64 : 0.715, 0.1);
  const mouth: Level = [around(0, xReachM - 0.025), [0.07 - yReachM, yReachM - 0.025], 0.85, cornerM];
  const belly = centred(xReachM - 0.015, yReachM - 0.015, 0.78, cornerM);
  shapes.column([foot, belly, centred(xReachM, yReachM, 0.85, cornerM), mouth], china, "none");
  shapes.column([mouth, centred(0.1, 0.08, 0.77, 0.08)], toned(china, 0.75), "last");
  addTaps(shapes.moved([0, 0.035 - yReachM, 0.85], { turnRad: 0.15 }), 0.17, TAPS[style]);
  if (piece.isLaden) return;
  if (isVessel) {
    shapes.disc([0, -0.226, 1.42], 0.29, IRON);
    shapes.disc([0, -0.224, 1.42], 0.275, { glow: GLASS });
  } else {
    shapes.box(around(0, 0.27), [-0.23, -0.224], [1.12, 1.78], TAPS[style] === CHROME ? STEEL : TAPS[style]);
    shapes.panel(around(0, 0.25), -0.222, [1.14, 1.76], { glow: GLASS });
  }
  shapes.face([[0.16, -0.22, 1.36], [-0.02, -0.22, 1.6], [0.03, -0.22, 1.6], [0.16, -0.22, 1.43]], { glow: 0xf2fafc });
}

export const BATHROOM: Readonly<Record<string, Kind>> = {
  "toilet": stretched({ ...SUITE, sizeM: [0.4, 0.68, 0.78], build: buildToilet }),
  "bathtub": stretched({ ...SUITE, sizeM: [1.7, 0.76, 0.58], build: buildBathtub }),
  "shower": stretched({ ...SUITE, sizeM: [0.9, 0.9, 2], build: buildShower }),
  "washbasin": stretched({ ...SUITE, sizeM: [0.6, 0.46, 0.85], build: buildWashbasin }),
};
