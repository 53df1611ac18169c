import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, win32 } from "node:path";
import { z } from "zod";
import { indoorArea } from "../generators/case_area.ts";
import { cornersOf, type Grid, type Point } from "../geometry/mod.ts";
import { quote, tidyWord, validate, word } from "../input/mod.ts";
import { type Obstacle, parseScene, type Scene } from "../scene/mod.ts";
import { type Image, readImage } from "./image.ts";
import { boundsAround, idFromPath, type Imported, type ImportOptions, roundM } from "./imported.ts";
import { SAVER_GREY, SHADE_TOLERANCE, unmappedGrey, withOutdoors } from "./unmapped_grey.ts";

/** map_server reads a quoted number as a number. */
function numeric<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess(
    (given) => typeof given === "string" && Number.isFinite(+given) && given.trim() ? +given : given,
    schema,
  );
}

const number = numeric(z.number());
const share = numeric(z.number().min(0).max(1));
/** map_saver writes a yaw of `nan` or `-nan` for a map whose orientation was never set. */
const yaw = z.preprocess(
  (given) => Number.isNaN(given) || /^[-+]?\.?nan(\(ind\))?$/i.test(String(given).trim()) ? null : given ?? undefined,
  number.nullable(),
);
const fileSchema = z.object({
  image: z.string().trim().min(1),
  resolution: numeric(z.number().positive()),
  origin: z.tuple([number, number, yaw]),
  negate: z.preprocess(
    (given) => tidyWord(typeof given === "number" || typeof given === "boolean" ? String(given) : given),
    z.enum(["0", "1", "false", "true"]),
  ).transform((text) => text === "1" || text === "true"),
  occupied_thresh: share,
  free_thresh: share,
  mode: word(["trinary", "scale", "raw"]).default("trinary"),
}).refine((map) => map.free_thresh <= map.occupied_thresh, {
  path: ["free_thresh"],
  error: 'must be at most "occupied_thresh"',
});

type RosMap = z.infer<typeof fileSchema>;

const OCCUPIED = 0;
const FREE = 1;
const UNKNOWN = 2;
const GRADED = 3;
const WHITE_SUM = 3 * 255;

/**
 * What a pixel means. Its grey is the mean of its red, green and blue, and its occupancy is p = 1 − grey / 255, or grey
 * / 255 with `negate`. It is occupied if p ≥ `occupied_thresh`, free if p ≤ `free_thresh`, and otherwise unknown. In
 * `raw` mode, p is grey / 100, `negate` is ignored, and a grey above 100 is unknown.
 *
 * @reference Importing ROS maps
 */
function cellOf(sum: number, { mode, occupied_thresh, free_thresh }: RosMap): number {
  const occupancy = mode === "raw" ? Math.round(sum / 3) / 100 : (WHITE_SUM - sum) / WHITE_SUM;
  if (occupancy > 1) return UNKNOWN;
  if (occupancy >= occupied_thresh) return OCCUPIED;
  if (occupancy <= free_thresh) return FREE;
  return mode === "trinary" ? UNKNOWN : GRADED;
}

/** The image with its floor light, as a map that is not negated has it. */
function negated(image: Image): Image {
  return { ...image, rgba: image.rgba.map((level, at) => at % 4 === 3 ? level : 255 - level) };
}

/** `cells` has the meaning of each sum of red, green and blue. */
function readCells({ width, height, rgba }: Image, cells: Uint8Array): { rows: string[]; counts: number[] } {
  const counts = [0, 0, 0, 0];
  const line = new Uint8Array(width);
  const decoder = new TextDecoder();
  const [open, blocked] = new TextEncoder().encode(".#");
  const rows = Array.from({ length: height }, (_, row) => {
    for (let column = 0; column < width; column++) {
      const at = 4 * (row * width + column);
      const cell = rgba[at + 3] < 255 ? UNKNOWN : cells[rgba[at] + rgba[at + 1] + rgba[at + 2]];
      counts[cell]++;
      line[column] = cell === FREE ? open : blocked;
    }
    return decoder.decode(line);
  });
  return { rows, counts };
}

/** Bounds cannot turn, so these fill the four triangles between them and a turned map. */
function fillsAround(grid: Grid): Obstacle[] {
  const corners = cornersOf(grid).map(([x, y]): Point => [roundM(x), roundM(y)]);
  return corners.flatMap(([ax, ay], i): Obstacle[] => {
    const [bx, by] = corners[(i + 1) % 4];
    const slant = (bx - ax) * (by - ay);
    const points: Point[] = [[ax, ay], slant > 0 ? [bx, ay] : [ax, by], [bx, by]];
    return slant === 0 ? [] : [{ id: `outside_${i + 1}`, kind: "wall", shape: "polygon", points }];
  });
}

/**
 * Reads a map_server map as one grid, in which every cell that is not known to be free blocks. A pixel with any
 * transparency is unknown. `image` is relative to the YAML file, or else is looked for beside it. If `origin` has a
 * yaw, the floor outside the turned map is walled off, and a yaw of `nan` is read as 0. It warns of cells between the
 * thresholds in `scale` and `raw` modes, and of a file that may be a keepout mask.
 *
 * @reference Importing ROS maps
 */
export async function importRosMap(data: unknown, path: string, options: ImportOptions = {}): Promise<Imported> {
  const map = validate(fileSchema, data, `import ${quote(path)}`);
  const [x, y, givenYawRad] = map.origin;
  const yawRad = givenYawRad ?? 0;
  const namedPath = isAbsolute(map.image) ? map.image : join(dirname(path), map.image);
  const besidePath = join(dirname(path), win32.basename(map.image));
  const imagePath = !existsSync(namedPath) && existsSync(besidePath) ? besidePath : namedPath;
  const isRaw = map.mode === "raw";
  const pixels = await readImage(imagePath);
  const image = map.negate && !isRaw ? negated(pixels) : pixels;
  const cells = Uint8Array.from({ length: WHITE_SUM + 1 }, (_, sum) => cellOf(sum, map));
  if (options.greyIsFloor && !isRaw) cells[3 * SAVER_GREY] = FREE;
  const byThresholds = readCells(image, cells);
  const grid: Grid = {
    shape: "grid",
    origin: [x, y],
    ...(yawRad !== 0 && { yawRad }),
    cellSize: [map.resolution, map.resolution],
    rows: byThresholds.rows,
  };
  const fills = fillsAround(grid);
  const sceneOf = (rows: string[], unmapped?: Grid): Scene =>
    parseScene({
      format: "naveval-scene/1",
      id: idFromPath(path),
      bounds: boundsAround([grid], 0),
      unmapped,
      obstacles: [{ id: "map", kind: "wall", ...grid, rows }, ...fills],
    }, path);
  const grey = isRaw ? undefined : unmappedGrey(image, grid, (shade) => cells[3 * shade] === FREE);
  // Nav2 saves a "free_thresh" of 0.25, under which its own unknown cells would be floor.
  const isUnmapped = (sum: number): boolean =>
    sum === 3 * SAVER_GREY || (grey !== undefined && Math.abs(Math.round(sum / 3) - grey.shade) <= SHADE_TOLERANCE);
  const { rows, counts } = isRaw || options.greyIsFloor
    ? byThresholds
    : readCells(image, cells.map((cell, sum) => cell === FREE && isUnmapped(sum) ? UNKNOWN : cell));
  const greyCells = byThresholds.counts[FREE] - counts[FREE];
  // Once the grey blocks, a scene cannot tell it from walls, nor the building from what the lidar saw out of its doors.
  const indoors = grey && greyCells > 0 ? indoorArea(sceneOf(byThresholds.rows, grey.mask)) : undefined;
  const scene = sceneOf(rows, grey && indoors ? withOutdoors(grey.mask, indoors.contains) : grey?.mask);
  const isMask = map.mode === "scale" || /keepout/i.test(basename(path));
  return {
    scene,
    format: "ROS map",
    alsoRead: [imagePath],
    notes: [
      `Kept ${image.width} x ${image.height} cells of ${map.resolution} m: ${counts[OCCUPIED]} occupied, ` +
      `${counts[FREE]} free and ${counts[UNKNOWN]} unknown, which block too`,
      ...(fills.length > 0 ? [`The map is turned by ${yawRad} rad, and the floor outside it is walled off`] : []),
    ],
    warnings: [
      ...(imagePath !== namedPath
        ? [`"image" is ${quote(map.image)}, which does not exist; took ${quote(imagePath)} instead`]
        : []),
      ...(givenYawRad === null ? ['The yaw in "origin" is not a number (nan); took it as 0'] : []),
      ...(greyCells > 0
        ? [
          `Took ${greyCells} cells of unmapped grey as unknown, though "free_thresh" is ${map.free_thresh}; ` +
          'to drive on them, convert the map with "scene import --grey-is-floor"',
        ]
        : []),
      ...(isMask
        ? [
          `${map.mode === "scale" ? '"mode" is "scale"' : 'The name says "keepout"'}, so this may be a filter mask ` +
          "and no floor plan",
        ]
        : []),
      ...(counts[GRADED] > 0 ? [`${counts[GRADED]} graded cells between the thresholds block the robot`] : []),
      ...(counts[FREE] === 0 ? ['No cell is free: check "negate", "mode" and "free_thresh"'] : []),
    ],
  };
}
