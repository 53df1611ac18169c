import type { Frame } from "../../agent/mod.ts";
import { clamp, norm, type Point } from "../../geometry/mod.ts";

export type Color = readonly [number, number, number];

/** A copy of a frame to draw lines on. */
export class Sketch {
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8Array;

  /** Each of the frame's pixels becomes `scale` pixels a side. */
  constructor({ width, height, rgba }: Pick<Frame, "width" | "height" | "rgba">, scale: number) {
    this.width = width * scale;
    this.height = height * scale;
    const source = new Uint32Array(new Uint8Array(rgba).buffer);
    const pixels = new Uint32Array(this.width * this.height);
    for (let y = 0, at = 0; y < this.height; y++) {
      const row = Math.floor(y / scale) * width;
      for (let x = 0; x < this.width; x++) pixels[at++] = source[row + Math.floor(x / scale)];
    }
    this.rgba = new Uint8Array(pixels.buffer);
  }

  /** A line through some points, with round ends and smooth edges. One of no length is a disc. */
  stroke(points: readonly Point[], radiusPx: number, color: Color): void {
    for (let i = 1; i < points.length; i++) this.#segment(points[i - 1], points[i], radiusPx, color);
  }

  #segment([fromX, fromY]: Point, [toX, toY]: Point, radiusPx: number, color: Color): void {
    const { width, height, rgba } = this;
    const dx = toX - fromX;
    const dy = toY - fromY;
    const left = Math.max(0, Math.floor(Math.min(fromX, toX) - radiusPx - 1));
    const right = Math.min(width, Math.max(fromX, toX) + radiusPx + 1);
    const top = Math.max(0, Math.floor(Math.min(fromY, toY) - radiusPx - 1));
    const bottom = Math.min(height, Math.max(fromY, toY) + radiusPx + 1);
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const offX = x + 0.5 - fromX;
        const offY = y + 0.5 - fromY;
        const share = clamp((offX * dx + offY * dy) / (dx * dx + dy * dy || 1), 0, 1);
        const cover = Math.min(1, radiusPx + 0.5 - norm(offX - share * dx, offY - share * dy));
        for (let channel = 0; cover > 0 && channel < 3; channel++) {
          const at = 4 * (y * width + x) + channel;
          rgba[at] = Math.round(rgba[at] + cover * (color[channel] - rgba[at]));
        }
      }
    }
  }
}
