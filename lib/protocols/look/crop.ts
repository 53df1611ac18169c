import type { Frame } from "../../agent/mod.ts";
import type { Crop } from "../../control/mod.ts";
import { clamp } from "../../geometry/mod.ts";
import type { Proposal } from "../../planning/mod.ts";

/** A thing may be only a part of a piece, so its picture shows some of what is round it. */
export const CLOSE = 1.2;
/** This shows the room, and what stands beside it. */
export const WIDE = 3;

/** The square about a thing, `scale` times its size, as far as the frame has it. */
export function cropOf({ width, height }: Pick<Frame, "width" | "height">, { pixels }: Proposal, scale = CLOSE): Crop {
  const columns = pixels.map((pixel) => pixel % width);
  const rows = pixels.map((pixel) => Math.floor(pixel / width));
  const [left, right] = [Math.min(...columns), Math.max(...columns)];
  const [top, bottom] = [Math.min(...rows), Math.max(...rows)];
  const side = Math.min(Math.ceil(scale * Math.max(right - left + 1, bottom - top + 1)), width, height);
  const from = (middle: number, length: number): number => clamp(Math.round(middle - side / 2), 0, length - side);
  return [from((left + right) / 2, width), from((top + bottom) / 2, height), side, side];
}
