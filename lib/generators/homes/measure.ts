import type { Bounds } from "../../geometry/mod.ts";
import type { Random } from "../../random/mod.ts";

/** Homes are drawn in whole centimetres, and walls stand on a grid of this pitch. */
export const GRID_CM = 10;
export const HALF_WALL_CM = 5;

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[Math.floor(random() * items.length)];
}

/** One of `low`, `low + step` and so on, up to `high`. */
export function randomStep(random: Random, low: number, high: number, step = GRID_CM): number {
  return low + step * Math.floor(random() * (Math.floor((high - low) / step) + 1));
}

export function areaOf([minX, minY, maxX, maxY]: Bounds): number {
  return (maxX - minX) * (maxY - minY);
}

/** The area that two rectangles share; 0 if they only touch. */
export function sharedArea(a: Bounds, b: Bounds): number {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const depth = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return width > 0 && depth > 0 ? width * depth : 0;
}

/** Whether rectangles that do not overlap each other cover another. */
export function covers(parts: readonly Bounds[], area: Bounds): boolean {
  return parts.reduce((sum, part) => sum + sharedArea(part, area), 0) === areaOf(area);
}
