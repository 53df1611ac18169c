import { toned } from "../colors.ts";
import { CHROME, PORCELAIN, spaced, stretched } from "./design.ts";
import { around, IRON, STEEL } from "./parts.ts";
import type { Kind, Piece } from "./piece.ts";

const MACHINES = {
  colors: ["white", "white", "white", "grey", "black"],
  matches: "laundry",
  sizeM: [0.6, 0.6, 0.85],
} as const;
const FRONT_M = 0.26;
const DOOR_M = 0.42;

/** The case and the controls that a washing machine and its dryer share. */
function addCase({ shapes, color, style }: Piece, dialX: number): void {
  const y = FRONT_M + 0.002;
  shapes.box(around(0, 0.28), [-0.28, 0.23], [0, 0.02], IRON);
  shapes.column(
    [0.02, 0.85].map((z) => [around(0, 0.3), [-0.3, FRONT_M], z, style < 2 ? 0.012 : 0.03]),
    color,
    "last",
    1,
  );
  shapes.panel(around(0, 0.27), y, [0.715, 0.835], style % 2 ? 0x3b3e43 : toned(color, 0.92));
  for (const z of [0.11, 0.705]) shapes.panel(around(0, 0.28), y, around(z, 0.003), toned(color, 0.55));
  shapes.disc([dialX, y + 0.002, 0.775], 0.046, CHROME);
  shapes.disc([dialX, y + 0.01, 0.775], 0.034, PORCELAIN);
  shapes.panel([-0.24, -0.09], y + 0.002, [0.77, 0.82], 0x111317);
  shapes.panel([-0.2, -0.13], y + 0.004, [0.783, 0.807], { glow: style < 2 ? 0x62d4f0 : 0xf2903a });
  for (const x of spaced([-0.24, -0.09], 4)) shapes.disc([x, y + 0.002, 0.742], 0.01, CHROME);
}

/** The ring of a round door, round a dark drum. */
function addPorthole({ shapes, style }: Piece, radiusM: number): void {
  const ring = [STEEL, 0x4a4d52, 0xe3e5e8, CHROME][style];
  const door = shapes.moved([0, FRONT_M, DOOR_M], { leanRad: -Math.PI / 2 });
  shapes.disc([0, FRONT_M + 0.002, DOOR_M], radiusM + 0.008, 0x55585d);
  door.lathe([0, 0], [[radiusM, 0], [radiusM - 0.02, 0.04], [radiusM - 0.06, 0.012]], ring, {
    sides: 20,
    caps: "none",
  });
  shapes.disc([0, FRONT_M + 0.012, DOOR_M], radiusM - 0.058, 0x161b22);
  shapes.disc([0, FRONT_M + 0.014, DOOR_M], radiusM - 0.09, 0x36424f);
}

function buildWasher(piece: Piece): void {
  const { shapes, color } = piece;
  addCase(piece, 0);
  addPorthole(piece, 0.225);
  shapes.panel([0.09, 0.26], FRONT_M + 0.004, [0.73, 0.82], color);
  shapes.panel([0.12, 0.23], FRONT_M + 0.006, [0.74, 0.755], toned(color, 0.5));
  shapes.disc([-0.21, FRONT_M + 0.002, 0.065], 0.03, toned(color, 0.75));
  [0x4d86c9, 0xd9dde2, 0xc9584d].forEach((cloth, i) =>
    shapes.disc([0.06 * (i - 1), FRONT_M + 0.016 + 0.002 * i, DOOR_M - (i === 1 ? 0.085 : 0.06)], 0.052, cloth)
  );
}

function buildDryer(piece: Piece): void {
  const { shapes, color } = piece;
  addCase(piece, 0.18);
  addPorthole(piece, 0.245);
  for (const z of spaced([0.03, 0.1], 4)) {
    shapes.panel(around(0, 0.22), FRONT_M + 0.002, around(z, 0.004), toned(color, 0.4));
  }
  for (const x of spaced(around(0, 0.12), 4)) {
    for (const z of spaced(around(DOOR_M, 0.12), 4)) shapes.disc([x, FRONT_M + 0.016, z], 0.009, CHROME);
  }
}

/** A laundry basket, woven or of pierced plastic, with a lid or with washing heaped in it. */
function buildBasket({ shapes, color, style }: Piece): void {
  const topM = 0.45;
  const sides = 12;
  const footM = style % 2 ? 0.16 : 0.19;
  const radiusAt = (z: number): number => footM + (0.208 - footM) * z / topM;
  shapes.lathe([0, 0], [[footM, 0], [0.208, topM]], color, { sides, caps: "none" });
  shapes.lathe([0, 0], [[0.22, topM - 0.02], [0.22, topM + 0.015]], toned(color, 0.85), { sides });
  const isWoven = style < 2;
  const rowsM = spaced([0.02, topM - 0.03], isWoven ? 10 : 4);
  for (let side = 0; side < sides; side++) {
    const stave = shapes.moved([0, 0, 0], { turnRad: (side + 0.5) * 2 * Math.PI / sides });
    rowsM.forEach((z, row) => {
      if (isWoven && (row + side) % 2) return;
      const y = radiusAt(z + 0.035) * Math.cos(Math.PI / sides) + 0.002;
      stave.panel(
        around(0, isWoven ? 0.04 : 0.016),
        y,
        around(z, isWoven ? 0.016 : 0.033),
        toned(color, isWoven ? 0.76 : 0.45),
      );
    });
  }
  if (style === 0) {
    return shapes.lathe([0, 0], [[0.2, 0.465], [0.03, 0.52], [0.03, 0.55]], color, { sides, caps: "last" });
  }
  [0xf1f1ee, 0x6f9bd1, 0xd9837a].forEach((cloth, i) => {
    const heap = [[0.115, 0.465], [0.09, 0.52], [0.03, 0.55 - 0.01 * i]] as const;
    shapes.lathe([0.085 * Math.cos(2.1 * i), 0.085 * Math.sin(2.1 * i)], heap, cloth, { sides: 6, caps: "last" });
  });
}

export const LAUNDRY: Readonly<Record<string, Kind>> = {
  "washing machine": stretched({ ...MACHINES, build: buildWasher }),
  "dryer": stretched({ ...MACHINES, build: buildDryer }),
  "basket": stretched({
    sizeM: [0.44, 0.44, 0.55],
    colors: ["beige", "brown", "white", "blue"],
    isRound: true,
    build: buildBasket,
  }),
};
