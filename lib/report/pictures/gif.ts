import gifenc from "gifenc";
import type { PictureData } from "./picture_data.ts";
import { layersOf, planDrawer, withView } from "./raster.ts";
import { type Raster, viewDrawer } from "./robot_view.ts";

/** The most frames, and how long each stands. An explorer's view is larger, and its answers take time to read. */
const PACES = { usual: { frames: 80, frameMs: 100 }, exploring: { frames: 64, frameMs: 180 } };
const FAST_FORWARD_FRAMES = 16;
const LAST_FRAME_MS = 3000;
/** The one index that the palette leaves free. */
const UNCHANGED = 255;
const KEEP_LAST_FRAME = 1;
/** The rest of the palette is the views'. */
const PLAN_COLOURS = 62;
/** The palette is chosen from one in so many of the views' pixels. */
const SAMPLE_STRIDE = 23;

/** A colour this near to that on its left carries on its run, which the eye misses and the file is smaller for. */
const SAME_SHADE = 3;

interface FrameTime {
  readonly timeS: number;
  readonly isFastForward: boolean;
}

function paceOf({ plan }: PictureData): typeof PACES.usual {
  return plan.sought ? PACES.exploring : PACES.usual;
}

/** The frame times. Any long stretch after the last arrival is fast-forwarded. */
function frameTimesOf(picture: PictureData): FrameTime[] {
  const { tracks, endS } = picture;
  const { frames, frameMs } = paceOf(picture);
  const span = (fromS: number, toS: number, most: number, isFastForward: boolean): FrameTime[] => {
    const length = Math.min(most, Math.ceil((toS - fromS) * 1000 / frameMs));
    return Array.from({ length }, (_, i) => ({ timeS: fromS + (toS - fromS) * i / length, isFastForward }));
  };
  const arrivedS = Math.max(0, ...tracks.map(({ result }) => result.success ? result.durationS! : 0));
  const before = arrivedS > 0 && endS > 1.5 * arrivedS
    ? [
      ...span(0, arrivedS, frames - 1 - FAST_FORWARD_FRAMES, false),
      ...span(arrivedS, endS, FAST_FORWARD_FRAMES, true),
    ]
    : span(0, endS, frames - 1, false);
  return [...before, { timeS: endS, isFastForward: false }];
}

/** The plan and the views are quantised apart, or the views' many shades would crowd out the plan's thin lines. */
function paletteOf(plan: Raster, views: readonly Raster[]): number[][] {
  const pixels = views.flatMap((
    { data },
  ) => [...new Uint32Array(data.buffer).filter((_, i) => i % SAMPLE_STRIDE === 0)]);
  return [
    // Quantising blends near colours, which would tint the white page.
    [255, 255, 255],
    ...gifenc.quantize(plan.data, PLAN_COLOURS),
    ...gifenc.quantize(new Uint8Array(Uint32Array.from(pixels).buffer), UNCHANGED - 1 - PLAN_COLOURS),
  ];
}

/** Gives each frame's palette indices, with `UNCHANGED` where the frame before had the same. */
function frameDiffer(palette: number[][]): (frame: Raster) => Uint8Array {
  const indices = new Map<number, number>();
  const levels = Uint8Array.from(palette.flatMap((colour) => colour.slice(0, 3)));
  const isNear = (index: number, data: Uint8Array, at: number): boolean =>
    Math.abs(levels[3 * index] - data[at]) <= SAME_SHADE &&
    Math.abs(levels[3 * index + 1] - data[at + 1]) <= SAME_SHADE &&
    Math.abs(levels[3 * index + 2] - data[at + 2]) <= SAME_SHADE;
  let before: Uint32Array | undefined;
  return ({ data }) => {
    const pixels = new Uint32Array(data.buffer);
    const changes = new Uint8Array(pixels.length).fill(UNCHANGED);
    for (let i = 0; i < pixels.length; i++) {
      const left = i > 0 ? changes[i - 1] : UNCHANGED;
      const isSame = before !== undefined && pixels[i] === before[i];
      // A run of one colour compresses better whole than with holes in it.
      if (isSame && left === UNCHANGED) continue;
      if (left !== UNCHANGED && isNear(left, data, 4 * i)) {
        changes[i] = left;
        continue;
      }
      const index = indices.get(pixels[i]) ??
        indices.getOrInsert(pixels[i], gifenc.nearestColorIndex(palette, data.subarray(4 * i, 4 * i + 3)));
      if (!isSame || index === left) changes[i] = index;
    }
    before = pixels;
    return changes;
  };
}

/** The case from start to end, as a looping GIF file. */
export async function drawGif(picture: PictureData): Promise<Uint8Array> {
  const layers = layersOf(picture);
  const planAt = await planDrawer(layers, 1);
  const viewAt = viewDrawer(picture, layers, 1);
  const frameTimes = frameTimesOf(picture);
  const views = frameTimes.map(({ timeS }) => viewAt(timeS));
  const palette = paletteOf(await planAt(picture.endS), views);
  const gif = gifenc.GIFEncoder();
  const changesIn = frameDiffer(palette);
  const fullPalette = Array.from({ length: UNCHANGED + 1 }, (_, i) => palette[i] ?? palette[0]);
  for (const [i, { timeS, isFastForward }] of frameTimes.entries()) {
    const frame = withView(layers, await planAt(timeS, isFastForward), views[i], 1);
    gif.writeFrame(changesIn(frame), frame.width, frame.height, {
      palette: i === 0 ? fullPalette : undefined,
      delay: i === frameTimes.length - 1 ? LAST_FRAME_MS : paceOf(picture).frameMs,
      transparent: i > 0,
      transparentIndex: UNCHANGED,
      dispose: KEEP_LAST_FRAME,
    });
  }
  gif.finish();
  return gif.bytes();
}
