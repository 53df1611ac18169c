/**
 * How light falls on a surface by its normal. It is bright, so that white looks white, and no two sides that meet at a
 * right angle get the same.
 */
export function lightOn(nx: number, ny: number, nz: number): number {
  const fromAbove = (nz > 0 ? 0.19 : 0.17) * nz;
  const fromWindows = 0.11 * nx * nx + 0.03 * nx + 0.02 * ny;
  return Math.min(1, 0.82 + fromAbove + fromWindows);
}

/** Less light reaches what is near the floor. */
export function lightAtHeight(heightM: number): number {
  return 0.87 + 0.13 * Math.min(1, heightM / 0.7);
}
