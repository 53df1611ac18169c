import { toned } from "../colors.ts";
import { CARDBOARD, PORCELAIN, spaced, stretched } from "./design.ts";
import { around, IRON, STEEL } from "./parts.ts";
import type { Kind, Piece } from "./piece.ts";
import type { Ring } from "./shapes.ts";

const OPEN = { sides: 12, caps: "none" } as const;

/** Boards on blocks or on runners. */
function buildPallet({ shapes, color, style, random }: Piece): void {
  const boards = [5, 7, 6, 4][style];
  const halfBoardM = 0.3 / boards;
  for (const x of [-0.55, 0, 0.55]) {
    if (style % 2) shapes.box(around(x, 0.05), around(0, 0.4), [0, 0.12], toned(color, 0.8));
    else {
      shapes.box(around(x, 0.05), around(0, 0.4), [0, 0.022], color);
      for (const y of [-0.35, 0, 0.35]) shapes.box(around(x, 0.05), around(y, 0.05), [0.022, 0.12], toned(color, 0.8));
    }
  }
  for (let i = 0; i < boards; i++) {
    const y = (0.4 - halfBoardM) * (2 * i / (boards - 1) - 1);
    shapes.box(around(0, 0.6), around(y, halfBoardM), [0.12, 0.145], toned(color, 0.95 + 0.2 * random()));
  }
}

/** A steel drum, a banded one, a cask and a plastic keg. */
function buildBarrel({ shapes, color, style }: Piece): void {
  const straight: Ring[] = [[0.285, 0], [0.285, 0.89]];
  const cask: Ring[] = [[0.23, 0], [0.29, 0.28], [0.29, 0.62], [0.23, 0.89]];
  const keg: Ring[] = [[0.26, 0], [0.29, 0.1], [0.29, 0.72], [0.22, 0.85]];
  const round = { sides: 16, caps: "last" } as const;
  shapes.lathe([0, 0], [straight, straight, cask, keg][style], color, round);
  for (const z of style < 2 ? [0.015, 0.3, 0.6, 0.885] : [0.3, 0.6]) {
    shapes.lathe([0, 0], [[0.3, z - 0.015], [0.3, z + 0.015]], style === 2 ? IRON : toned(color, 0.7), {
      ...round,
      caps: "none",
    });
  }
  if (style === 1) shapes.lathe([0, 0], [[0.288, 0.36], [0.288, 0.54]], PORCELAIN, { ...round, caps: "none" });
  if (style === 3) shapes.lathe([0, 0], [[0.235, 0.84], [0.235, 0.9]], IRON, round);
}

function buildCone({ shapes, color, style, isRound }: Piece): void {
  const foot = style % 2 ? IRON : color;
  if (isRound) shapes.lathe([0, 0], [[0.18, 0], [0.18, 0.035]], foot, { sides: 12 });
  else shapes.box(around(0, 0.18), around(0, 0.18), [0, 0.035], foot);
  const edgesM = style < 2 ? [0.035, 0.24, 0.34, 0.44, 0.54, 0.7] : [0.035, 0.34, 0.52, 0.7];
  edgesM.slice(1).forEach((topM, i) => {
    const profile = [edgesM[i], topM].map((z): Ring => [0.145 - 0.17 * z, z]);
    shapes.lathe([0, 0], profile, i % 2 ? PORCELAIN : color, topM === 0.7 ? { sides: 12, caps: "last" } : OPEN);
  });
}

/** Bays of uprights and beams, with cartons on every level. */
function buildRack({ shapes, widthM, color, style, random }: Piece): void {
  const bays = Math.max(1, Math.round(widthM / 2.4));
  const bayM = (widthM - 0.08) / bays;
  const levels = style < 2 ? 3 : 4;
  const pitchM = 2.4 / levels;
  for (let i = 0; i <= bays; i++) {
    const x = 0.04 - widthM / 2 + i * bayM;
    for (const y of [-0.46, 0.46]) shapes.box(around(x, 0.04), around(y, 0.04), [0, 2.5], color);
    shapes.pipe([[x, -0.45, 0.2], [x, 0.45, 0.9], [x, -0.45, 1.6], [x, 0.45, 2.3]], 0.02, color);
  }
  for (let level = 0; level < levels; level++) {
    const z = 0.18 + level * pitchM;
    shapes.box(
      around(0, widthM / 2 - 0.01),
      around(0, 0.49),
      [z - 0.1, z],
      style % 2 || level !== 1 ? color : STEEL,
    );
    for (const x of spaced(around(0, widthM / 2 - 0.08), 2 * bays)) {
      const reachM = (bayM - 0.08) * (0.14 + 0.07 * random());
      const topM = z + (pitchM - 0.15) * (0.55 + 0.4 * random());
      shapes.box(around(x, reachM), around(0, 0.42), [z, topM], toned(CARDBOARD, 0.85 + 0.3 * random()));
      shapes.panel(around(x, reachM / 4), 0.422, [z + 0.08, z + 0.17], PORCELAIN);
    }
  }
}

export const INDUSTRY: Readonly<Record<string, Kind>> = {
  "pallet": stretched({ sizeM: [1.2, 0.8, 0.145], colors: ["beige", "brown", "blue"], build: buildPallet }),
  "barrel": stretched({
    sizeM: [0.6, 0.6, 0.9],
    colors: ["blue", "red", "green", "brown", "yellow"],
    isRound: true,
    build: buildBarrel,
  }),
  "traffic cone": stretched({
    sizeM: [0.36, 0.36, 0.7],
    colors: ["orange"],
    matches: "cones",
    isRound: true,
    build: buildCone,
  }),
  "warehouse rack": stretched({
    sizeM: [2.4, 1, 2.5],
    colors: ["blue", "grey", "green"],
    matches: "racks",
    hasAnyWidth: true,
    build: buildRack,
  }),
};
