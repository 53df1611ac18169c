import type { FloorLight } from "./floor_light.ts";
import { PATTERN_SIDE_M, PATTERN_TEXELS, patternAt } from "./floor_patterns.ts";
import { FULL_SHADE, type Paint, type Rgb, toPixel } from "./mesh.ts";
import { PAINT_STRIDE, type Rasteriser, SLOPE_STRIDE } from "./rasteriser.ts";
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

/** What a frame is painted into. */
export interface Canvas {
  /** Each pixel's four bytes. */
  readonly pixels: Int32Array;
  readonly depthM: Float32Array;
  readonly owners: Uint16Array | undefined;
}

const OPAQUE = 0xff000000 | 0;
/** The floor's light changes slowly, so it is looked up this many pixels apart. */
const LIGHT_STRIDE = 16;
/** Texture coordinates are whole numbers with this many bits of fraction, and wrap round as they overflow. */
const FRACTION_BITS = 16;

function shaded(color: number, shade: number): number {
  return OPAQUE | (Math.imul(color & 0xff00ff, shade) >>> 8 & 0xff00ff) |
    (Math.imul(color & 0xff00, shade) >>> 8 & 0xff00);
}

/** Gives each pixel its colour, depth and owner, a run of one face at a time. */
export function paint(raster: Rasteriser, view: View, backdrop: Backdrop, canvas: Canvas): void {
  const { drawnAt, slopes, paints } = raster;
  const { pixels, depthM, owners } = canvas;
  const { width, height } = view;
  for (let row = 0; row < height; row++) {
    const rowStart = row * width;
    const rowEnd = rowStart + width;
    for (let pixel = rowStart; pixel < rowEnd;) {
      const start = pixel;
      const drawn = drawnAt[start];
      const pattern = paints[drawn * PAINT_STRIDE + 1];
      let owner = paints[drawn * PAINT_STRIDE + 2];
      if (drawn === 0 || pattern !== 0) {
        while (pixel < rowEnd && drawnAt[pixel] === drawn) pixel++;
        if (drawn === 0) owner = paintBackdrop(view, backdrop, canvas, row, start, pixel);
        else paintFloor(view, backdrop, canvas, row, start, pixel, paints[drawn * PAINT_STRIDE], pattern);
      } else {
        const at = drawn * SLOPE_STRIDE;
        const color = paints[drawn * PAINT_STRIDE];
        const nearnessPerColumn = slopes[at];
        const slopePerColumn = slopes[at + 3];
        const shadeAtEye = slopes[at + 6];
        let nearness = slopes[at + 2] + row * slopes[at + 1] + (start - rowStart) * nearnessPerColumn;
        let slope = slopes[at + 5] + row * slopes[at + 4] + (start - rowStart) * slopePerColumn;
        do {
          const aheadM = 1 / nearness;
          depthM[pixel] = aheadM;
          pixels[pixel] = shaded(color, (shadeAtEye + aheadM * slope) | 0);
          nearness += nearnessPerColumn;
          slope += slopePerColumn;
        } while (++pixel < rowEnd && drawnAt[pixel] === drawn);
      }
      if (owners) { for (let i = start; i < pixel; i++) owners[i] = owner; }
    }
  }
}

/** How far a row's rays go down for each metre ahead. */
function dropOf({ height, focalPx, cosPitch, sinPitch }: View, row: number): number {
  return (row - (height - 1) / 2) / focalPx * cosPitch - sinPitch;
}

function paintBackdrop(
  view: View,
  backdrop: Backdrop,
  canvas: Canvas,
  row: number,
  start: number,
  end: number,
): number {
  const drop = dropOf(view, row);
  if (drop > 0) {
    paintFloor(view, backdrop, canvas, row, start, end, toPixel(backdrop.floor.color), backdrop.floor.pattern);
    return FLOOR_OWNER;
  }
  const isBelow = drop < 0 && view.z < backdrop.ceilingM;
  const shade = FULL_SHADE * Math.min(1, 0.84 - 0.28 * drop);
  canvas.depthM.fill(isBelow ? (view.z - backdrop.ceilingM) / drop : Infinity, start, end);
  canvas.pixels.fill(shaded(toPixel(backdrop.ceilingColor), shade | 0), start, end);
  return CEILING_OWNER;
}

/** A row of floor has one depth, so its pattern runs along a straight line at an even pace. */
function paintFloor(
  view: View,
  { floorLight }: Backdrop,
  { pixels, depthM }: Canvas,
  row: number,
  start: number,
  end: number,
  color: number,
  pattern: number,
): void {
  const { width, height, focalPx, cosYaw, sinYaw } = view;
  const aheadM = view.z / dropOf(view, row);
  const levelM = aheadM * (view.cosPitch + (row - (height - 1) / 2) / focalPx * view.sinPitch);
  const pixelM = aheadM / focalPx;
  const rightM = (start - row * width - (width - 1) / 2) * pixelM;
  const stepX = pixelM * sinYaw;
  const stepY = -pixelM * cosYaw;
  let x = view.x + levelM * cosYaw + rightM * sinYaw;
  let y = view.y + levelM * sinYaw - rightM * cosYaw;
  // A pixel covers far more floor away from the camera than across; a size between the two neither blurs nor shimmers.
  const coverTexels = pixelM * Math.sqrt(aheadM / view.z) * PATTERN_TEXELS / PATTERN_SIDE_M;
  const level = Math.min(
    Math.log2(PATTERN_TEXELS),
    31 - Math.clz32(Math.min(PATTERN_TEXELS, Math.max(1, coverTexels))),
  );
  const texels = patternAt(pattern, level);
  const sideBits = 31 - Math.clz32(PATTERN_TEXELS >> level);
  const mask = (1 << sideBits) - 1;
  const scale = 2 ** (sideBits + FRACTION_BITS) / PATTERN_SIDE_M;
  const stepU = (stepX * scale) | 0;
  const stepV = (stepY * scale) | 0;
  let u = (x * scale) | 0;
  let v = (y * scale) | 0;
  let light = floorLight.at(x, y);
  for (let pixel = start; pixel < end;) {
    const count = Math.min(LIGHT_STRIDE, end - pixel, Math.ceil(floorLight.cellM * 2 / pixelM));
    x += count * stepX;
    y += count * stepY;
    const nextLight = floorLight.at(x, y);
    const stepLight = ((nextLight - light) / count) | 0;
    for (const stop = pixel + count; pixel < stop; pixel++) {
      const texel = texels[((v >> FRACTION_BITS & mask) << sideBits) | (u >> FRACTION_BITS & mask)];
      pixels[pixel] = shaded(color, Math.imul(texel, light) >> 16);
      depthM[pixel] = aheadM;
      u = (u + stepU) | 0;
      v = (v + stepV) | 0;
      light = (light + stepLight) | 0;
    }
    light = nextLight;
  }
}
