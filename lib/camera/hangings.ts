import type { Box, Point } from "../geometry/mod.ts";
import { toned } from "./colors.ts";
import { sidesOf } from "./extrude.ts";
import type { MeshBuilder, Rgb } from "./mesh.ts";
import { noiseStream, pickOne } from "./noise.ts";
import { Surface } from "./surface.ts";

export const TRIM = 0xfbfaf7;
/** Curtains reach this far past a window. */
export const CURTAIN_M = 0.2;

const FRAME_M = 0.05;
const PICTURE_FRAMES = [0x4a3a2c, 0x2c2c2e, 0xb08d57];
/** The sky, the hills and the ground of each picture. */
const LANDSCAPES = [
  [0xbcd6e8, 0x6f8499, 0x7f9c6a],
  [0xf0cfa0, 0xa8705a, 0x5f5a6e],
  [0xe4e6e0, 0x8fa3a0, 0x4f7189],
  [0xd5e3e6, 0x8a9a6b, 0xd2b870],
];

function inset([from, to]: Point, byM: number): Point {
  return [from + byM, to - byM];
}

export function addWindow(surface: Surface, span: Point, heights: Point, curtainColor: Rgb | undefined): void {
  const [fromM, toM] = inset(span, FRAME_M);
  const [sillM, headM] = inset(heights, FRAME_M);
  const middleM = (fromM + toM) / 2;
  const horizonM = sillM + 0.22 * (headM - sillM);
  const hillM = sillM + 0.36 * (headM - sillM);
  surface.rectangle(inset(span, -0.04), [heights[0] - 0.04, heights[0]], 0xbdb8ad, surface.light, 1);
  surface.rectangle(span, heights, TRIM, 1, 1);
  surface.rectangle([fromM, toM], [sillM, headM], 0xd6ecff, [1, 1, 0.86, 0.86], 2);
  const hill: Point[] = [[fromM, sillM], [toM, sillM], [toM, horizonM], [(fromM + middleM) / 2, hillM], [
    fromM,
    horizonM,
  ]];
  surface.patch(hill, 0xa9cf94, [0.8, 0.8, 0.93, 1, 0.93], 3);
  surface.rectangle([middleM - 0.02, middleM + 0.02], [sillM, headM], TRIM, 1, 4);
  if (curtainColor === undefined) return;
  const drop: Point = [heights[0] - 0.2, heights[1] + 0.08];
  surface.rectangle(inset(span, -CURTAIN_M), [drop[1], drop[1] + 0.025], 0x5a4c3e, 1, 1);
  for (const startM of [span[0] - CURTAIN_M + 0.02, span[1] - 0.1]) {
    for (const foldM of [startM, startM + 0.14]) {
      surface.rectangle([foldM, foldM + 0.14], drop, curtainColor, [0.74, 0.97, 0.97, 0.74], 4);
    }
  }
}

export function addPicture(surface: Surface, span: Point, heights: Point, random: () => number): void {
  const [sky, hills, ground] = pickOne(random, LANDSCAPES);
  const [fromM, toM] = inset(span, 0.06);
  const [lowM, highM] = inset(heights, 0.06);
  const at = (across: number, up: number): Point => [fromM + across * (toM - fromM), lowM + up * (highM - lowM)];
  const peak = 0.25 + 0.5 * random();
  surface.rectangle(span, heights, pickOne(random, PICTURE_FRAMES), 0.9, 1);
  surface.rectangle(inset(span, 0.02), inset(heights, 0.02), toned(TRIM, 0.94), 1, 2);
  surface.patch([at(0, 0.3), at(1, 0.3), at(1, 1), at(0, 1)], sky, [1, 1, 0.85, 0.85], 3);
  surface.patch([at(0, 0), at(1, 0), at(1, 0.3), at(0, 0.3)], ground, [0.8, 0.8, 1, 1], 3);
  surface.patch([at(0, 0.3), at(1, 0.3), at(peak, 0.75)], hills, [0.8, 1, 1], 4);
}

/** Draws on the broad sides of a thin box that is a picture or a mirror. `key` seeds the picture. */
export function addFacings(mesh: MeshBuilder, box: Box, heights: Point, isMirror: boolean, key: string): void {
  for (const side of sidesOf(box)) {
    const surface = new Surface(mesh, side);
    const span: Point = [0, surface.lengthM];
    if (Math.min(surface.lengthM, heights[1] - heights[0]) < Math.max(0.15, 2 * Math.min(...box.size))) continue;
    if (isMirror) surface.rectangle(inset(span, 0.03), inset(heights, 0.03), 0xd5e6ee, [0.8, 0.9, 1, 0.9], 1);
    else addPicture(surface, span, heights, noiseStream(key));
  }
}
