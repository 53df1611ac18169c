import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Path, type Point, type PoseTuple } from "../../geometry/mod.ts";
import { quote, readBytes, refuse } from "../../input/mod.ts";
import { type Obstacle, ROBOT_PRESETS } from "../../scene/mod.ts";
import { boundsAround } from "../imported.ts";

/** The task of the BARN Challenge (Perille et al., 2020). */
const START: PoseTuple = [-2.25, 3, 1.57];
const GOAL: Point = [-2.25, 13];
const CYLINDER_RADIUS_M = 0.075;
const LEAST_CYLINDERS = 50;
const TEST_EVERY = 6;
const WORLDS = 300;

/** The cells of a reference path: a NumPy array of N × 2 64-bit integers. */
function readCells(path: string): Point[] {
  const bytes = readBytes(path);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes.length > 10 ? 10 + view.getUint16(8, true) : 0;
  const header = new TextDecoder().decode(bytes.subarray(0, start));
  const rows = Number(header.match(/NUMPY.*'<i8', 'fortran_order': False, 'shape': \((\d+), 2\)/s)?.[1]);
  if (bytes.length !== start + 16 * rows) {
    refuse(`read ${quote(path)}`, "it must be a NumPy array of N x 2 64-bit integers", SyntaxError);
  }
  const at = (i: number): number => Number(view.getBigInt64(start + 8 * i, true));
  return Array.from({ length: rows }, (_, row) => [at(2 * row), at(2 * row + 1)]);
}

/**
 * One of BARN's worlds gains the Jackal and BARN's case. The public 50 are tagged `test`, and the others `tuning`. If
 * `path_files/path_N.npy` is beside the world, the case has a `barnScore`.
 *
 * @reference Importing Gazebo worlds
 */
export function barnTask(
  path: string,
  obstacles: readonly Obstacle[],
): { fields: object; pathFile?: string } | undefined {
  const number = basename(path).match(/^world_(\d+)\./i)?.[1];
  const isBarn = obstacles.length >= LEAST_CYLINDERS &&
    obstacles.every((one) => one.shape === "circle" && one.radiusM === CYLINDER_RADIUS_M);
  if (number === undefined || !isBarn) return undefined;
  const pathFile = ["path_files", "."].map((folder) => join(dirname(path), folder, `path_${number}.npy`)).find(
    existsSync,
  );
  const cells = pathFile === undefined ? [] : readCells(pathFile);
  const reference = new Path([
    [START[0], START[1]],
    ...cells.map(([a, b]): Point => [0.15 * a - 4.575, 0.15 * b + 5.075]),
    GOAL,
  ]);
  const isTest = Number(number) % TEST_EVERY === 0 && Number(number) < WORLDS;
  const testCase = {
    id: "barn",
    start: START,
    goal: { point: GOAL },
    arrivalM: 1,
    arrival: "entered",
    contact: "end",
    timeLimitS: 100,
    barnReferenceM: pathFile && reference.lengthM,
  };
  const bounds = boundsAround([...obstacles, { shape: "circle", center: GOAL, radiusM: 0 }], 1);
  const fields = {
    credit: "BARN, by Perille, Truong, Xiao and Stone (2020)",
    tags: ["barn", isTest ? "test" : "tuning"],
    bounds,
    robot: ROBOT_PRESETS.jackal,
    cases: [testCase],
  };
  return { fields, pathFile };
}
