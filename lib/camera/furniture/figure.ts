import type { Rgb } from "../mesh.ts";
import type { Shapes } from "./shapes.ts";

/** A mover, as a person who fills its disc. */
export function buildFigure(shapes: Shapes, radiusM: number, color: Rgb, _random: () => number): void {
  shapes.lathe([0, 0], [[radiusM, 0], [radiusM, 1.4], [0.1, 1.5], [0.1, 1.7]], color);
}
