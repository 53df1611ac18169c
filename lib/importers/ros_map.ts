import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, win32 } from "node:path";
import { z } from "zod";
import { cornersOf, type Grid, type Point } from "../geometry/mod.ts";
import { quote, tidyWord, validate, word } from "../input/mod.ts";
import { type Obstacle, parseScene } from "../scene/mod.ts";
import { type Image, readImage } from "./image.ts";
import { boundsAround, idFromPath, type Imported, roundM } from "./imported.ts";
import { unmappedGrey } from "./unmapped_grey.ts";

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

function greyWarning(freeThreshold: number, shade: number): string {
  const blockingThreshold = Math.floor((255 - shade) / 255 * 1000) / 1000;
  return `"free_thresh" is ${freeThreshold}, so the unmapped grey ${shade} counts as floor; ` +
    `to make it block, set it to ${blockingThreshold}`;
}

/** What a pixel means, from the sum of its red, green and blue. */
function cellOf(sum: number, { mode, negate, occupied_thresh, free_thresh }: RosMap): number {
  const occupancy = mode === "raw" ? Math.round(sum / 3) / 100 : (negate ? sum : WHITE_SUM - sum) / WHITE_SUM;
  if (occupancy > 1) return UNKNOWN;
  if (occupancy >= occupied_thresh) return OCCUPIED;
  if (occupancy <= free_thresh) return FREE;
  return mode === "trinary" ? UNKNOWN : GRADED;
}

function readCells({ width, height, rgba }: Image, map: RosMap): { rows: string[]; counts: number[] } {
  const cells = Uint8Array.from({ length: WHITE_SUM + 1 }, (_, sum) => cellOf(sum, map));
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

/** Reads a map_server map as one grid, in which every cell that is not known to be free blocks. */
export async function importRosMap(data: unknown, path: string): Promise<Imported> {
  const map = validate(fileSchema, data, `import ${quote(path)}`);
  const [x, y, givenYawRad] = map.origin;
  const yawRad = givenYawRad ?? 0;
  const namedPath = isAbsolute(map.image) ? map.image : join(dirname(path), map.image);
  const besidePath = join(dirname(path), win32.basename(map.image));
  const imagePath = !existsSync(namedPath) && existsSync(besidePath) ? besidePath : namedPath;
  const image = await readImage(imagePath);
  const { rows, counts } = readCells(image, map);
  const grid: Grid = {
    shape: "grid",
    origin: [x, y],
    ...(yawRad !== 0 && { yawRad }),
    cellSize: [map.resolution, map.resolution],
    rows,
  };
  const fills = fillsAround(grid);
  const grey = map.mode === "trinary" && !map.negate
    ? unmappedGrey(image, grid, (shade) => cellOf(3 * shade, map) === FREE)
    : undefined;
  const isMask = map.mode === "scale" || /keepout/i.test(basename(path));
  const scene = parseScene({
    format: "naveval-scene/1",
    id: idFromPath(path),
    bounds: boundsAround([grid], 0),
    unmapped: grey?.mask,
    obstacles: [{ id: "map", kind: "wall", ...grid }, ...fills],
  }, path);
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
      ...(grey ? [greyWarning(map.free_thresh, grey.shade)] : []),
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
