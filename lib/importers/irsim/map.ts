import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Grid } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { readImage } from "../image.ts";
import type { ImportLog } from "./import_log.ts";
import type { WorldSpec } from "./schema.ts";

const HALF_BRIGHT = 127.5;

/**
 * The world's image map, stretched over the whole world. The image is looked for beside the world's file, and then in
 * the working folder.
 *
 * @reference Importing ir-sim worlds
 */
export async function mapOf(world: WorldSpec, log: ImportLog): Promise<{ grid: Grid; path: string } | undefined> {
  if (!world.obstacle_map) return undefined;
  const { name, path } = world.obstacle_map;
  const stride = world.mdownsample;
  if (name !== "image") {
    throw log.importError(`"world.obstacle_map" must be an image: a ${quote(name)} map cannot be generated`);
  }
  if (!path) throw log.importError('"world.obstacle_map" must have a "path": it is missing');
  const found = [resolve(dirname(log.path), path), resolve(path)].find((place) => existsSync(place));
  if (!found) {
    throw log.importError(
      `"world.obstacle_map" must be beside it or in the working folder: ${quote(path)} is in neither`,
    );
  }
  const { width, height, rgba } = await readImage(found);
  const cells = new Uint8Array(Math.ceil(width / stride));
  const rows: string[] = [];
  const decoder = new TextDecoder();
  const blocked = "#".charCodeAt(0);
  const free = ".".charCodeAt(0);
  for (let row = (height - 1) % stride; row < height; row += stride) {
    for (let column = 0; column < cells.length; column++) {
      const at = 4 * (row * width + column * stride);
      cells[column] = 0.2989 * rgba[at] + 0.587 * rgba[at + 1] + 0.114 * rgba[at + 2] < HALF_BRIGHT ? blocked : free;
    }
    rows.push(decoder.decode(cells));
  }
  const grid: Grid = {
    shape: "grid",
    origin: world.offset,
    cellSize: [world.width / cells.length, world.height / rows.length],
    rows,
  };
  return { grid, path: found };
}
