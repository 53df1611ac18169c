import { toned } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import { APPLIANCES } from "./appliances.ts";
import { CHROME, PORCELAIN, spaced, stretched } from "./design.ts";
import { around, BRASS, IRON, OAK, STEEL } from "./parts.ts";
import type { Kind, Piece } from "./piece.ts";
import type { Shapes, Span } from "./shapes.ts";

const UNITS = { colors: ["white", "grey", "beige", "brown", "blue", "green"], matches: "kitchen units" } as const;
const WORKTOPS = [0x3a3b3f, OAK, 0xeceae4, 0x77746f];
const HANDLES = [CHROME, IRON, BRASS, STEEL];
const TOP_M = 0.9;

/** A plinth, a carcass and a worktop. It gives the place of the carcass's front. */
function addCarcass({ shapes, widthM, depthM, color, style }: Piece): number {
  const frontM = depthM / 2 - 0.03;
  shapes.box(around(0, widthM / 2 - 0.004), [0.02 - depthM / 2, frontM - 0.04], [0, 0.1], toned(color, 0.45));
  shapes.box(around(0, widthM / 2 - 0.002), [0.004 - depthM / 2, frontM], [0.1, 0.855], color);
  shapes.box(around(0, widthM / 2), around(0, depthM / 2), [0.855, TOP_M], WORKTOPS[style]);
  return frontM;
}

/** A row of doors and drawers, with dark gaps between them. */
function addFronts({ shapes, widthM, color, style }: Piece, y: number, topM = 0.845): void {
  const count = Math.max(1, Math.round(widthM / 0.45));
  const reachM = widthM / count / 2 - 0.006;
  const hasDrawer = style !== 2 && topM > 0.8;
  shapes.panel(around(0, widthM / 2 - 0.002), y + 0.002, [0.1, 0.855], toned(color, 0.5));
  const addFront = (x: number, [low, high]: Span): void => {
    shapes.panel(around(x, reachM), y + 0.004, [low, high], color);
    if (style % 2 === 0 || high - low < 0.2) return;
    shapes.panel(around(x, reachM - 0.055), y + 0.006, [low + 0.055, high - 0.055], toned(color, 0.88));
  };
  const addHandle = (x: number, z: number, isUpright: boolean): void => {
    if (style === 1) return shapes.disc([x, y + 0.012, z], 0.016, HANDLES[style]);
    shapes.panel(around(x, isUpright ? 0.008 : 0.08), y + 0.012, around(z, isUpright ? 0.07 : 0.008), HANDLES[style]);
  };
  spaced(around(0, widthM / 2), count).forEach((x, i) => {
    const isStack = topM > 0.8 && (style === 2 || (style === 0 && i % 3 === 2));
    const drawers: Span[] = isStack ? [[0.11, 0.39], [0.4, 0.68], [0.69, topM]] : hasDrawer ? [[0.69, topM]] : [];
    for (const drawer of drawers) {
      addFront(x, drawer);
      addHandle(x, drawer[1] - 0.07, false);
    }
    if (isStack) return;
    const doorTopM = hasDrawer ? 0.68 : topM;
    addFront(x, [0.11, doorTopM]);
    addHandle(x + (i % 2 ? -1 : 1) * (reachM - 0.035), doorTopM - 0.11, true);
  });
}

/** Tiles up the wall behind a worktop. */
function addSplashback({ shapes, widthM, depthM, style }: Piece): void {
  const y = 0.004 - depthM / 2;
  const tile = [0xf4f4f0, 0xcfe0dc, 0xb9c6d2, 0xeadfca][style];
  shapes.box(around(0, widthM / 2), [-depthM / 2, y], [TOP_M, 1.14], tile);
  for (const z of [0.98, 1.06]) shapes.panel(around(0, widthM / 2), y + 0.002, around(z, 0.003), toned(tile, 0.8));
}

function addKettle(shapes: Shapes, color: Rgb): void {
  shapes.lathe([0, 0], [[0.08, 0], [0.06, 0.17], [0.015, 0.2]], color, { sides: 8, caps: "last" });
  shapes.pipe([[0.055, 0, 0.17], [0.125, 0, 0.15], [0.08, 0, 0.03]], 0.011, IRON);
  shapes.pipe([[-0.06, 0, 0.1], [-0.11, 0, 0.17]], 0.014, color);
}

function addUtensils(shapes: Shapes, color: Rgb): void {
  shapes.lathe([0, 0], [[0.05, 0], [0.055, 0.14]], color, { sides: 8, caps: "last" });
  for (const x of [-0.05, 0, 0.05]) {
    shapes.panel(around(x * 0.7, 0.006), 0, [0.14, 0.24], OAK);
    shapes.disc([x * 0.8, 0.002, 0.27 - Math.abs(x) / 2], 0.022, OAK);
  }
}

function addFruit(shapes: Shapes, color: Rgb): void {
  shapes.lathe([0, 0], [[0.06, 0], [0.14, 0.07]], color, { sides: 8, caps: "last" });
  [0xd8402c, 0xf09a28, 0x8fbb3c].forEach((fruit, i) => {
    const place = [0.065 * (i - 1), i % 2 ? 0.04 : -0.02] as const;
    shapes.lathe(place, [[0.04, 0.07], [0.04, 0.105], [0.018, 0.13]], fruit, { sides: 6, caps: "last" });
  });
}

function buildCounter(piece: Piece): void {
  const { shapes, widthM, random } = piece;
  addFronts(piece, addCarcass(piece));
  addSplashback(piece);
  if (piece.isLaden) return;
  const props = [addKettle, addUtensils, addFruit];
  const first = Math.floor(random() * props.length);
  spaced(around(0, widthM / 2), Math.min(3, Math.floor(widthM / 0.55))).forEach((x, i) =>
    props[(first + i) % props.length](shapes.moved([x, -0.08, TOP_M]), i % 2 ? PORCELAIN : STEEL)
  );
}

function buildIsland(piece: Piece): void {
  const { shapes, widthM, depthM, color, style } = piece;
  const y = depthM / 2 - 0.05;
  shapes.box(around(0, widthM / 2 - 0.06), around(0, y - 0.04), [0, 0.1], toned(color, 0.45));
  shapes.box(around(0, widthM / 2 - 0.03), around(0, y), [0.1, 0.85], color);
  shapes.box(around(0, widthM / 2), around(0, depthM / 2), [0.85, TOP_M], WORKTOPS[style]);
  for (const turnRad of [0, Math.PI]) {
    const side = shapes.moved([0, 0, 0], { turnRad });
    addFronts({ ...piece, shapes: side, widthM: widthM - 0.06 }, y);
    const end = shapes.moved([0, 0, 0], { turnRad: turnRad + Math.PI / 2 });
    end.panel(around(0, y - 0.07), widthM / 2 - 0.028, [0.18, 0.77], toned(color, 0.88));
  }
  if (!piece.isLaden) addFruit(shapes.moved([0, 0, TOP_M]), style === 2 ? OAK : PORCELAIN);
}

/** A level camera cannot see into the bowl, so its front shows below the worktop. */
function buildSink(piece: Piece): void {
  const { shapes, widthM, style } = piece;
  const reachM = Math.min(0.3, widthM / 2 - 0.05);
  const bowl = style % 2 ? PORCELAIN : STEEL;
  const tap = [CHROME, IRON, BRASS, CHROME][style];
  const y = addCarcass({ ...piece, shapes: shapes.moved([0, -0.003, 0]).scaled([1, 0.99, 1]) });
  addFronts(piece, y, 0.66);
  shapes.panel(around(0, widthM / 2 - 0.006), y + 0.004, [0.67, 0.845], piece.color);
  addSplashback(piece);
  const rim = [around(0, reachM), [-0.17, 0.3]] as const;
  shapes.column([[...rim, 0.68, 0.03], [...rim, 0.925, 0.03]], bowl, "both", 1);
  shapes.moved([0, 0, 0.927], { leanRad: Math.PI / 2 }).panel(around(0, reachM - 0.03), 0, [-0.27, 0.14], 0x7d858c);
  const spout = shapes.moved([0, -0.22, TOP_M], { turnRad: 0.6 });
  const arch = [[0, 0, 0], [0, 0, 0.28], [0, 0.05, 0.36], [0, 0.14, 0.37], [0, 0.21, 0.31], [0, 0.22, 0.23]] as const;
  spout.pipe(style === 2 ? [[0, 0, 0], [0, 0, 0.33], [0, 0.22, 0.33], [0, 0.22, 0.26]] : arch, 0.017, tap);
  for (const x of [-0.09, 0.09]) shapes.pipe([[x, -0.22, TOP_M], [x, -0.22, 0.98], [1.6 * x, -0.2, 1]], 0.014, tap);
  const bottle = [[0.03, TOP_M], [0.03, 1.03], [0.01, 1.06], [0.01, 1.09]] as const;
  shapes.lathe([reachM, -0.23], bottle, 0x58b04c, { caps: "none" });
}

function buildDishwasher({ shapes, color, style }: Piece): void {
  shapes.box(around(0, 0.29), [-0.3, 0.23], [0, 0.09], IRON);
  shapes.box(around(0, 0.3), [-0.3, 0.27], [0.09, 0.85], color);
  shapes.panel(around(0, 0.29), 0.272, [0.73, 0.84], style % 2 ? IRON : STEEL);
  shapes.panel(around(0, 0.05), 0.274, [0.77, 0.81], { glow: 0x5fc8e8 });
  for (const x of spaced([0.1, 0.27], 2 + style)) shapes.disc([x, 0.274, 0.79], 0.011, CHROME);
  shapes.disc([-0.2, 0.274, 0.785], 0.028, CHROME);
  shapes.box(around(0, style < 2 ? 0.25 : 0.1), [0.27, 0.3], [0.67, 0.695], CHROME);
}

export const KITCHEN: Readonly<Record<string, Kind>> = {
  "counter": stretched({ ...UNITS, sizeM: [1.2, 0.6, TOP_M], hasAnyWidth: true, build: buildCounter }),
  "kitchen island": stretched({ ...UNITS, sizeM: [1.4, 0.8, TOP_M], hasAnyWidth: true, build: buildIsland }),
  "kitchen sink": stretched({ ...UNITS, sizeM: [0.8, 0.6, TOP_M], hasAnyWidth: true, build: buildSink }),
  "dishwasher": stretched({ ...UNITS, sizeM: [0.6, 0.6, 0.85], build: buildDishwasher }),
  ...APPLIANCES,
};
