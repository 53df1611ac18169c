/** How light falls on a surface by its normal: from the ceiling, from two sides unequally, and a little from below. */
export function lightOn(nx: number, ny: number, nz: number): number {
  const key = Math.max(0, 0.55 * nx + 0.35 * ny + 0.76 * nz);
  const fill = Math.max(0, -0.4 * nx - 0.75 * ny + 0.53 * nz);
  return 0.7 + 0.11 * nz + 0.18 * key + 0.1 * fill + 0.07 * Math.abs(0.9 * nx + 0.44 * ny);
}

/** Less light reaches what is near the floor. */
export function lightAtHeight(heightM: number): number {
  return 0.8 + 0.2 * Math.min(1, heightM / 0.8);
}
