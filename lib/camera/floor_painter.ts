import { type Canvas, shaded } from "./canvas.ts";
import type { FloorLight } from "./floor_light.ts";
import { PATTERN_SIDE_M, PATTERN_TEXELS, patternAt } from "./floor_patterns.ts";
import type { View } from "./view.ts";

/** The floor's light changes slowly, so it is looked up this many pixels apart. */
const LIGHT_STRIDE = 16;
/** Texture coordinates are whole numbers with this many bits of fraction, and wrap round as they overflow. */
const FRACTION_BITS = 16;
const PATTERN_BITS = Math.log2(PATTERN_TEXELS);

/** Paints a span of floor. A row of it has one depth, so its pattern runs along a straight line at an even pace. */
export function paintFloor(
  view: View,
  floorLight: FloorLight,
  { pixels, depthM }: Canvas,
  row: number,
  start: number,
  end: number,
  color: number,
  pattern: number,
): void {
  const { width, height, focalPx, cosYaw, sinYaw } = view;
  const aheadM = view.z / view.dropAt(row);
  const levelM = aheadM * (view.cosPitch + (row - (height - 1) / 2) / focalPx * view.sinPitch);
  const pixelM = aheadM / focalPx;
  const rightM = (start - (width - 1) / 2) * pixelM;
  const stepX = pixelM * sinYaw;
  const stepY = -pixelM * cosYaw;
  let x = view.x + levelM * cosYaw + rightM * sinYaw;
  let y = view.y + levelM * sinYaw - rightM * cosYaw;
  // A pixel covers far more floor away from the camera than across; a size between the two neither blurs nor shimmers.
  const coverTexels = pixelM * Math.sqrt(aheadM / view.z) * PATTERN_TEXELS / PATTERN_SIDE_M;
  const level = coverTexels < PATTERN_TEXELS ? 31 - Math.clz32(coverTexels | 1) : PATTERN_BITS;
  const texels = patternAt(pattern, level);
  const sideBits = (PATTERN_BITS - level) | 0;
  const mask = ((1 << sideBits) - 1) | 0;
  const paint = color | 0;
  const scale = (1 << sideBits + FRACTION_BITS) / PATTERN_SIDE_M;
  const stepU = (stepX * scale) | 0;
  const stepV = (stepY * scale) | 0;
  const stride = Math.max(1, Math.min(LIGHT_STRIDE, Math.ceil(floorLight.cellM * 2 / pixelM))) | 0;
  let u = (x * scale) | 0;
  let v = (y * scale) | 0;
  let light = floorLight.at(x, y) | 0;
  const endPixel = (row * width + end) | 0;
  for (let pixel = (row * width + start) | 0; pixel < endPixel;) {
    const count = Math.min(stride, endPixel - pixel);
    x += count * stepX;
    y += count * stepY;
    const nextLight = floorLight.at(x, y) | 0;
    const stepLight = ((nextLight - light) / count) | 0;
    for (const stop = (pixel + count) | 0; pixel < stop; pixel++) {
      const texel = texels[((v >> FRACTION_BITS & mask) << sideBits) | (u >> FRACTION_BITS & mask)];
      pixels[pixel] = shaded(paint, Math.imul(texel, light) >> 16);
      depthM[pixel] = aheadM;
      u = (u + stepU) | 0;
      v = (v + stepV) | 0;
      light = (light + stepLight) | 0;
    }
    light = nextLight;
  }
}
