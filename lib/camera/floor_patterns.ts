import { noiseAt } from "./noise.ts";

export const PATTERN_TEXELS = 512;
/** A pattern repeats after this far, both ways. */
export const PATTERN_SIDE_M = 2.4;

/** The brightness of a texel, from 0 to 1. */
type Pattern = (column: number, row: number) => number;

/** Boards of 15 cm by 1.2 m, each with its own tone and grain. */
function planks(column: number, row: number): number {
  const board = row >> 5;
  const along = (column + Math.floor(noiseAt(board, 0) * PATTERN_TEXELS)) % PATTERN_TEXELS;
  const plank = 2 * board + (along >> 8);
  if (row % 32 === 0 || along % 256 === 0) return 0.72;
  return 0.81 + 0.12 * noiseAt(plank, 1) + 0.05 * noiseAt(row, plank) + 0.02 * noiseAt(row, along >> 4);
}

function tiles(column: number, row: number): number {
  if (column % 64 < 2 || row % 64 < 2) return 0.76;
  return 0.93 + 0.05 * noiseAt(column >> 6, row >> 6) + 0.02 * noiseAt(column >> 2, row >> 2);
}

function carpet(column: number, row: number): number {
  return 0.86 + 0.1 * noiseAt(column, row) + 0.04 * noiseAt(column >> 2, row >> 2);
}

/** Slabs of 1.2 m, whose joints show that the robot moves. */
function concrete(column: number, row: number): number {
  if (column % 256 < 2 || row % 256 < 2) return 0.72;
  return 0.88 + 0.05 * noiseAt(column >> 8, row >> 8) + 0.07 * noiseAt(column >> 1, row >> 1);
}

export const PATTERNS = { planks: 1, tiles: 2, carpet: 3, concrete: 4 } as const;

const DRAWN: readonly Pattern[] = [planks, tiles, carpet, concrete];
const LEVELS = Math.log2(PATTERN_TEXELS) + 1;
const made: (Uint8Array | undefined)[] = Array.from({ length: (DRAWN.length + 1) * LEVELS }, () => undefined);

function make(pattern: number, level: number): Uint8Array {
  const side = PATTERN_TEXELS >> level;
  const texels = new Uint8Array(side * side);
  const finer = level > 0 ? patternAt(pattern, level - 1) : undefined;
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const at = 4 * row * side + 2 * column;
      texels[row * side + column] = finer
        ? (finer[at] + finer[at + 1] + finer[at + 2 * side] + finer[at + 2 * side + 1] + 2) / 4
        : 255 * DRAWN[pattern - 1](column, row);
    }
  }
  return texels;
}

/** A pattern's texels, row by row, with half as many a side at each level. */
export function patternAt(pattern: number, level: number): Uint8Array {
  return made[pattern * LEVELS + level] ??= make(pattern, level);
}
