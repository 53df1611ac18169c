import type { Frame } from "../agent/mod.ts";
import { type ContentPart, encodePng, PNG_URL_PREFIX } from "../model/mod.ts";

/** A part of a frame, as `[left, top, width, height]` in pixels. */
export type Crop = readonly [number, number, number, number];

/**
 * `toPicture` enlarges a picture until each side has this many pixels, since Jev refuses a smaller one.
 *
 * @reference Camera
 */
const LEAST_SIDE_PX = 280;
const MOST_SIDE_PX = 1568;

/**
 * A frame, or a crop of it, as a PNG for the `images` of `ask`. A crop is cut to the frame. A small picture is enlarged
 * by whole pixels until each side has 280, as some models need.
 *
 * ```ts
 * await ask({ state: "The robot sees view.", images: { view: toPicture(camera) }, questions });
 * ```
 */
export function toPicture(frame: Pick<Frame, "width" | "height" | "rgba">, crop?: Crop): Uint8Array {
  const [x, y, wide, high] = crop ?? [0, 0, frame.width, frame.height];
  const left = Math.max(0, Math.floor(x));
  const top = Math.max(0, Math.floor(y));
  const width = Math.min(frame.width, Math.ceil(x + wide)) - left;
  const height = Math.min(frame.height, Math.ceil(y + high)) - top;
  if (!(width > 0 && height > 0)) {
    throw new RangeError(`Cannot crop the frame as the crop must hold some of it: got [${crop?.join(", ")}]`);
  }
  const wanted = Math.ceil(LEAST_SIDE_PX / Math.min(width, height));
  const scale = Math.max(1, Math.min(wanted, Math.floor(MOST_SIDE_PX / Math.max(width, height))));
  const { rgba } = frame;
  let row = new Uint8Array();
  return encodePng(width * scale, height * scale, (line) => {
    if (line % scale !== 0) return row;
    row = new Uint8Array(3 * width * scale);
    let from = 4 * ((top + line / scale) * frame.width + left);
    for (let to = 0; to < row.length; from += 4) {
      for (let repeat = 0; repeat < scale; repeat++) {
        row[to++] = rgba[from];
        row[to++] = rgba[from + 1];
        row[to++] = rgba[from + 2];
      }
    }
    return row;
  });
}

/** A PNG as a part of a message's `content`, for `chat`. Servers take pictures only in a user's message. */
export function toPicturePart(png: Uint8Array): ContentPart {
  return { type: "image_url", image_url: { url: PNG_URL_PREFIX + png.toBase64() } };
}
