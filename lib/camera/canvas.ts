/** What a frame is painted into. */
export interface Canvas {
  /** Each pixel's four bytes. */
  readonly pixels: Int32Array;
  readonly depthM: Float32Array;
  readonly owners: Uint16Array | undefined;
}

const OPAQUE = 0xff000000 | 0;

/** A pixel's bytes for a colour at a shade from 0 to 256. Red and blue are multiplied at once. */
export function shaded(color: number, shade: number): number {
  const redAndBlue = Math.imul(color & 0xff00ff, shade) >>> 8 & 0xff00ff;
  const green = Math.imul(color & 0xff00, shade) >>> 8 & 0xff00;
  return OPAQUE | redAndBlue | green;
}
