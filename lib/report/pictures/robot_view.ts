import { moversOf } from "../../recording/mod.ts";
import { rendererOf } from "./frames.ts";
import type { Layers } from "./layers.ts";
import type { PictureData } from "./picture_data.ts";

/** RGBA, with the colours already multiplied by their alpha. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** Each pixel is the mean of this many a side, or edges would crawl as the robot moves. */
const SAMPLES = 2;

function shrunk(rgba: Uint8Array, width: number, height: number): Raster {
  const data = new Uint8Array(4 * width * height);
  const stride = 4 * SAMPLES * width;
  for (let at = 0; at < data.length; at++) {
    const pixel = at >> 2;
    const from = SAMPLES * (Math.floor(pixel / width) * stride + 4 * (pixel % width)) + at % 4;
    data[at] = (rgba[from] + rgba[from + 4] + rgba[from + stride] + rgba[from + stride + 4] + 2) >> 2;
  }
  return { width, height, data };
}

/** Draws what the viewer's camera sees at any time. After its episode's end, it stays where it ended. */
export function viewDrawer(
  picture: PictureData,
  { viewBox: { spec } }: Layers,
  zoom: number,
): (timeS: number) => Raster {
  const { scene, viewer: { steps } } = picture;
  const width = zoom * spec.width;
  const height = zoom * spec.height;
  const render = rendererOf(scene, { ...spec, width: SAMPLES * width, height: SAMPLES * height });
  return (timeS) => {
    const step = steps.findLast((step) => step.timeS <= timeS) ?? steps[0];
    return shrunk(render(step.pose, moversOf(step)).rgba, width, height);
  };
}
