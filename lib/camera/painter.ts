import { type Canvas, shaded } from "./canvas.ts";
import { type DrawnFaces, PAINT_STRIDE, SLOPE_STRIDE } from "./drawn_faces.ts";
import type { FloorLight } from "./floor_light.ts";
import { paintFloor } from "./floor_painter.ts";
import { FULL_SHADE, type Paint, type Rgb, toPixel } from "./mesh.ts";
import { spanAt, type SpanBuffer } from "./span_buffer.ts";
import type { View } from "./view.ts";

/** What is seen where no face is: an endless floor, and a ceiling or the sky. */
export interface Backdrop {
  readonly floor: Required<Paint>;
  readonly floorLight: FloorLight;
  /** Infinity under the open sky. */
  readonly ceilingM: number;
  readonly ceilingColor: Rgb;
}

/** The places of the floor and the ceiling in every scene's list of what can be seen. */
export const FLOOR_OWNER = 0;
export const CEILING_OWNER = 1;

/** A loop fills fewer pixels than this sooner than `fill` does. */
const LONG_SPAN = 48;

/**
 * Gives each pixel its colour, depth and owner. Most of a room is upright, and to a level camera looks as it did a row
 * above, so each row starts as a copy of that one and only the rest is painted.
 */
export function paint(spans: SpanBuffer, drawn: DrawnFaces, view: View, backdrop: Backdrop, canvas: Canvas): void {
  for (let row = 0; row < view.height; row++) {
    const isCopy = row > 0 && view.sinPitch === 0;
    if (isCopy) copyRowAbove(canvas, row * view.width, view.width);
    paintRow(spans, drawn, view, backdrop, canvas, row, isCopy);
  }
}

function copyRowAbove({ pixels, depthM, owners }: Canvas, rowStart: number, width: number): void {
  pixels.copyWithin(rowStart, rowStart - width, rowStart);
  depthM.copyWithin(rowStart, rowStart - width, rowStart);
  owners?.copyWithin(rowStart, rowStart - width, rowStart);
}

function paintRow(
  { spans }: SpanBuffer,
  drawn: DrawnFaces,
  view: View,
  backdrop: Backdrop,
  canvas: Canvas,
  row: number,
  isCopy: boolean,
): void {
  const { paints } = drawn;
  const width = view.width | 0;
  const height = view.height | 0;
  const { owners } = canvas;
  const rowStart = Math.imul(row, width);
  // The span of the row above, which is walked alongside.
  let above = 0;
  let aboveEnd = 0;
  for (let start = 0, end = 0; start < width; start = end) {
    const span = spanAt(start, row, height);
    const face = spans[span | 1];
    const at = Math.imul(face, PAINT_STRIDE);
    const pattern = paints[at + 1];
    end = spans[span];
    if (isCopy && (row & paints[at + 3]) !== 0) {
      for (let from = start; from < end; from = aboveEnd) {
        while (aboveEnd <= from) {
          above = spanAt(aboveEnd, row - 1, height);
          aboveEnd = spans[above];
        }
        if (spans[above | 1] !== face) paintFace(drawn, face, canvas, row, rowStart, from, Math.min(end, aboveEnd));
      }
    } else if (face !== 0 && pattern === 0) paintFace(drawn, face, canvas, row, rowStart, start, end);
    else if (face === 0 && view.dropAt(row) <= 0) {
      paintCeiling(view, backdrop, canvas, row, rowStart + start, rowStart + end);
    } else {
      const { floor, floorLight } = backdrop;
      const color = face === 0 ? toPixel(floor.color) : paints[at];
      paintFloor(view, floorLight, canvas, row, start, end, color, pattern || floor.pattern);
      owners?.fill(face === 0 ? FLOOR_OWNER : paints[at + 2], rowStart + start, rowStart + end);
    }
  }
}

function paintFace(
  { slopes, paints }: DrawnFaces,
  face: number,
  { pixels, depthM, owners }: Canvas,
  row: number,
  rowStart: number,
  start: number,
  end: number,
): void {
  const at = Math.imul(face, SLOPE_STRIDE);
  const color = paints[face * PAINT_STRIDE];
  const nearnessPerColumn = slopes[at];
  const slopePerColumn = slopes[at + 3];
  const shadeAtEye = slopes[at + 6];
  const startPixel = (rowStart + start) | 0;
  const endPixel = (rowStart + end) | 0;
  let nearness = slopes[at + 2] + row * slopes[at + 1] + start * nearnessPerColumn;
  let slope = slopes[at + 5] + row * slopes[at + 4] + start * slopePerColumn;
  for (let pixel = startPixel; pixel < endPixel; pixel++) {
    const aheadM = 1 / nearness;
    depthM[pixel] = aheadM;
    pixels[pixel] = shaded(color, (shadeAtEye + aheadM * slope) | 0);
    nearness += nearnessPerColumn;
    slope += slopePerColumn;
  }
  if (!owners) return;
  const owner = paints[face * PAINT_STRIDE + 2];
  for (let pixel = startPixel; pixel < endPixel; pixel++) owners[pixel] = owner;
}

function paintCeiling(
  view: View,
  { ceilingM, ceilingColor }: Backdrop,
  { pixels, depthM, owners }: Canvas,
  row: number,
  startPixel: number,
  endPixel: number,
): void {
  const drop = view.dropAt(row);
  const aheadM = drop < 0 && view.z < ceilingM ? (view.z - ceilingM) / drop : Infinity;
  const color = shaded(toPixel(ceilingColor), FULL_SHADE * Math.min(1, 0.84 - 0.28 * drop) | 0);
  owners?.fill(CEILING_OWNER, startPixel, endPixel);
  if (endPixel - startPixel >= LONG_SPAN) {
    depthM.fill(aheadM, startPixel, endPixel);
    pixels.fill(color, startPixel, endPixel);
    return;
  }
  for (let pixel = startPixel; pixel < endPixel; pixel++) {
    depthM[pixel] = aheadM;
    pixels[pixel] = color;
  }
}
