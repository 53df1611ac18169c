import { FACE_STRIDE, type Mesh, PLANE_STRIDE } from "./mesh.ts";
import type { View } from "./view.ts";

/** A face's nearness (1 over its depth) and its shade's slope, each as `a·x + b·y + c`, and its shade at the eye. */
export const SLOPE_STRIDE = 7;
/** A face's colour, pattern, owner and row mask. It looks as it did a row above, unless `row & mask` is 0. */
export const PAINT_STRIDE = 4;

/** A row may repeat the one above while its shade is out by no more than this, of 256. */
const SHADE_SLACK = 2;
/** Taller bands of one shade could be seen on a wall. */
const TALLEST_BAND_ROWS = 8;
const EVERY_ROW = 0;
const FIRST_ROW_ONLY = -1;

/** The faces of one frame, as functions of the pixel. They count from 1, as 0 is the backdrop, which is behind all. */
export class DrawnFaces {
  slopes = new Float64Array(1024 * SLOPE_STRIDE);
  paints = new Int32Array(1024 * PAINT_STRIDE);
  #count = 1;

  clear(): void {
    this.#count = 1;
  }

  makeRoom(faces: number): void {
    if ((this.#count + faces) * PAINT_STRIDE <= this.paints.length) return;
    const { slopes, paints } = this;
    this.slopes = new Float64Array(2 * (this.#count + faces) * SLOPE_STRIDE);
    this.paints = new Int32Array(2 * (this.#count + faces) * PAINT_STRIDE);
    this.slopes.set(slopes);
    this.paints.set(paints);
  }

  /** Adds a mesh's face that lies from one column to before another, and gives its number. */
  add({ planes, faces }: Mesh, face: number, owner: number, view: View, left: number, right: number): number {
    const { slopes, paints } = this;
    const { x, y, z } = view;
    const plane = face * PLANE_STRIDE;
    const at = this.#count * SLOPE_STRIDE;
    const eyeGapM = planes[plane] * x + planes[plane + 1] * y + planes[plane + 2] * z - planes[plane + 3];
    this.#setSlope(at, planes, plane, -1 / eyeGapM, view);
    this.#setSlope(at + 3, planes, plane + 4, 1, view);
    slopes[at + 6] = planes[plane + 4] * x + planes[plane + 5] * y + planes[plane + 6] * z + planes[plane + 7];
    const paint = this.#count * PAINT_STRIDE;
    paints[paint] = faces[face * FACE_STRIDE + 2];
    paints[paint + 1] = faces[face * FACE_STRIDE + 3];
    paints[paint + 2] = owner;
    paints[paint + 3] = this.#rowMask(at, left, right);
    return this.#count++;
  }

  /** Writes a vector's product with each pixel's ray, scaled. The ray is ahead + right · u + down · v, so it is linear. */
  #setSlope(at: number, vectors: Float64Array, from: number, scale: number, view: View): void {
    const level = vectors[from] * view.cosYaw + vectors[from + 1] * view.sinYaw;
    const perPixel = scale / view.focalPx;
    const perColumn = (vectors[from] * view.sinYaw - vectors[from + 1] * view.cosYaw) * perPixel;
    const perRow = (level * view.sinPitch - vectors[from + 2] * view.cosPitch) * perPixel;
    const atMiddle = (level * view.cosPitch + vectors[from + 2] * view.sinPitch) * scale;
    this.slopes[at] = perColumn;
    this.slopes[at + 1] = perRow;
    this.slopes[at + 2] = atMiddle - (perColumn * (view.width - 1) + perRow * (view.height - 1)) / 2;
  }

  /** Under a level camera, an upright face has one depth down each column, and its shade changes slowly. */
  #rowMask(at: number, left: number, right: number): number {
    const slopes = this.slopes;
    if (slopes[at + 1] !== 0) return EVERY_ROW;
    const slopePerRow = Math.abs(slopes[at + 4]);
    if (slopePerRow < 1e-9) return FIRST_ROW_ONLY;
    const leastNearness = slopes[at + 2] + slopes[at] * (slopes[at] > 0 ? left : right - 1);
    let rows = TALLEST_BAND_ROWS;
    while (rows > 1 && rows * slopePerRow > SHADE_SLACK * leastNearness) rows >>= 1;
    return rows - 1;
  }
}
