import { type Grid, toWorld } from "../geometry/mod.ts";
import type { Image } from "./image.ts";

/** The grey in which map_saver writes unknown cells. */
export const SAVER_GREY = 205;
/** A shade must be this much darker than the floor to be taken for something else. */
const LEAST_CONTRAST = 20;
/** Resizing or compressing a map shifts its grey by up to this much. */
export const SHADE_TOLERANCE = 4;
/** A shade that covers less of the image is taken for stray pixels. */
const LEAST_SHARE = 0.001;
const MASK_CELL_M = 0.2;

function shadeAt({ rgba }: Image, pixel: number): number {
  return Math.round((rgba[4 * pixel] + rgba[4 * pixel + 1] + rgba[4 * pixel + 2]) / 3);
}

function commonestEdgeShade(image: Image): number {
  const { width, height } = image;
  const counts = new Uint32Array(256);
  for (let column = 0; column < width; column++) {
    for (const row of [0, height - 1]) counts[shadeAt(image, row * width + column)]++;
  }
  for (let row = 0; row < height; row++) {
    for (const column of [0, width - 1]) counts[shadeAt(image, row * width + column)]++;
  }
  return counts.indexOf(Math.max(...counts));
}

/**
 * Finds the grey that stands for unmapped space but that a map's thresholds read as floor: map_saver's own
 * {@link SAVER_GREY}, or any other that fills the image's edge round a lighter floor. Its mask is coarser than the map,
 * and is set wherever most pixels have that grey. Even with `--grey-is-floor`, `scene cases` puts no start or goal
 * there.
 *
 * @reference Importing ROS maps
 */
export function unmappedGrey(
  image: Image,
  grid: Grid,
  isFree: (shade: number) => boolean,
): { shade: number; mask: Grid } | undefined {
  const { width, height } = image;
  const candidates = [SAVER_GREY, commonestEdgeShade(image)].filter((shade) =>
    isFree(shade) && shade <= 255 - LEAST_CONTRAST
  );
  if (candidates.length === 0) return undefined;
  const counts = new Uint32Array(256);
  for (let pixel = 0; pixel < width * height; pixel++) counts[shadeAt(image, pixel)]++;
  const isCommon = (count: number): boolean => count >= LEAST_SHARE * width * height;
  const shade = candidates.find((one) =>
    counts.subarray(one - SHADE_TOLERANCE, one + SHADE_TOLERANCE + 1).some(isCommon) &&
    counts.subarray(one + LEAST_CONTRAST).some(isCommon)
  );
  if (shade === undefined) return undefined;
  const factor = Math.ceil(MASK_CELL_M / grid.cellSize[0]);
  const columns = Math.ceil(width / factor);
  const rows = Array.from({ length: Math.ceil(height / factor) }, (_, level) => {
    const votes = new Int32Array(columns);
    for (let row = Math.max(0, height - (level + 1) * factor); row < height - level * factor; row++) {
      for (let column = 0; column < width; column++) {
        const isGrey = Math.abs(shadeAt(image, row * width + column) - shade) <= SHADE_TOLERANCE;
        votes[Math.floor(column / factor)] += isGrey ? 1 : -1;
      }
    }
    return Array.from(votes, (vote) => vote >= 0 ? "#" : ".").join("");
  }).reverse();
  return { shade, mask: { ...grid, cellSize: [grid.cellSize[0] * factor, grid.cellSize[1] * factor], rows } };
}

/** The mask, with every cell set whose middle is not indoors. */
export function withOutdoors(mask: Grid, isIndoors: (x: number, y: number) => boolean): Grid {
  const { origin: [x, y], yawRad = 0, cellSize: [widthM, heightM] } = mask;
  const rows = mask.rows.map((cells, row) =>
    cells.replace(/\./g, (_, column: number) => {
      const middle = toWorld({ x, y, yawRad }, [(column + 0.5) * widthM, (mask.rows.length - row - 0.5) * heightM]);
      return isIndoors(...middle) ? "." : "#";
    })
  );
  return { ...mask, rows };
}
